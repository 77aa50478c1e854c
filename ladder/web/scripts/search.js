// The search boxes, and the address that keeps what a page was asked to show, for Back and for a shared link.

import { all, hit, one } from "ladder/web/scripts/dom.js";

export const wanted = new URLSearchParams(location.hash.slice(1));
export const searchBoxes = /** @type {HTMLInputElement[]} */ (all("input[data-key]"));

/** @param {Record<string, string>} changes */
export function remember(changes) {
  for (const [key, value] of Object.entries(changes)) value ? wanted.set(key, value) : wanted.delete(key);
  history.replaceState(null, "", `#${wanted}`);
}

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** @param {Element} node */
export function nameIn(node) {
  return one(".name", node).title || one(".name", node).textContent;
}

/**
 * Keeps the nodes whose name holds the text of that search box.
 * @param {HTMLElement[]} nodes @param {string} key
 */
export function matching(nodes, key) {
  const text = folded(wanted.get(key) ?? "");
  return nodes.filter((node) => folded(nameIn(node)).includes(text));
}

/**
 * Like `matching`, but a whole name wins. Otherwise "coin" could never be told from "coin_2".
 * @param {HTMLElement[]} nodes @param {string} key
 */
export function bestMatching(nodes, key) {
  const [found, text] = [matching(nodes, key), wanted.get(key) ?? ""];
  const exact = found.filter((node) => nameIn(node) === text);
  const alike = found.filter((node) => folded(nameIn(node)) === folded(text));
  return [exact, alike].find(({ length }) => length) ?? found;
}

/**
 * Says why a bot that was searched for is not in the table, and returns whether there is such a bot.
 * @param {string[]} keys
 */
export function explainAbsences(keys) {
  const notes = all(".absent");
  const found = new Set(keys.filter((key) => wanted.get(key)?.trim()).flatMap((key) => bestMatching(notes, key)));
  for (const note of notes) note.hidden = !found.has(note);
  return found.size > 0;
}

for (const box of searchBoxes) {
  const key = box.dataset.key ?? "";
  box.value = wanted.get(key) ?? "";
  box.addEventListener("input", () => {
    remember({ [key]: box.value });
    dispatchEvent(new Event("searched"));
  });
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || !searchBoxes.length || hit(event, "input")) return;
  event.preventDefault();
  searchBoxes[0].focus();
});

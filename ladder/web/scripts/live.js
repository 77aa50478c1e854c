// On a served page: keep the progress and the parts marked data-live up to date, or say that it is not.

import { all, html, one } from "ladder/web/scripts/dom.js";

const POLL_MS = 1500;
const MISSES_TO_TELL_OF = 3;
const SIGNED_OUT = 401;
const bar = one("#progress");
let edition = document.body.dataset.edition;
let misses = 0;
// As they were served, since a script or the reader may have changed them.
let served = all("[data-live]").map((part) => part.innerHTML);

/** @param {string} path */
async function get(path) {
  const response = await fetch(path);
  if (response.status === SIGNED_OUT) location.reload();
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/** Tells a control from the others in its part, even after the rows have moved. @param {Element} node */
function identity(node) {
  const target = node.getAttribute("href") ?? node.getAttribute("value");
  return `${node.tagName} ${node.id} ${target ?? (node.matches("summary") || node.textContent)}`;
}

/**
 * Keeps the reader's place. Returns what should have the focus, if that was inside.
 * @param {HTMLElement} old @param {HTMLElement} fresh
 */
function replace(old, fresh) {
  const focused = [old, ...all("*", old)].find((node) => node === document.activeElement);
  const twinsIn = (/** @type {HTMLElement} */ part) =>
    all("a, button, summary, [tabindex]", part).filter((node) => focused && identity(node) === identity(focused));
  const place = focused ? twinsIn(old).indexOf(focused) : 0;
  for (const { id } of all("details[id][open]", old)) fresh.querySelector(`#${id}`)?.setAttribute("open", "");
  old.replaceWith(fresh);
  if (!focused) return null;
  const twin = twinsIn(fresh)[place] ?? twinsIn(fresh)[0];
  return twin ?? Object.assign(fresh, { tabIndex: -1 });
}

async function renewParts() {
  const fresh = new DOMParser().parseFromString(await (await get(location.pathname)).text(), "text/html");
  const [olds, news] = [document, fresh].map((page) => all("[data-live]", page));
  if (olds.map(({ id }) => id).join() !== news.map(({ id }) => id).join()) return location.reload();
  const before = served;
  served = news.map((part) => part.innerHTML);
  const toFocus = olds.map((old, at) => (served[at] === before[at] ? null : replace(old, news[at])));
  edition = fresh.body.dataset.edition;
  const focused = toFocus.find(Boolean) ?? document.activeElement;
  dispatchEvent(new Event("renewed"));
  // Only now, since sorting drops the focus, even in a part that has not changed.
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

function tellOfNewerResults() {
  const reload = html("button", "button", "Show them");
  reload.addEventListener("click", () => location.reload());
  one("#outdated").replaceChildren(html("p", "notice", "There are newer results than this page has. ", reload));
}

async function look() {
  /** @type {{edition: string, matches: number, planned: number, words: string}} */
  const status = await (await get(document.body.dataset.status ?? "")).json();
  if (status.edition !== edition) {
    if (served.length) await renewParts();
    else if (!one("#outdated").firstChild) tellOfNewerResults();
  }
  // The words say how fresh the newest pages are, so they would be untrue of an older one.
  bar.hidden = !status.words || Boolean(one("#outdated").firstChild);
  one("span", bar).textContent = status.words;
  const isAllPlayed = status.matches === status.planned;
  Object.assign(one("progress", bar), { max: status.planned || 1, value: status.matches, hidden: isAllPlayed });
}

async function poll() {
  try {
    if (!document.hidden) await look();
    misses = 0;
  } catch {
    misses += 1;
    if (misses >= MISSES_TO_TELL_OF) {
      bar.hidden = false;
      one("span", bar).textContent = "The server is not answering, so this page may be out of date.";
    }
  }
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);

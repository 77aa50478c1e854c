// What has happened so far in a person's match. The sentence above the board tells only the last step.

import { html, one } from "ladder/web/scripts/dom.js";
import { explainFault, tellStep } from "ladder/web/scripts/scene.js";

/** @import { Match, PlayedStep } from "./types" */

/**
 * Rewrites only the lines that changed, so that a screen reader does not repeat the others.
 * @param {HTMLElement} list @param {string[]} lines @param {() => HTMLElement} newItem
 */
function fillList(list, lines, newItem) {
  while (list.children.length < lines.length) list.prepend(newItem());
  const items = [...list.children].reverse();
  for (const [at, line] of lines.entries()) if (items[at].textContent !== line) items[at].textContent = line;
}

/**
 * The newest come first. The server may tell of a forfeit only after its step has been shown.
 * @param {Match} match @param {PlayedStep[]} steps Those that have been shown.
 * @param {boolean} isOver
 */
export function showPastMoves(match, steps, isOver) {
  const moves = steps.slice(1);
  const events = moves.map(({ event }) => event);
  const sentences = moves.map(({ event, say }, at) => tellStep(match, at + 1, event, say));
  fillList(one("#past-moves"), sentences, () => html("li", ""));
  const forfeits = match.faults
    .filter(({ step }) => (step ?? 0) <= moves.length)
    .map((fault) => `${match.bots[fault.seat]} forfeits. ${explainFault(fault, events, isOver)}`);
  fillList(one("#forfeits"), forfeits, () => html("p", "notice"));
}

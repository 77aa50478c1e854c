// Shows one step of a match, for a replay or for a person who is playing. A game's art draws the board.

import { all, one } from "ladder/web/scripts/dom.js";

/** @import { AnyEvent, Art, Fault, Match, Scene, Step } from "./types" */

const FAULT_WORDS = {
  error: "raised an error",
  illegal: "gave an answer that was no legal move",
  timeout: "ran out of time",
  memory: "used too much memory",
  crash: "crashed",
  load: "could not be started",
};

/**
 * Gathers a field that a frame sends item by item, as "areas.0", "areas.1" and so on.
 * @param {object} view
 * @param {string} field
 */
export function itemsOf(view, field) {
  const items = [];
  while (`${field}.${items.length}` in view) items.push(Reflect.get(view, `${field}.${items.length}`));
  return items;
}

/** @param {Match} match @param {number} seat @param {number} step */
function faultBy(match, seat, step) {
  return match.faults.find((fault) => fault.seat === seat && (fault.step ?? 0) <= step);
}

/** @param {Match} match @param {number} seat @param {number} step */
function nameAt(match, seat, step) {
  return faultBy(match, seat, step - 1) ? `stand-in for ${match.bots[seat]}` : match.bots[seat];
}

/** @param {Fault} fault @param {AnyEvent[]} events @param {boolean} isOver Whether those are all. */
export function explainFault(fault, events, isOver) {
  const since = events.slice(fault.step ?? 0);
  let sequel = "";
  if (since.some((event) => event?.seat === fault.seat)) sequel = " A stand-in plays its seat on, at random.";
  else if (isOver && !since.length) sequel = " The match stops there.";
  return `It ${FAULT_WORDS[fault.kind]}, so it comes last whatever its score.${sequel}`;
}

/** @param {Match} match @param {Step} step @returns {Scene} */
export function sceneOf(match, step) {
  const names = match.bots.map((_, seat) => nameAt(match, seat, step.events.length));
  return { ...step, names, rules: match.rules, offer: (node) => node };
}

/**
 * Tells a step's move, and any forfeit that followed it.
 * @param {Match} match @param {number} step @param {AnyEvent | undefined} event @param {string} said
 */
export function tellStep(match, step, event, said) {
  const unseen = step ? "The others have moved." : "The match begins.";
  const lines = [event ? `${nameAt(match, event.seat, step)} ${said}.` : unseen];
  for (const fault of match.faults.filter((each) => (each.step ?? 0) === step)) {
    lines.push(
      `${step ? "Then " : ""}${match.bots[fault.seat]} forfeits (${fault.kind}): it ${FAULT_WORDS[fault.kind]}.`,
    );
  }
  return lines.join(" ");
}

/** @param {number} score */
const rounded = (score) => String(Number(score.toFixed(5)));

/** @param {number[]} scores */
const scoresInWords = (scores) => scores.map(rounded).join(scores.some((score) => score < 0) ? " to " : "–");

/** @param {Art} art @param {Match} match @param {Scene} scene @param {string} said @param {boolean} isOver */
function sentences(art, match, scene, said, isOver) {
  const step = scene.events.length;
  const lines = [tellStep(match, step, scene.events.at(-1), said)];
  if (isOver) {
    const winners = match.bots.filter((_, seat) => match.ranks?.[seat] === 1 && !faultBy(match, seat, step));
    const result = winners.length > 1 ? `${winners.join(" and ")} draw` : `${winners[0] ?? "Nobody"} wins`;
    lines.push(`${result}; the final score is ${scoresInWords(scene.view.scores)}.`, art.explainEnd?.(scene) ?? "");
  }
  return lines.join(" ").trim();
}

/** @param {Art} art @param {Match} match @param {Scene} scene @param {string} said @param {boolean} isOver */
export function showScene(art, match, scene, said, isOver) {
  one("#board").replaceChildren(art.drawBoard(scene));
  one("#action").replaceChildren(art.drawAction?.(scene) ?? "");
  const [step, mover] = [scene.events.length, scene.event?.seat ?? scene.toMove];
  for (const [seat, item] of all("#scores > li").entries()) {
    const rank = match.ranks?.[seat];
    let status = scene.event ? "moved" : "to move";
    if (seat !== mover) status = `seat ${seat}`;
    if (isOver) status = rank === 1 ? "★ first" : `rank ${rank}`;
    if (faultBy(match, seat, step)) status = faultBy(match, seat, step - 1) ? "forfeited: stand-in" : "forfeited";
    one(".score", item).textContent = rounded(scene.view.scores[seat]);
    one(".status", item).textContent = status;
    item.classList.toggle("moving", isOver ? rank === 1 : seat === mover);
    item.classList.toggle("out", Boolean(faultBy(match, seat, step)));
  }
  one("#words").textContent = sentences(art, match, scene, said, isOver);
}

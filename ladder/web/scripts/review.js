// Draws each seat's expected score along a replay, and its blunders. review/losses.py works them out.

import { all, hit, html, labelled, one, svg } from "ladder/web/scripts/dom.js";

/** @import { Blunder, Review, StoredMatch } from "./types" */
/** @typedef {StoredMatch & {review: Review}} ReviewedMatch */
/** @typedef {(step: number) => void} Jump */

/** @param {number} share */
const asPercent = (share) => `${Math.round(100 * share)}%`;

/**
 * The viewer whose lines are on the page.
 * @type {number | null | undefined}
 */
let reviewDrawnFor;

// A blunder's step is the position before it, where the better move's notation fits the board.
/** @param {ReviewedMatch} match @param {number} step @param {number | null} viewer @param {Jump} jump */
export function showReview(match, step, viewer, jump) {
  const seats = [...match.bots.keys()].filter((seat) => viewer === null || seat === viewer);
  const blunders = match.review.blunders.filter((each) => seats.includes(each.seat));
  if (reviewDrawnFor !== viewer) {
    reviewDrawnFor = viewer;
    one("#score-lines").replaceChildren(...seats.map((seat) => scoreLine(match, seat, blunders, jump)));
    one("#blunders").replaceChildren(...blunders.map((each) => blunderItem(match, each)));
    if (!blunders.length) one("#blunders").append(html("li", "", "None."));
  }
  one("#score-lines").style.setProperty("--now", String(step / (match.frames.length - 1 || 1)));
  all("#score-lines > *").forEach((row, at) => {
    const line = match.review.lines[seats[at]];
    one("output", row).textContent = asPercent((line.findLast(([from]) => from <= step) ?? line[0])[1]);
  });
  const [coming, made] = [step, step - 1].map((wanted) => blunders.find((each) => each.step === wanted));
  const items = all("#blunders > li");
  for (const [at, each] of blunders.entries()) items[at].classList.toggle("now", each === (coming ?? made));
  one("#verdict").textContent = "";
  if (made) one("#verdict").textContent = `That lost ${asPercent(made.loss)}: ${made.best} was better.`;
  if (coming)
    one("#verdict").textContent = `Next, ${coming.played} loses ${asPercent(coming.loss)}; ${coming.best} is better.`;
}

/** @param {ReviewedMatch} match @param {number} seat @param {Blunder[]} blunders @param {Jump} jump */
function scoreLine(match, seat, blunders, jump) {
  const last = match.frames.length - 1 || 1;
  const line = match.review.lines[seat];
  const points = [[0, line[0][1]], ...line].map(([step, score]) => `${step},${1 - score}`).join(" ");
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" },
    svg("polygon", { points: `0,1 ${points} ${last},1` }),
    svg("line", { x1: 0, x2: last, y1: 0.5, y2: 0.5 }),
    svg("polyline", { points }),
  );
  const marks = blunders
    .filter((each) => each.seat === seat)
    .map((each) => {
      const mark = html("span", "blunder-mark");
      mark.title = describeBlunder(match, each);
      mark.style.setProperty("--at", String(each.step / last));
      mark.style.setProperty("--score", String(each.value));
      mark.dataset.step = String(each.step);
      return mark;
    });
  const plot = html("div", "plot", labelled(chart, `The expected score of ${match.bots[seat]}`), marks);
  plot.addEventListener("click", (event) => {
    const { left, width } = plot.getBoundingClientRect();
    jump(Number(hit(event, ".blunder-mark")?.dataset.step ?? Math.round(((event.clientX - left) / width) * last)));
  });
  const token = all("#scores > li > :first-child")[seat].cloneNode(true);
  return html("div", `score-line seat-${seat % 5}`, token, html("output", ""), plot);
}

/** @param {ReviewedMatch} match @param {Blunder} blunder */
function describeBlunder(match, blunder) {
  return `${match.bots[blunder.seat]} played ${blunder.played}, where ${blunder.best} was better, and lost ${asPercent(blunder.loss)}.`;
}

/** @param {ReviewedMatch} match @param {Blunder} blunder */
function blunderItem(match, blunder) {
  const link = html("a", "", `Step ${blunder.step}`);
  link.dataset.step = String(blunder.step); // the viewer gives it its address
  return html("li", "", link, `: ${describeBlunder(match, blunder)}`);
}

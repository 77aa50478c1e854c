// Draws each seat's expected score along a replay, and its blunders. review/losses.py works them out.

import { all, hit, html, labelled, one, svg } from "ladder/web/scripts/dom.js";

/** @import { AnyMove, Art, Blunder, Review, Scene, StoredMatch } from "./types" */
/** @typedef {StoredMatch & {review: Review}} ReviewedMatch */
/** @typedef {(step: number, toBlunder?: boolean) => void} Jump */
/** @typedef {{art: Art, match: ReviewedMatch, faced: (step: number) => Scene, jump: Jump}} Replay */

const SIGNS = { played: "✗", better: "✓" };

/** @param {number} share */
const asPercent = (share) => `${Math.round(100 * share)}%`;

/**
 * The viewer whose lines are on the page.
 * @type {number | null | undefined}
 */
let reviewDrawnFor;

/** @param {Review} review @param {number | null} viewer */
export function blundersFor(review, viewer) {
  return review.blunders.filter((each) => viewer === null || each.seat === viewer);
}

// A blunder's step is the number of moves before it. `open` is the one whose position is on show.
/** @param {Replay} replay @param {number} step @param {number | null} viewer @param {Blunder | undefined} open */
export function showReview(replay, step, viewer, open) {
  const { match } = replay;
  const seats = [...match.bots.keys()].filter((seat) => viewer === null || seat === viewer);
  const blunders = blundersFor(match.review, viewer);
  if (reviewDrawnFor !== viewer) {
    reviewDrawnFor = viewer;
    one("#score-lines").replaceChildren(...seats.map((seat) => scoreLine(replay, seat, blunders)));
    one("#blunders").replaceChildren(...blunders.map((each) => blunderItem(replay, each)));
    if (!blunders.length) one("#blunders").append(html("li", "", "None."));
  }
  one("#score-lines").style.setProperty("--now", String(step / (match.frames.length - 1 || 1)));
  all("#score-lines > *").forEach((row, at) => {
    const line = match.review.lines[seats[at]];
    one("output", row).textContent = asPercent((line.findLast(([from]) => from <= step) ?? line[0])[1]);
  });
  const made = blunders.find((each) => each.step === step - 1);
  const items = all("#blunders > li");
  for (const [at, each] of blunders.entries()) items[at].classList.toggle("now", each === (open ?? made));
  one("#verdict").replaceChildren();
  if (open) showBlunder(replay, open);
  else if (made) {
    const words = `${match.bots[made.seat]} lost ${asPercent(made.loss)} by that move. `;
    one("#verdict").append(words, linkTo(made, "See the better one."));
  }
}

/** Marks both moves on the position that the bot faced. @param {Replay} replay @param {Blunder} blunder */
function showBlunder(replay, blunder) {
  const { art, match } = replay;
  /** @type {[keyof typeof SIGNS, AnyMove][]} */
  const moves = [
    ["played", blunder.played],
    ["better", blunder.best],
  ];
  const onBoard = new Set();

  /** @type {Scene["offer"]} */
  function offer(node, wanted) {
    const own = moves.filter(([, move]) => wanted(move));
    if (!own.length) return node;
    for (const [kind] of own) onBoard.add(kind);
    node.classList.add("marked", ...own.map(([kind]) => `is-${kind}`));
    const marks = own.map(([kind, move]) => moveMark(kind, art.tagMove?.(move) ?? ""));
    node.append(html("span", "move-marks", marks));
    return node;
  }

  one("#board").replaceChildren(art.drawBoard({ ...replay.faced(blunder.step), offer }));
  // Such as a pass, or any move of a game that has no art.
  const others = moves.filter(([kind]) => !onBoard.has(kind)).map(([kind, move]) => moveMark(kind, move.notation));
  one("#action").replaceChildren();
  one("#words").textContent = describeBlunder(replay, blunder);
  const keys = moves.map(([kind]) => html("span", `key ${kind}`, `${SIGNS[kind]} ${kind}`));
  one("#verdict").append(`${match.bots[blunder.seat]} is about to lose ${asPercent(blunder.loss)}.`, ...keys);
  if (others.length) {
    const strip = html("div", "off-board", others);
    // A phone scrolls down to the marked pieces, and this must not slide under the controls.
    strip.style.top = `${one(".controls").offsetHeight + 8}px`;
    one("#board").prepend(strip);
  }
}

/** @param {keyof typeof SIGNS} kind @param {string} words */
function moveMark(kind, words) {
  return html("span", `move-mark ${kind}`, `${SIGNS[kind]} ${words}`.trim());
}

/** @param {Replay} replay @param {number} seat @param {Blunder[]} blunders */
function scoreLine(replay, seat, blunders) {
  const { match, jump } = replay;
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
      mark.title = describeBlunder(replay, each);
      mark.style.setProperty("--at", String(each.step / last));
      mark.style.setProperty("--score", String(each.value));
      mark.dataset.step = String(each.step);
      return mark;
    });
  const plot = html("div", "plot", labelled(chart, `The expected score of ${match.bots[seat]}`), marks);
  plot.addEventListener("click", (event) => {
    const { left, width } = plot.getBoundingClientRect();
    const mark = hit(event, ".blunder-mark");
    jump(Number(mark?.dataset.step ?? Math.round(((event.clientX - left) / width) * last)), Boolean(mark));
  });
  const token = all("#scores > li > :first-child")[seat].cloneNode(true);
  return html("div", `score-line seat-${seat % 5}`, token, html("output", ""), plot);
}

/** @param {Replay} replay @param {Blunder} blunder */
function describeBlunder({ art, match, faced }, blunder) {
  const scene = faced(blunder.step);
  const [played, best] = [blunder.played, blunder.best].map(
    (move) => art.sayMove?.(move, scene) ?? `play “${move.notation}”`,
  );
  return `${match.bots[blunder.seat]} chose to ${played}. It was better to ${best}.`;
}

/** The viewer gives it its address. @param {Blunder} blunder @param {string} words */
function linkTo(blunder, words) {
  const link = html("a", "", words);
  Object.assign(link.dataset, { step: String(blunder.step), blunder: "1" });
  return link;
}

/** @param {Replay} replay @param {Blunder} blunder */
function blunderItem(replay, blunder) {
  const words = `: ${describeBlunder(replay, blunder)} That lost ${asPercent(blunder.loss)}.`;
  return html("li", "", linkTo(blunder, `Step ${blunder.step}`), words);
}

// Draws each seat's expected score along a replay, and its blunders. analysis/score_lines.py works them out.
"use strict";

const asPercent = (share) => `${Math.round(100 * share)}%`;

let reviewDrawnFor; // the viewer

// A blunder's step is the position before it, where the better move's notation fits the board.
function showReview(match, step, viewer, jump) {
  const seats = [...match.bots.keys()].filter((seat) => viewer === null || seat === viewer);
  const blunders = match.review.blunders.filter((one) => seats.includes(one.seat));
  if (reviewDrawnFor !== viewer) {
    reviewDrawnFor = viewer;
    byId("score-lines").replaceChildren(...seats.map((seat) => scoreLine(match, seat, blunders, jump)));
    byId("blunders").replaceChildren(...blunders.map((one) => blunderItem(match, one, jump)));
    if (!blunders.length) byId("blunders").append(html("li", "", "None."));
  }
  byId("score-lines").style.setProperty("--now", step / (match.frames.length - 1 || 1));
  [...byId("score-lines").children].forEach((row, at) => {
    const line = match.review.lines[seats[at]];
    row.querySelector("output").textContent = asPercent((line.findLast(([from]) => from <= step) ?? line[0])[1]);
  });
  const [coming, made] = [step, step - 1].map((wanted) => blunders.find((one) => one.step === wanted));
  blunders.forEach((one, at) => byId("blunders").children[at].classList.toggle("now", one === (coming ?? made)));
  byId("verdict").textContent = "";
  if (made) byId("verdict").textContent = `That lost ${asPercent(made.loss)}: ${made.best} was better.`;
  if (coming) byId("verdict").textContent = `Next, ${coming.played} loses ${asPercent(coming.loss)}; ${coming.best} is better.`;
}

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
  const marks = blunders.filter((one) => one.seat === seat).map((one) => {
    const mark = html("span", "blunder-mark");
    mark.title = describeBlunder(match, one);
    mark.style.setProperty("--at", one.step / last);
    mark.style.setProperty("--score", one.value);
    mark.dataset.step = one.step;
    return mark;
  });
  const plot = html("div", "plot", labelled(chart, `The expected score of ${match.bots[seat]}`), marks);
  plot.addEventListener("click", ({ target, clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    jump(Number(target.dataset.step ?? Math.round(((clientX - left) / width) * last)));
  });
  const token = byId("scores").children[seat].firstElementChild.cloneNode(true);
  return html("div", `score-line seat-${seat % 5}`, token, html("output", ""), plot);
}

function describeBlunder(match, one) {
  return `${match.bots[one.seat]} played ${one.played}, where ${one.best} was better, and lost ${asPercent(one.loss)}.`;
}

function blunderItem(match, one, jump) {
  const link = html("a", "", `Step ${one.step}`);
  link.href = `#step=${one.step}`;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    jump(one.step);
    scrollTo(0, 0);
  });
  return html("li", "", link, `: ${describeBlunder(match, one)}`);
}

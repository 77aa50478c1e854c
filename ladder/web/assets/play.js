// A person's match. The server sends only what this seat may know, and checks every move.
"use strict";

const match = { ...JSON.parse(byId("match").textContent), faults: [], ranks: null };
const address = location.pathname.replace(/\.html$/, "");
const STEP_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 650;
const POLL_MS = 150;
const HEARTBEAT_MS = 20000;

const steps = [];
let shown = -1;
let legal = [];
let isBusy = false;
let skipPause = null; // ends the pause after a rival's move
let isHurried = false;

async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${address}/${path}`, body ? post : {}).catch(() => null);
  if (!response) throw new Error("The server has stopped.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function button(label, action) {
  const node = html("button", "button", label);
  node.addEventListener("click", action);
  return node;
}

function newMatchLink() {
  return Object.assign(html("a", "button primary", "New match"), { href: "../play.html" });
}

function fail(error) {
  legal = [];
  byId("choices").replaceChildren(html("b", "", error.message), newMatchLink());
}

function draw(more = {}) {
  const { view, event, say } = steps[shown];
  const events = steps.slice(1, shown + 1).map((step) => step.event);
  const scene = { view, before: steps[Math.max(0, shown - 1)].view, event, events, viewer: match.seat, ...more };
  return showStep(match, shown, scene, say, Boolean(match.ranks) && shown === steps.length - 1);
}

function offerMoves() {
  const onBoard = new Set();
  const moveButton = (move) => button(globalThis.labelMove?.(move, scene) ?? move.notation, () => play(move));

  function offer(node, wanted, asks = false) {
    const moves = legal.filter(wanted);
    if (!moves.length) return node;
    moves.forEach((move) => onBoard.add(move));
    const choose = () => {
      if (moves.length === 1 && !asks) return play(moves[0]);
      document.querySelector(".selected")?.classList.remove("selected");
      node.classList.add("selected");
      byId("choices").replaceChildren(...[...moves, ...elsewhere].map(moveButton));
      byId("choices").firstChild.focus({ preventScroll: true });
    };
    node.classList.add("offered");
    node.setAttribute("role", "button");
    node.tabIndex = 0;
    node.addEventListener("click", choose);
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose();
    });
    return node;
  }

  const scene = draw({ event: null, toMove: match.seat, offer });
  const last = { ...scene, before: steps[Math.max(0, shown - 1)].view, event: steps[shown].event };
  byId("action").replaceChildren(globalThis.drawAction?.(last) ?? "");
  if (!byId("board").querySelector(".offered.area, .offered.slot")) {
    byId("board").querySelector(".offered")?.scrollIntoView({ block: "nearest" });
  }
  const elsewhere = legal.filter((move) => !onBoard.has(move));
  byId("choices").replaceChildren(html("b", "", "Your move."), globalThis.promptFor?.(scene) ?? "", ...elsewhere.map(moveButton));
  byId("moves").replaceChildren(...legal.map((move) => button(move.notation, () => play(move))));
}

function pause(ms) {
  return new Promise((resolve) => {
    skipPause = resolve;
    setTimeout(resolve, ms);
  });
}

function hurry() {
  isHurried = true;
  skipPause?.();
}

// Show each move as it comes, until this seat is asked or the match is over.
async function follow() {
  isHurried = shown < 0;
  byId("choices").replaceChildren(...(isHurried ? ["The bots are loading…"] : ["The others are moving… ", button("Hurry", hurry)]));
  for (;;) {
    const state = await ask(`state.json?from=${steps.length}`);
    steps.push(...state.steps);
    Object.assign(match, { faults: state.faults, ranks: state.ranks });
    while (shown < steps.length - 1) {
      shown += 1;
      if (!isHurried || shown === steps.length - 1) draw();
      if (!isHurried) await pause(STEP_MS);
    }
    legal = state.legal;
    if (legal.length) return offerMoves();
    if (match.ranks) {
      draw();
      return byId("choices").replaceChildren(html("b", "", "The match is over."), newMatchLink());
    }
    await pause(POLL_MS);
  }
}

async function play(move) {
  if (isBusy || !legal.length) return;
  isBusy = true;
  legal = [];
  byId("moves").replaceChildren();
  draw();
  await ask("move", { step: shown, move: move.notation }).then(follow).catch(fail);
  isBusy = false;
}

byId("leave").addEventListener("click", () => ask("leave", {}).catch(() => {}).then(() => location.assign("../play.html")));
setInterval(() => legal.length && ask(`state.json?from=${steps.length}`).catch(fail), HEARTBEAT_MS);
sessionStorage.setItem("match", address);
follow().catch(fail);

// A person's match. The server sends only what this seat may know, and checks every move.

import { html, one } from "ladder/web/scripts/dom.js";
import { sceneOf, showScene } from "ladder/web/scripts/scene.js";
import { ask } from "ladder/web/scripts/server.js";

/** @import { AnyEvent, AnyMove, AnyView, Art, Match, Scene } from "./types" */

/** @type {Match & {seat: number}} */
const match = { ...JSON.parse(one("#match").textContent), faults: [], ranks: null };
const address = location.pathname.replace(/\.html$/, "");
const STEP_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 650;
const POLL_MS = 150;
const HEARTBEAT_MS = 20000;

/** @type {Art} */
let art;
/** @type {{view: AnyView, event: AnyEvent, say: string}[]} */
const steps = [];
let shown = -1;
/** @type {AnyMove[]} */
let legal = [];
let isBusy = false;
/**
 * Ends the pause after a rival's move.
 * @type {((_?: unknown) => void) | undefined}
 */
let skipPause;
let isHurried = false;

/** @param {string} label @param {() => void} action */
function button(label, action) {
  const node = html("button", "button", label);
  node.addEventListener("click", action);
  return node;
}

function newMatchLink() {
  return Object.assign(html("a", "button primary", "New match"), { href: "../play.html" });
}

/** @param {Error} error */
function fail(error) {
  legal = [];
  one("#choices").replaceChildren(html("b", "", error.message), newMatchLink());
}

/** @param {Scene["offer"]} [offer] */
function currentScene(offer) {
  const { view, event } = steps[shown];
  const events = steps.slice(1, shown + 1).map((step) => step.event);
  return sceneOf(match, { view, before: steps[Math.max(0, shown - 1)].view, event, events, viewer: match.seat }, offer);
}

function draw(scene = currentScene()) {
  showScene(art, match, scene, steps[shown].say, Boolean(match.ranks) && shown === steps.length - 1);
}

function offerMoves() {
  const onBoard = new Set();
  /** @param {AnyMove} move */
  const moveButton = (move) => button(art.labelMove?.(move, scene) ?? move.notation, () => play(move));

  /** @type {Scene["offer"]} */
  function offer(node, wanted, asks = false) {
    const moves = legal.filter(wanted);
    if (!moves.length) return node;
    for (const move of moves) onBoard.add(move);
    const choose = () => {
      if (moves.length === 1 && !asks) return play(moves[0]);
      document.querySelector(".selected")?.classList.remove("selected");
      node.classList.add("selected");
      one("#choices").replaceChildren(...[...moves, ...elsewhere].map(moveButton));
      one("#choices button").focus({ preventScroll: true });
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

  const scene = { ...currentScene(offer), event: null, toMove: match.seat };
  draw(scene);
  one("#action").replaceChildren(art.drawAction?.(currentScene()) ?? "");
  if (!one("#board").querySelector(".offered.area, .offered.slot")) {
    one("#board").querySelector(".offered")?.scrollIntoView({ block: "nearest" });
  }
  const elsewhere = legal.filter((move) => !onBoard.has(move));
  one("#choices").replaceChildren(
    html("b", "", "Your move."),
    art.promptFor?.(scene) ?? "",
    ...elsewhere.map(moveButton),
  );
  one("#moves").replaceChildren(...legal.map((move) => button(move.notation, () => play(move))));
}

/** @param {number} ms */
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
  one("#choices").replaceChildren(
    ...(isHurried ? ["The bots are loading…"] : ["The others are moving… ", button("Hurry", hurry)]),
  );
  for (;;) {
    const state = await ask(`${address}/state.json?from=${steps.length}`);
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
      return one("#choices").replaceChildren(html("b", "", "The match is over."), newMatchLink());
    }
    await pause(POLL_MS);
  }
}

/** @param {AnyMove} move */
async function play(move) {
  if (isBusy || !legal.length) return;
  isBusy = true;
  legal = [];
  one("#moves").replaceChildren();
  draw();
  await ask(`${address}/move`, { step: shown, move: move.notation }).then(follow).catch(fail);
  isBusy = false;
}

/** @param {Art} gameArt */
export function start(gameArt) {
  art = gameArt;
  one("#leave").addEventListener("click", () =>
    ask(`${address}/leave`, {})
      .catch(() => {})
      .then(() => location.assign("../play.html")),
  );
  setInterval(() => legal.length && ask(`${address}/state.json?from=${steps.length}`).catch(fail), HEARTBEAT_MS);
  sessionStorage.setItem("match", address);
  follow().catch(fail);
}

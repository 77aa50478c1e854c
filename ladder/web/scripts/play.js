// A person's match. The server sends only what this seat may know, and checks every move.
//
// The server has the whole match, so the cure for any failure is to ask it again how things stand.

import { button, html, one } from "ladder/web/scripts/dom.js";
import { offerMoves } from "ladder/web/scripts/move-offers.js";
import { showPastMoves } from "ladder/web/scripts/past-moves.js";
import { sceneOf, showScene } from "ladder/web/scripts/scene.js";
import { ask, ServerError } from "ladder/web/scripts/server.js";

/** @import { AnyMove, Art, Match, PlayedStep, PlayState } from "./types" */

/** @type {Match & {seat: number}} */
const match = { ...JSON.parse(one("#match").textContent), faults: [], ranks: null };
const address = location.pathname.replace(/\.html$/, "");
const STEP_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 650;
const POLL_MS = 150;
const HEARTBEAT_MS = 20000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 15000;

/** @type {Art} */
let art;
/** @type {PlayedStep[]} */
const steps = [];
let shown = -1;
/**
 * The step at which the person last sent a move.
 * @type {number | undefined}
 */
let movedAt;
/** @type {((_?: unknown) => void) | undefined} */
let skipPause;
let isHurried = true;

/** @param {string} label @param {string} href */
const link = (label, href) => Object.assign(html("a", "button primary", label), { href });

/** @param {(string | Node)[]} children */
function showPrompt(...children) {
  one("#choices").replaceChildren(...children);
  one("#moves").replaceChildren();
}

/** @param {string} words */
function warn(words) {
  one("#warning").textContent = words;
}

function currentScene() {
  const { view, event } = steps[shown];
  const events = steps.slice(1, shown + 1).map((step) => step.event);
  return sceneOf(match, { view, before: steps[Math.max(0, shown - 1)].view, event, events, viewer: match.seat });
}

function draw(scene = currentScene()) {
  const isOver = Boolean(match.ranks) && shown === steps.length - 1;
  showScene(art, match, scene, steps[shown].say, isOver);
  showPastMoves(match, steps.slice(0, shown + 1), isOver);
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

function promptToWait() {
  if (shown < 0) showPrompt("The bots are loading…");
  else showPrompt("The others are moving… ", button("Hurry", hurry));
}

/** @returns {Promise<PlayState>} */
function askState() {
  return ask(`${address}/state.json?from=${steps.length}`);
}

/** @param {PlayState} state */
async function showSteps(state) {
  steps.push(...state.steps);
  Object.assign(match, { faults: state.faults, ranks: state.ranks });
  while (shown < steps.length - 1) {
    shown += 1;
    if (!isHurried || shown === steps.length - 1) draw();
    if (!isHurried) await pause(STEP_MS);
  }
}

/**
 * Gives null if the match goes on without this page, as it does after a move in another tab.
 * @param {AnyMove[]} legal
 * @returns {Promise<AnyMove | null>}
 */
function awaitChoice(legal) {
  let heartbeat = 0;
  return new Promise((resolve, reject) => {
    offerMoves(art, currentScene(), legal, draw, resolve);
    heartbeat = setInterval(() => askState().then((now) => now.steps.length && resolve(null), reject), HEARTBEAT_MS);
  }).finally(() => {
    clearInterval(heartbeat);
    draw();
    promptToWait();
  });
}

/** @param {AnyMove[]} legal */
async function takeTurn(legal) {
  if (movedAt === shown) warn("Your move did not get through. Please make it again.");
  const move = await awaitChoice(legal);
  warn("");
  isHurried = !move;
  if (!move) return;
  movedAt = shown;
  try {
    await ask(`${address}/move`, { step: shown, move: move.notation });
  } catch (error) {
    if (!(error instanceof ServerError && error.status === 409)) throw error;
    warn("That move was not made, because the match had already gone on, perhaps in another tab.");
    [movedAt, isHurried] = [undefined, true];
  }
}

/** @param {ServerError} error */
const hasEnded = (error) => error.hasReason && [404, 410].includes(error.status);

/** @param {string} why */
function end(why) {
  showPrompt(html("b", "", why), link("New match", "../play.html"));
}

/** @param {ServerError} error @param {number} failures How many came before it, in a row. */
function awaitRetry(error, failures) {
  // Whoever wants a sign-in asks for it when the page is loaded again.
  const cure = error.status === 401 ? link("Sign in", location.pathname) : button("Try now", () => skipPause?.());
  showPrompt(html("b", "", error.message), "This page will keep trying. ", cure);
  return pause(Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures));
}

async function follow() {
  promptToWait();
  for (let failures = 0; ; ) {
    try {
      const state = await askState();
      if (failures) promptToWait();
      failures = 0;
      await showSteps(state);
      if (match.ranks) break;
      await (state.legal.length ? takeTurn(state.legal) : pause(POLL_MS));
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      if (hasEnded(error)) return end(error.message);
      await awaitRetry(error, failures++);
    }
  }
  draw();
  end("The match is over.");
}

async function leave() {
  try {
    await ask(`${address}/leave`, {});
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    if (!hasEnded(error)) return warn(`You have not left the match. ${error.message}`);
  }
  location.assign("../play.html");
}

/** @param {Art} gameArt */
export function start(gameArt) {
  art = gameArt;
  one("#leave").addEventListener("click", leave);
  follow();
}

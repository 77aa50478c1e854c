// Steps through a stored match. replay_frames.py describes its frames.

import { all, hit, html, one } from "ladder/web/scripts/dom.js";
import { blundersFor, showReview } from "ladder/web/scripts/review.js";
import { explainFault, sceneOf, showScene } from "ladder/web/scripts/scene.js";

/** @import { AnyEvent, AnyView, Art, StoredMatch } from "./types" */

/** @type {StoredMatch} */
const match = JSON.parse(one("#match").textContent);
/** @param {number[]} places */
const valuesAt = (places) => places.map((place) => match.values[place]);
match.values.forEach((written, at) => {
  if (Array.isArray(written)) match.values[at] = valuesAt(written);
  else if (written instanceof Object) {
    const [keys, ...items] = valuesAt(Reflect.get(written, ""));
    match.values[at] = Object.fromEntries(/** @type {string[]} */ (keys).map((key, number) => [key, items[number]]));
  }
});
const lastStep = match.frames.length - 1;
const events = match.frames.slice(1).map(([event]) => /** @type {AnyEvent} */ (match.values[event]));
const isFramed = parent !== window; // by the projector
const ALL = match.bots.length;
const PAUSE_ICON = "M7 5h4v14H7zM13 5h4v14h-4z";
const PLAY_ICON = one("#play path").getAttribute("d") ?? "";
const scrubber = /** @type {HTMLInputElement} */ (one("#scrub"));
const viewerMenu = /** @type {HTMLSelectElement} */ (one("#viewer"));

/** @type {Art} */
let art;
let step = 0;
// A blunder is a stop of its own, between its step and the next, so that it hides no other move.
let isAtBlunder = false;
let viewer = ALL;
let isOnStage = false;
/** @type {number | undefined} */
let timer;
/** @type {number | undefined} */
let addressTimer;

/** @param {number} wanted */
function viewAt(wanted) {
  const view = /** @type {AnyView} */ ({});
  for (const [, , changes] of match.frames.slice(0, wanted + 1)) {
    for (let at = 0; at < changes.length; at += 3) {
      if (changes[at] & (1 << viewer))
        Reflect.set(view, String(match.values[changes[at + 1]]), match.values[changes[at + 2]]);
    }
  }
  return view;
}

/** @param {number} wanted */
function addressOf(wanted, toBlunder = isAtBlunder) {
  const flags = `${toBlunder ? "&blunder=1" : ""}${isOnStage ? "&stage=1" : ""}`;
  return `#step=${wanted}&view=${viewer === ALL ? "all" : viewer}${flags}`;
}

/** @param {number} wanted */
function sceneAt(wanted) {
  return sceneOf(match, {
    view: viewAt(wanted),
    before: viewAt(Math.max(0, wanted - 1)),
    event: events[wanted - 1] ?? null,
    events: events.slice(0, wanted),
    toMove: events[wanted]?.seat,
    viewer: viewer === ALL ? null : viewer,
  });
}

/** The position as the next mover finds it, with no trace of the last move. @param {number} wanted */
const faced = (wanted) => ({ ...sceneAt(wanted), event: null });

/** @param {number} wanted */
function blunderAt(wanted) {
  if (!match.review || isOnStage) return undefined;
  return blundersFor(match.review, viewer === ALL ? null : viewer).find((each) => each.step === wanted);
}

function render() {
  const sayings = match.frames[step][1];
  const blunder = isAtBlunder ? blunderAt(step) : undefined;
  isAtBlunder = Boolean(blunder);
  const scene = blunder ? faced(step) : sceneAt(step);
  showScene(art, match, scene, String(match.values[sayings[viewer] ?? sayings[0]]), step === lastStep);
  if (match.review && !isOnStage)
    showReview({ art, match: { ...match, review: match.review }, faced, jump }, step, scene.viewer, blunder);
  scrubber.value = String(step);
  viewerMenu.value = viewer === ALL ? "all" : String(viewer);
  one("#link").textContent = isOnStage ? `Step ${step}` : `Step ${step} of ${lastStep}`;
  one("#link").setAttribute("href", addressOf(step));
  for (const link of all("a[data-step]"))
    link.setAttribute("href", addressOf(Number(link.dataset.step), "blunder" in link.dataset));
}

function markForfeits() {
  for (const fault of match.faults) {
    const at = fault.step ?? 0;
    const words = `${match.bots[fault.seat]} forfeits at step ${at}`;
    const [mark, link] = [html("a", "forfeit-mark"), html("a", "", words)];
    mark.style.setProperty("--at", String(at / (lastStep || 1)));
    mark.title = words;
    mark.setAttribute("aria-label", words);
    for (const each of [mark, link]) each.dataset.step = String(at);
    one("#slider").append(mark);
    one("#forfeits").append(html("p", "notice", link, `. ${explainFault(fault, events, true)}`));
  }
}

// On stage the match fills the screen, and nothing tells how or when it will end.
/** @param {boolean} wanted */
function setStage(wanted) {
  isOnStage = wanted;
  document.body.classList.toggle("stage", wanted);
  one("#scores").inert = wanted; // a bot's page has its results
  render();
  fitStage();
}

function fitStage() {
  const main = one("#content");
  main.style.zoom = "";
  if (isOnStage)
    main.style.zoom = String(Math.max(1, Math.min(innerWidth / main.offsetWidth, innerHeight / main.offsetHeight)));
}

/** @param {number} wanted */
function goTo(wanted, toBlunder = false) {
  isAtBlunder = toBlunder;
  step = Math.max(0, Math.min(lastStep, wanted));
  render();
  // Browsers refuse an address that changes many times a second, as it would while scrubbing.
  if (addressTimer === undefined) history.replaceState(null, "", addressOf(step));
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    addressTimer = undefined;
    history.replaceState(null, "", addressOf(step));
  }, 300);
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  clearInterval(timer);
  timer = isPlaying ? setInterval(advance, 800) : undefined;
  one("#play path").setAttribute("d", isPlaying ? PAUSE_ICON : PLAY_ICON);
  for (const name of ["aria-label", "title"]) one("#play").setAttribute(name, isPlaying ? "Pause" : "Play");
}

function advance() {
  goTo(step + 1);
  if (step === lastStep) setPlaying(false);
}

/** @param {number} wanted */
function jump(wanted, toBlunder = false) {
  setPlaying(false);
  goTo(wanted, toBlunder);
}

function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const seat = Number.parseInt(wanted.get("view") ?? "", 10);
  viewer = seat >= 0 && seat < ALL ? seat : ALL;
  step = Math.max(0, Math.min(lastStep, Number.parseInt(wanted.get("step") ?? "", 10) || 0));
  isAtBlunder = wanted.has("blunder");
  setStage(wanted.has("stage"));
}

/**
 * By the id of each button.
 * @type {Record<string, () => void>}
 */
const actions = {
  first: () => jump(0),
  back: () => (isAtBlunder || !step ? jump(step) : jump(step - 1, true)),
  next: () => (!isAtBlunder && blunderAt(step) ? jump(step, true) : jump(step + 1)),
  last: () => jump(lastStep),
  play() {
    if (step === lastStep) goTo(0);
    setPlaying(timer === undefined);
  },
  stage() {
    setStage(!isOnStage);
    goTo(step);
    if (isOnStage) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  },
};
for (const [id, action] of Object.entries(actions)) one(`#${id}`).addEventListener("click", action);
scrubber.addEventListener("input", () => jump(Number(scrubber.value)));
viewerMenu.addEventListener("change", () => {
  viewer = viewerMenu.value === "all" ? ALL : Number(viewerMenu.value);
  goTo(step, isAtBlunder);
});
addEventListener("click", (event) => {
  const link = hit(event, "a[data-step]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  jump(Number(link.dataset.step), "blunder" in link.dataset);
  scrollTo(0, 0);
  all(".marked").at(-1)?.scrollIntoView({ block: "nearest" }); // a phone shows only the top of a board
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && isFramed) parent.postMessage("close", "*");
  const id = {
    ArrowLeft: "back",
    PageUp: isOnStage && "back",
    ArrowRight: "next",
    PageDown: isOnStage && "next",
    Home: "first",
    End: "last",
    " ": "play",
  }[event.key];
  if (!id || event.altKey || event.ctrlKey || event.metaKey) return;
  viewerMenu.blur(); // or the key would also choose another seat
  event.preventDefault();
  actions[id]();
});
// Firefox clicks the focused button when Space comes up.
addEventListener("keyup", (event) => event.key === " " && hit(event, "button") && event.preventDefault());
addEventListener("hashchange", readAddress);
addEventListener("resize", fitStage);
addEventListener("fullscreenchange", () => isOnStage && !document.fullscreenElement && actions.stage());

/** @param {Art} gameArt */
export function start(gameArt) {
  art = gameArt;
  one("#stage").hidden = isFramed;
  markForfeits();
  readAddress();
  if (new URLSearchParams(location.hash.slice(1)).has("play")) setPlaying(true);
}

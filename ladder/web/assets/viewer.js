// Steps through a stored match. replay_frames.py describes its frames.
"use strict";

const match = JSON.parse(byId("match").textContent);
match.values.forEach((written, at) => {
  const valuesAt = (places) => places.map((place) => match.values[place]);
  if (Array.isArray(written)) match.values[at] = valuesAt(written);
  else if (written?.[""]) {
    const [keys, ...items] = valuesAt(written[""]);
    match.values[at] = Object.fromEntries(keys.map((key, number) => [key, items[number]]));
  }
});
const lastStep = match.frames.length - 1;
const events = match.frames.slice(1).map(([event]) => match.values[event]);
const isFramed = parent !== window; // by the projector
const ALL = match.bots.length;
const PAUSE_ICON = "M7 5h4v14H7zM13 5h4v14h-4z";
const PLAY_ICON = byId("play").querySelector("path").getAttribute("d");

let step = 0;
let viewer = ALL;
let isOnStage = false;
let timer = null;
let addressTimer = null;

function viewAt(wanted) {
  const view = {};
  for (const [, , changes] of match.frames.slice(0, wanted + 1)) {
    for (let at = 0; at < changes.length; at += 3) {
      if (changes[at] & (1 << viewer)) view[match.values[changes[at + 1]]] = match.values[changes[at + 2]];
    }
  }
  return view;
}

function addressOf(wanted) {
  return `#step=${wanted}&view=${viewer === ALL ? "all" : viewer}${isOnStage ? "&stage=1" : ""}`;
}

function render() {
  const sayings = match.frames[step][1];
  const scene = {
    view: viewAt(step),
    before: viewAt(Math.max(0, step - 1)),
    event: events[step - 1] ?? null,
    events: events.slice(0, step),
    toMove: events[step]?.seat,
    viewer: viewer === ALL ? null : viewer,
  };
  showStep(match, step, scene, match.values[sayings[viewer] ?? sayings[0]], step === lastStep);
  if (match.review && !isOnStage) showReview(match, step, scene.viewer, jump);
  byId("scrub").value = step;
  byId("viewer").value = viewer === ALL ? "all" : viewer;
  byId("link").textContent = isOnStage ? `Step ${step}` : `Step ${step} of ${lastStep}`;
  byId("link").href = addressOf(step);
}

function markForfeits() {
  for (const fault of match.faults) {
    const at = fault.step ?? 0;
    const words = `${match.bots[fault.seat]} forfeits at step ${at}`;
    const [mark, link] = [html("a", "forfeit-mark"), html("a", "", words)];
    mark.style.setProperty("--at", at / (lastStep || 1));
    mark.title = words;
    mark.setAttribute("aria-label", words);
    for (const one of [mark, link]) {
      one.href = addressOf(at);
      one.addEventListener("click", (event) => {
        event.preventDefault();
        jump(at);
      });
    }
    byId("slider").append(mark);
    byId("forfeits").append(html("p", "notice", link, `. ${explainFault(match, fault)}`));
  }
}

// On stage the match fills the screen, and nothing tells how or when it will end.
function setStage(wanted) {
  isOnStage = wanted;
  document.body.classList.toggle("stage", wanted);
  byId("scores").inert = wanted; // a bot's page has its results
  render();
  fitStage();
}

function fitStage() {
  const main = byId("content");
  main.style.zoom = "";
  if (isOnStage) main.style.zoom = Math.max(1, Math.min(innerWidth / main.offsetWidth, innerHeight / main.offsetHeight));
}

function goTo(wanted) {
  step = Math.max(0, Math.min(lastStep, wanted));
  render();
  // Browsers refuse an address that changes many times a second, as it would while scrubbing.
  if (addressTimer === null) history.replaceState(null, "", byId("link").hash);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    addressTimer = null;
    history.replaceState(null, "", byId("link").hash);
  }, 300);
}

function setPlaying(isPlaying) {
  clearInterval(timer);
  timer = isPlaying ? setInterval(advance, 800) : null;
  byId("play").querySelector("path").setAttribute("d", isPlaying ? PAUSE_ICON : PLAY_ICON);
  for (const name of ["aria-label", "title"]) byId("play").setAttribute(name, isPlaying ? "Pause" : "Play");
}

function advance() {
  goTo(step + 1);
  if (step === lastStep) setPlaying(false);
}

function jump(wanted) {
  setPlaying(false);
  goTo(wanted);
}

function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const seat = Number.parseInt(wanted.get("view"), 10);
  viewer = seat >= 0 && seat < ALL ? seat : ALL;
  step = Math.max(0, Math.min(lastStep, Number.parseInt(wanted.get("step"), 10) || 0));
  setStage(wanted.has("stage"));
}

const actions = {
  first: () => jump(0),
  back: () => jump(step - 1),
  next: () => jump(step + 1),
  last: () => jump(lastStep),
  play() {
    if (step === lastStep) goTo(0);
    setPlaying(timer === null);
  },
  stage() {
    setStage(!isOnStage);
    goTo(step);
    if (isOnStage) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  },
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("scrub").addEventListener("input", ({ target }) => jump(Number(target.value)));
byId("viewer").addEventListener("change", ({ target }) => {
  viewer = target.value === "all" ? ALL : Number(target.value);
  goTo(step);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && isFramed) parent.postMessage("close", "*");
  const id = { ArrowLeft: "back", PageUp: isOnStage && "back", ArrowRight: "next", PageDown: isOnStage && "next", Home: "first", End: "last", " ": "play" }[event.key];
  if (!id || event.target.closest("select") || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[id]();
});
// Firefox clicks the focused button when Space comes up.
addEventListener("keyup", (event) => event.key === " " && event.target.closest("button") && event.preventDefault());
addEventListener("hashchange", readAddress);
addEventListener("resize", fitStage);
addEventListener("fullscreenchange", () => isOnStage && !document.fullscreenElement && actions.stage());
byId("stage").hidden = isFramed;
readAddress();
markForfeits();
if (new URLSearchParams(location.hash.slice(1)).has("play")) setPlaying(true);

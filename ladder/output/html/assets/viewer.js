// Steps through a match's frames. The game's art file provides drawBoard().
"use strict";

const byId = (id) => document.getElementById(id);
const match = JSON.parse(byId("match").textContent);
const lastStep = match.frames.length - 1;
const ALL = match.bots.length;
const PAUSE_ICON = "M7 5h4v14H7zM13 5h4v14h-4z";
const PLAY_ICON = byId("play").querySelector("path").getAttribute("d");

let step = 0;
let viewer = ALL;
let timer = null;
let addressTimer = null;

function viewAt(wanted) {
  const view = {};
  for (const frame of match.frames.slice(0, wanted + 1)) {
    for (const [viewers, key, value] of frame.set) if (viewers & (1 << viewer)) view[key] = value;
  }
  return view;
}

function sentences(view) {
  const { event, say } = match.frames[step];
  const lines = [event ? `${match.bots[event.seat]} ${say[viewer] ?? say[0]}.` : "The match begins."];
  for (const fault of match.faults) {
    if ((fault.step ?? 0) === step) lines.push(`${match.bots[fault.seat]} forfeits (${fault.kind}).`);
  }
  if (step === lastStep) {
    const winners = match.bots.filter((_, seat) => match.ranks[seat] === 1 && !hasForfeited(seat));
    const result = winners.length > 1 ? `${winners.join(" and ")} draw` : `${winners[0] ?? "Nobody"} wins`;
    lines.push(`${result}; the final score is ${view.scores.join("–")}.`);
  }
  return lines.join(" ");
}

function hasForfeited(seat) {
  return match.faults.some((fault) => fault.seat === seat && (fault.step ?? 0) <= step);
}

function statusOf(seat) {
  if (hasForfeited(seat)) return "forfeited";
  if (step === lastStep) return `rank ${match.ranks[seat]}`;
  return match.frames[step + 1].event.seat === seat ? "to move" : `seat ${seat}`;
}

function render() {
  const view = viewAt(step);
  const scene = { view, event: match.frames[step].event, bots: match.bots, rules: match.rules };
  byId("board").replaceChildren(drawBoard({ ...scene, viewer: viewer === ALL ? null : viewer }));
  [...byId("scores").children].forEach((item, seat) => {
    item.querySelector(".score").textContent = view.scores[seat];
    item.querySelector(".status").textContent = statusOf(seat);
    item.classList.toggle("moving", statusOf(seat) === "to move");
  });
  byId("words").textContent = sentences(view);
  byId("scrub").value = step;
  byId("viewer").value = viewer === ALL ? "all" : viewer;
  byId("link").textContent = `Step ${step} of ${lastStep}`;
  byId("link").href = `#step=${step}&view=${byId("viewer").value}`;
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
  render();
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
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("scrub").addEventListener("input", ({ target }) => jump(Number(target.value)));
byId("viewer").addEventListener("change", ({ target }) => {
  viewer = target.value === "all" ? ALL : Number(target.value);
  goTo(step);
});
addEventListener("keydown", (event) => {
  const id = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", " ": "play" }[event.key];
  const isTheControlsOwn = id === "play" && event.target.closest("button, select");
  if (!id || isTheControlsOwn || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[id]();
});
addEventListener("hashchange", () => location.hash !== "#content" && readAddress());
readAddress();

// Reveals an event's tables one at a time. Until then, their results are nowhere on the page.
"use strict";

const results = byId("results").content;
const decided = [...results.querySelectorAll(".table[data-decided]")].map(({ id }) => id);
let revealed = 0;

function conceal(rounds) {
  const isRevealed = (id) => decided.slice(0, revealed).includes(id);
  let isEarlierHidden = false;
  for (const round of rounds.querySelectorAll(".round")) {
    const tables = [...round.querySelectorAll(".table")];
    for (const table of tables.filter(({ id }) => !isRevealed(id))) {
      // In a knockout, a bot's place here tells how its last table went; in Swiss, how all the others did.
      const isSecret = (seat) => (rounds.matches(".bracket") ? seat.dataset.from && !isRevealed(seat.dataset.from) : isEarlierHidden);
      for (const seat of [...table.querySelectorAll("li")]) {
        seat.className = "";
        table.querySelector(".on-seed")?.remove();
        seat.querySelector("b").textContent = "";
        if (!isSecret(seat)) continue;
        seat.replaceChildren(html("span", "unknown", "?"));
        seat.parentElement.append(seat);
        table.querySelector(".watch")?.replaceChildren();
      }
    }
    if (isEarlierHidden) round.querySelector(".byes")?.remove();
    isEarlierHidden ||= tables.some(({ id }) => !isRevealed(id));
  }
  if (isEarlierHidden) rounds.querySelector(".champion")?.remove();
  if (isEarlierHidden) rounds.querySelector(".podium")?.remove();
}

function render() {
  const rounds = results.firstElementChild.cloneNode(true);
  conceal(rounds);
  for (const link of rounds.querySelectorAll("a.name")) link.removeAttribute("href");
  byId("screen").replaceChildren(rounds);
  byId(decided[revealed - 1])?.classList.add("latest");
  byId(decided[revealed])?.classList.add("coming");
  byId(decided[revealed - 1] ?? decided[0])?.scrollIntoView({ block: "nearest", inline: "nearest" });
  rounds.querySelector(".podium")?.scrollIntoView({ block: "nearest" });
  byId("count").textContent = `${revealed} of ${counted(decided.length, "table")} revealed`;
  byId("reveal").disabled = revealed === decided.length;
  byId("hide").disabled = revealed === 0;
  drawAllLines();
}

function goTo(wanted) {
  revealed = Math.max(0, Math.min(decided.length, wanted));
  history.replaceState(null, "", `#revealed=${revealed}`);
  render();
}

function watch(link) {
  const frame = Object.assign(html("iframe", ""), { src: `${link.href}#stage=1&play=1`, title: "The match" });
  frame.addEventListener("load", () => frame.focus());
  byId("cinema").prepend(frame);
  byId("cinema").showModal();
}

byId("screen").addEventListener("click", (event) => {
  const link = event.target.closest(".watch a");
  if (!link) return;
  event.preventDefault();
  watch(link);
});
addEventListener("message", ({ data }) => data === "close" && byId("cinema").close());
byId("close").addEventListener("click", () => byId("cinema").close());
byId("cinema").addEventListener("close", () => byId("cinema").querySelector("iframe").remove());
byId("reveal").addEventListener("click", () => goTo(revealed + 1));
byId("hide").addEventListener("click", () => goTo(revealed - 1));
byId("full").addEventListener("click", () =>
  (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(() => {}));
addEventListener("keydown", (event) => {
  const change = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!change || byId("cinema").open || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(revealed + change);
});
addEventListener("keyup", (event) => event.key === " " && !byId("cinema").open && event.preventDefault());
goTo(Number.parseInt(new URLSearchParams(location.hash.slice(1)).get("revealed"), 10) || 0);

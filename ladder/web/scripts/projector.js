// Reveals an event's tables one at a time. Until then, their results are nowhere on the page.

import { drawAllLines } from "ladder/web/scripts/bracket.js";
import { all, counted, hit, html, one } from "ladder/web/scripts/dom.js";

const results = /** @type {HTMLTemplateElement} */ (one("#results")).content;
const cinema = /** @type {HTMLDialogElement} */ (one("#cinema"));
const decided = all(".table[data-decided]", results).map(({ id }) => id);
let revealed = 0;

/** @param {HTMLElement} rounds */
function conceal(rounds) {
  /** @param {string} id */
  const isRevealed = (id) => decided.slice(0, revealed).includes(id);
  let isEarlierHidden = false;
  for (const round of all(".round", rounds)) {
    const tables = all(".table", round);
    for (const table of tables.filter(({ id }) => !isRevealed(id))) {
      // In a knockout, a bot's place here tells how its last table went; in Swiss, how all the others did.
      /** @param {HTMLElement} seat */
      const isSecret = (seat) =>
        rounds.matches(".bracket") ? seat.dataset.from && !isRevealed(seat.dataset.from) : isEarlierHidden;
      for (const seat of all("li", table)) {
        seat.className = "";
        table.querySelector(".on-seed")?.remove();
        one("b", seat).textContent = "";
        if (!isSecret(seat)) continue;
        seat.replaceChildren(html("span", "unknown", "?"));
        seat.parentElement?.append(seat);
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
  const rounds = /** @type {HTMLElement} */ (one("div", results).cloneNode(true));
  conceal(rounds);
  for (const link of rounds.querySelectorAll("a.name")) link.removeAttribute("href");
  one("#screen").replaceChildren(rounds);
  document.getElementById(decided[revealed - 1])?.classList.add("latest");
  document.getElementById(decided[revealed])?.classList.add("coming");
  one("#count").textContent = `${revealed} of ${counted(decided.length, "table")} revealed`;
  one("#reveal").toggleAttribute("disabled", revealed === decided.length);
  one("#hide").toggleAttribute("disabled", revealed === 0);
  bringIntoView();
  drawAllLines();
}

// Where the screen cannot hold them all, the later ones win.
function bringIntoView() {
  const wanted = [`[data-from="${decided[revealed - 1]}"]`, ".latest", ".coming", ".champion", ".podium .table"];
  for (const node of wanted.flatMap((selector) => all(selector, one("#screen")))) {
    (node.closest(".table") ?? node).scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/** @param {number} wanted */
function goTo(wanted) {
  revealed = Math.max(0, Math.min(decided.length, wanted));
  history.replaceState(null, "", `#revealed=${revealed}`);
  render();
}

/** @param {HTMLElement} link */
function watch(link) {
  const frame = Object.assign(html("iframe", ""), {
    src: `${link.getAttribute("href")}#stage=1&play=1`,
    title: "The match",
  });
  frame.addEventListener("load", () => frame.focus());
  cinema.prepend(frame);
  cinema.showModal();
}

one("#screen").addEventListener("click", (event) => {
  const link = hit(event, ".watch a");
  if (!link) return;
  event.preventDefault();
  watch(link);
});
addEventListener("message", ({ data }) => data === "close" && cinema.close());
one("#close").addEventListener("click", () => cinema.close());
cinema.addEventListener("close", () => one("iframe", cinema).remove());
one("#reveal").addEventListener("click", () => goTo(revealed + 1));
one("#hide").addEventListener("click", () => goTo(revealed - 1));
one("#full").addEventListener("click", () =>
  (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(
    () => {},
  ),
);
addEventListener("keydown", (event) => {
  const change = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!change || cinema.open || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(revealed + change);
});
addEventListener("resize", bringIntoView);
addEventListener("keyup", (event) => event.key === " " && !cinema.open && event.preventDefault());
goTo(Number.parseInt(new URLSearchParams(location.hash.slice(1)).get("revealed") ?? "", 10) || 0);

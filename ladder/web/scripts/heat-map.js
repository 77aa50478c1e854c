// Searches the head-to-head table, and reads out its cells. The page is whole without this.

import { all, hit, one } from "ladder/web/scripts/dom.js";
import { bestMatching, explainAbsences, nameIn, searchBoxes, wanted } from "ladder/web/scripts/search.js";

/** @param {HTMLElement} map */
function watch(map) {
  const rows = all("tbody tr", map);
  const cells = rows.map((row) => all("td", row));
  const headings = all("thead th", map);
  let chosen = [0, 0];

  /** @param {number} row @param {number} column */
  function choose(row, column) {
    const cell = cells[row][column];
    cells[chosen[0]][chosen[1]].classList.remove("chosen");
    chosen = [row, column];
    cell.classList.add("chosen");
    const [own, rival] = [nameIn(rows[row]), nameIn(rows[column])];
    let words = row === column ? own : `${own} and ${rival} have not met.`;
    if (cell.firstChild && cell.lastChild?.textContent) {
      const [ahead, behind] = cell.lastChild.textContent.split("–");
      const counts = `${ahead} ahead, ${cell.dataset.ties} tied, ${behind} behind`;
      words = `${own} against ${rival}: ${cell.firstChild.textContent} (${counts}).`;
    }
    one("#readout").textContent = words;
  }

  /** @param {HTMLElement} cell */
  function chooseCell(cell) {
    const row = cells.findIndex((inRow) => inRow.includes(cell));
    choose(row, cells[row].indexOf(cell));
  }

  function narrow() {
    const [own, rivals] = ["find", "against"].map((key) => new Set(bestMatching(rows, key)));
    for (const [at, row] of rows.entries()) {
      row.hidden = !own.has(row);
      for (const line of [headings, ...cells]) line[at].hidden = !rivals.has(row);
    }
    const isExplained = explainAbsences(["find", "against"]);
    // The arrow keys start from the chosen cell, so it must be one that is left.
    const left = all("tbody tr:not([hidden]) td:not([hidden])", map);
    if (left.length) chooseCell(left.find((cell) => !cell.matches(".self")) ?? left[0]);
    else one("#readout").textContent = isExplained ? "" : "No bot has such a name.";
  }

  for (const name of ["pointermove", "click"]) {
    map.addEventListener(name, (event) => {
      const cell = hit(event, "tbody td");
      if (cell) chooseCell(cell);
    });
  }
  map.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    let [down, across] = chosen;
    do {
      [down, across] = [down + step[0], across + step[1]];
    } while (cells[down]?.[across]?.closest("[hidden]"));
    if (cells[down]?.[across]) choose(down, across);
    cells[chosen[0]][chosen[1]].scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  for (const box of searchBoxes) {
    box.addEventListener("keydown", (event) => {
      if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      map.focus();
    });
  }
  document
    .getElementById("fit")
    ?.addEventListener("change", () => map.classList.toggle("fit", one("#fit").matches(":checked")));
  addEventListener("searched", narrow);
  if (wanted.has("find") || wanted.has("against")) narrow();
}

all(".heat").forEach(watch);

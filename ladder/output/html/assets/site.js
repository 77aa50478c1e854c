// Sorting, and reading the heat map. The pages are whole without this.
"use strict";

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const flipped = { ascending: "descending", descending: "ascending" }[header.getAttribute("aria-sort")];
  const order = flipped ?? header.dataset.first ?? "descending";
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", order);
  const compare = (one, other) =>
    "value" in one.dataset
      ? one.dataset.value - other.dataset.value
      : one.firstChild.textContent.localeCompare(other.firstChild.textContent, undefined, { numeric: true });
  const sign = order === "ascending" ? 1 : -1;
  const at = header.cellIndex;
  body.append(...[...body.rows].sort((one, other) => sign * compare(one.cells[at], other.cells[at])));
}

for (const button of document.querySelectorAll(".sortable thead button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}

function watchHeatMap(map) {
  const rows = map.querySelector("tbody").rows;
  const nameOf = (row) => rows[row].querySelector(".name").textContent;
  let chosen = null;

  function choose(cell) {
    chosen?.classList.remove("chosen");
    chosen = cell;
    cell.classList.add("chosen");
    const [own, rival] = [cell.parentElement.sectionRowIndex, cell.cellIndex - 1].map(nameOf);
    let words = own === rival ? own : `${own} and ${rival} have not met.`;
    if (cell.firstChild) {
      const [ahead, behind] = cell.lastChild.textContent.split("–");
      const counts = `${ahead} ahead, ${cell.dataset.ties} tied, ${behind} behind`;
      words = `${own} against ${rival}: ${cell.firstChild.textContent} (${counts}).`;
    }
    document.getElementById("readout").textContent = words;
  }

  map.addEventListener("pointermove", ({ target }) => target.closest("tbody td") && choose(target.closest("td")));
  map.addEventListener("click", ({ target }) => target.closest("tbody td") && choose(target.closest("td")));
  map.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    const row = rows[(chosen?.parentElement.sectionRowIndex ?? 0) + step[0]];
    const cell = row?.cells[(chosen?.cellIndex ?? 1) + step[1]];
    if (cell?.matches("td")) choose(cell);
    chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  document.getElementById("fit")?.addEventListener("change", ({ target }) => map.classList.toggle("fit", target.checked));
}

document.querySelectorAll(".heat").forEach(watchHeatMap);

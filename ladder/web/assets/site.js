// Sorting, searching, and reading the heat map. The pages are whole without this.
"use strict";

// The order and the search are kept in the address, so that Back and a shared link have them.
const wanted = new URLSearchParams(location.hash.slice(1));

function remember(changes) {
  for (const [key, value] of Object.entries(changes)) value ? wanted.set(key, value) : wanted.delete(key);
  history.replaceState(null, "", `#${wanted}`);
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
const nameIn = (node) => node.querySelector(".name").title || node.querySelector(".name").textContent;
const isWanted = (name, key) => folded(name).includes(folded(wanted.get(key) ?? ""));

function arrange(table) {
  const rows = [...table.tBodies[0].rows];
  const headers = [...table.tHead.rows[0].cells];
  const header = headers.find((one) => one.textContent === wanted.get("sort"));
  if (header) {
    const order = wanted.get("order") === "ascending" ? "ascending" : "descending";
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);
    const compare = (one, other) =>
      "value" in one.dataset
        ? one.dataset.value - other.dataset.value
        : nameIn(one).localeCompare(nameIn(other), undefined, { numeric: true });
    const [at, sign] = [header.cellIndex, order === "ascending" ? 1 : -1];
    table.tBodies[0].append(...rows.sort((one, other) => sign * compare(one.cells[at], other.cells[at])));
  }
  for (const row of rows) row.hidden = !isWanted(nameIn(row), "find");
  document.getElementById("none-found")?.toggleAttribute("hidden", rows.some((row) => !row.hidden));
}

function narrowHeatMap(map) {
  const rows = [...map.querySelector("tbody").rows];
  const isColumnShown = rows.map((row) => isWanted(nameIn(row), "against"));
  for (const row of rows) row.hidden = !isWanted(nameIn(row), "find");
  for (const row of map.querySelectorAll("tr")) {
    for (const cell of [...row.cells].slice(1)) cell.hidden = !isColumnShown[cell.cellIndex - 1];
  }
  const cells = map.querySelectorAll("tbody tr:not([hidden]) td:not([hidden])");
  document.getElementById("readout").textContent = cells.length ? "Point at a cell." : "No bot has such a name.";
  if (cells.length === 1) cells[0].click();
}

function arrangeAll() {
  document.querySelectorAll(".sortable").forEach(arrange);
  if (wanted.has("find") || wanted.has("against")) document.querySelectorAll(".heat").forEach(narrowHeatMap);
}

addEventListener("click", ({ target }) => {
  const header = target.closest(".sortable thead button")?.parentElement;
  if (!header) return;
  const flipped = { ascending: "descending", descending: "ascending" }[header.getAttribute("aria-sort")];
  remember({ sort: header.textContent, order: flipped ?? header.dataset.first ?? "descending" });
  arrangeAll();
});

for (const input of document.querySelectorAll("input[data-key]")) {
  input.value = wanted.get(input.dataset.key) ?? "";
  input.addEventListener("input", () => {
    remember({ [input.dataset.key]: input.value });
    document.querySelectorAll(".sortable").forEach(arrange);
    document.querySelectorAll(".heat").forEach(narrowHeatMap);
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    const links = [...document.querySelectorAll(".sortable tbody tr:not([hidden]) a.name")];
    (links.find((link) => folded(link.textContent) === folded(input.value)) ?? links[0])?.click();
  });
}

addEventListener("keydown", (event) => {
  const search = document.querySelector("input[data-key]");
  if (event.key !== "/" || !search || event.target.closest("input")) return;
  event.preventDefault();
  search.focus();
});

function watchHeatMap(map) {
  const rows = map.querySelector("tbody").rows;
  const nameOf = (row) => nameIn(rows[row]);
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
    let [down, across, cell] = [chosen?.parentElement.sectionRowIndex ?? 0, chosen?.cellIndex ?? 1, null];
    do {
      [down, across] = [down + step[0], across + step[1]];
      cell = rows[down]?.cells[across];
    } while (cell?.closest("[hidden]"));
    if (cell?.matches("td")) choose(cell);
    chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  document.getElementById("fit")?.addEventListener("change", ({ target }) => map.classList.toggle("fit", target.checked));
}

document.querySelectorAll(".heat").forEach(watchHeatMap);
addEventListener("renewed", arrangeAll);
arrangeAll();

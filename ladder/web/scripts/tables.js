// Sorting, searching, and reading the heat map. The pages are whole without this.

import { all, hit, one } from "ladder/web/scripts/dom.js";

// The order and the search are kept in the address, so that Back and a shared link have them.
const wanted = new URLSearchParams(location.hash.slice(1));

/** @param {Record<string, string>} changes */
function remember(changes) {
  for (const [key, value] of Object.entries(changes)) value ? wanted.set(key, value) : wanted.delete(key);
  history.replaceState(null, "", `#${wanted}`);
}

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
/** @param {Element} node */
const nameIn = (node) => one(".name", node).title || one(".name", node).textContent;
/** @param {Element} row */
const cellsOf = (row) => /** @type {HTMLElement[]} */ ([...row.children]);
/** @param {string} name @param {string} key */
const isWanted = (name, key) => folded(name).includes(folded(wanted.get(key) ?? ""));

/** @param {HTMLElement} table */
function arrange(table) {
  const rows = all("tbody tr", table);
  const headers = all("thead tr > *", table);
  const header = headers.find((each) => each.textContent === wanted.get("sort"));
  if (header) {
    const order = wanted.get("order") === "ascending" ? "ascending" : "descending";
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);
    /** @param {HTMLElement} first @param {HTMLElement} second */
    const compare = (first, second) =>
      "value" in first.dataset
        ? Number(first.dataset.value) - Number(second.dataset.value)
        : nameIn(first).localeCompare(nameIn(second), undefined, { numeric: true });
    const [at, sign] = [headers.indexOf(header), order === "ascending" ? 1 : -1];
    rows.sort((first, second) => sign * compare(cellsOf(first)[at], cellsOf(second)[at]));
    one("tbody", table).append(...rows);
  }
  for (const row of rows) row.hidden = !isWanted(nameIn(row), "find");
  document.getElementById("none-found")?.toggleAttribute(
    "hidden",
    rows.some((row) => !row.hidden),
  );
}

/** @param {HTMLElement} map */
function narrowHeatMap(map) {
  const rows = all("tbody tr", map);
  const isColumnShown = rows.map((row) => isWanted(nameIn(row), "against"));
  for (const row of rows) row.hidden = !isWanted(nameIn(row), "find");
  for (const row of map.querySelectorAll("tr")) {
    for (const [at, cell] of cellsOf(row).slice(1).entries()) cell.hidden = !isColumnShown[at];
  }
  const cells = all("tbody tr:not([hidden]) td:not([hidden])", map);
  one("#readout").textContent = cells.length ? "Point at a cell." : "No bot has such a name.";
  if (cells.length === 1) cells[0].click();
}

function arrangeAll() {
  all(".sortable").forEach(arrange);
  if (wanted.has("find") || wanted.has("against")) all(".heat").forEach(narrowHeatMap);
}

addEventListener("click", (event) => {
  const header = hit(event, ".sortable thead button")?.parentElement;
  if (!header) return;
  const flipped = { ascending: "descending", descending: "ascending" }[header.getAttribute("aria-sort") ?? ""];
  remember({ sort: header.textContent, order: flipped ?? header.dataset.first ?? "descending" });
  arrangeAll();
});

for (const input of /** @type {HTMLInputElement[]} */ (all("input[data-key]"))) {
  const field = input.dataset.key ?? "";
  input.value = wanted.get(field) ?? "";
  input.addEventListener("input", () => {
    remember({ [field]: input.value });
    all(".sortable").forEach(arrange);
    all(".heat").forEach(narrowHeatMap);
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    const links = all(".sortable tbody tr:not([hidden]) a.name");
    (links.find((link) => folded(link.textContent) === folded(input.value)) ?? links[0])?.click();
  });
}

addEventListener("keydown", (event) => {
  const [search] = all("input[data-key]");
  if (event.key !== "/" || !search || hit(event, "input")) return;
  event.preventDefault();
  search.focus();
});

/** @param {HTMLElement} map */
function watchHeatMap(map) {
  const rows = all("tbody tr", map);
  const cells = rows.map(cellsOf);
  /** @param {number} row */
  const nameOf = (row) => nameIn(rows[row]);
  let chosen = [0, 1];

  /** @param {number} row @param {number} column */
  function choose(row, column) {
    const cell = cells[row][column];
    cells[chosen[0]][chosen[1]].classList.remove("chosen");
    chosen = [row, column];
    cell.classList.add("chosen");
    const [own, rival] = [row, column - 1].map(nameOf);
    let words = own === rival ? own : `${own} and ${rival} have not met.`;
    if (cell.firstChild && cell.lastChild?.textContent) {
      const [ahead, behind] = cell.lastChild.textContent.split("–");
      const counts = `${ahead} ahead, ${cell.dataset.ties} tied, ${behind} behind`;
      words = `${own} against ${rival}: ${cell.firstChild.textContent} (${counts}).`;
    }
    one("#readout").textContent = words;
  }

  for (const name of ["pointermove", "click"]) {
    map.addEventListener(name, (event) => {
      const [cell, row] = [hit(event, "tbody td"), hit(event, "tr")];
      if (cell && row) choose(rows.indexOf(row), cellsOf(row).indexOf(cell));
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
    if (cells[down]?.[across]?.matches("td")) choose(down, across);
    cells[chosen[0]][chosen[1]].scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  document
    .getElementById("fit")
    ?.addEventListener("change", () => map.classList.toggle("fit", one("#fit").matches(":checked")));
}

all(".heat").forEach(watchHeatMap);
addEventListener("renewed", arrangeAll);
arrangeAll();

// Sorts and searches tables. The pages are whole without this.

import { all, hit, one } from "ladder/web/scripts/dom.js";
import {
  bestMatching,
  explainAbsences,
  matching,
  nameIn,
  remember,
  searchBoxes,
  wanted,
} from "ladder/web/scripts/search.js";

/** @param {Element} row */
const cellsOf = (row) => /** @type {HTMLElement[]} */ ([...row.children]);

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
  const found = new Set(matching(rows, "find"));
  for (const row of rows) row.hidden = !found.has(row);
  const isExplained = explainAbsences(["find"]);
  document.getElementById("none-found")?.toggleAttribute("hidden", found.size > 0 || isExplained);
}

function arrangeAll() {
  all(".sortable").forEach(arrange);
}

addEventListener("click", (event) => {
  const header = hit(event, ".sortable thead button")?.parentElement;
  if (!header) return;
  const flipped = { ascending: "descending", descending: "ascending" }[header.getAttribute("aria-sort") ?? ""];
  remember({ sort: header.textContent, order: flipped ?? header.dataset.first ?? "descending" });
  arrangeAll();
});

for (const box of searchBoxes) {
  box.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") bestMatching(all(".sortable tbody tr"), "find")[0]?.querySelector("a")?.click();
  });
}

for (const name of ["searched", "renewed"]) addEventListener(name, arrangeAll);
arrangeAll();

// Any game, from its labelled cells.
"use strict";

function drawBoard({ view }) {
  const cell = ([text, colour]) => html("span", colour ? `cell ${colour}` : "cell bare", text);
  // A row of short cells is a grid's, so it shrinks and never wraps.
  const isGrid = (cells) => cells.every(([text]) => text.trim().length <= 3);
  const row = ([label, cells]) => [html("b", "", label), html("div", isGrid(cells) ? "grid" : "", cells.map(cell))];
  return html("div", "card plain", itemsOf(view, "rows").slice(0, view.row_count).map(row));
}

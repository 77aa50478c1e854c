// Any game, from its labelled cells.
"use strict";

function drawBoard({ view }) {
  const rows = itemsOf(view, "rows").slice(0, view.row_count);
  const cell = ([text, colour]) => html("span", colour ? `cell ${colour}` : "cell bare", text);
  return html("div", "card plain", rows.map(([label, cells]) => [html("b", "", label), html("div", "", cells.map(cell))]));
}

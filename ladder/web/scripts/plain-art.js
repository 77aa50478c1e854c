// The art of a game that has none of its own, from its labelled cells.

import { html } from "ladder/web/scripts/dom.js";
import { itemsOf } from "ladder/web/scripts/scene.js";

/** @typedef {[text: string, colour: string]} Cell */

/** @param {Cell} cell */
function drawCell([text, colour]) {
  if (text.includes("\n")) return html("pre", "", text.trimEnd());
  return html("span", colour ? `cell ${colour}` : "cell bare", text);
}

/** @param {[label: string, cells: Cell[]]} row */
function drawRow([label, cells]) {
  // A row of short cells is a grid's, so it shrinks and never wraps.
  const isGrid = cells.every(([text]) => text.trim().length <= 3 && !text.includes("\n"));
  return [html("b", "", label), html("div", isGrid ? "grid" : "", cells.map(drawCell))];
}

/** @param {import("./types").Scene<{row_count: number}>} scene */
export function drawBoard({ view }) {
  return html("div", "card plain", itemsOf(view, "rows").slice(0, view.row_count).map(drawRow));
}

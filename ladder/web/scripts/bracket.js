// Draws a line from each table to wherever its bots go on.

import { all, hit, one, svg } from "ladder/web/scripts/dom.js";

// On a projector, a round's tables can scroll out of sight.
/** @param {Element} table */
function isInItsColumn(table) {
  const [box, column] = [table, table.closest(".tables") ?? table].map((node) => node.getBoundingClientRect());
  const middle = (box.top + box.bottom) / 2;
  return column.top < middle && middle < column.bottom;
}

/** @param {HTMLElement} bracket */
function drawLines(bracket) {
  bracket.querySelector(".lines")?.remove();
  const frame = bracket.getBoundingClientRect();

  /** @param {Element} node @param {"left" | "right"} side */
  function edge(node, side) {
    const box = node.getBoundingClientRect();
    return [box[side] - frame.left + bracket.scrollLeft, (box.top + box.bottom) / 2 - frame.top + bracket.scrollTop];
  }

  const paths = all(".table", bracket)
    .filter(isInItsColumn)
    .map((table) =>
      all("[data-from]", table).map((seat) => {
        const from = one(`#${seat.dataset.from}`);
        const [[x, y], [toX, toY]] = [edge(from, "right"), edge(table, "left")];
        return toX > x && isInItsColumn(from) && svg("path", { d: `M${x} ${y}H${toX - 12}V${toY}H${toX}` });
      }),
    );
  bracket.prepend(svg("svg", { class: "lines", "aria-hidden": true }, paths));
}

export function drawAllLines() {
  all(".bracket").forEach(drawLines);
}

for (const name of ["load", "resize", "renewed"]) addEventListener(name, drawAllLines);
addEventListener("scroll", (event) => hit(event, ".tables") && drawAllLines(), { capture: true });

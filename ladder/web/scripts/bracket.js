// Draws a line from each table to wherever its bots go on.

import { all, one, svg } from "ladder/web/scripts/dom.js";

/** @param {HTMLElement} bracket */
function drawLines(bracket) {
  bracket.querySelector(".lines")?.remove();
  const frame = bracket.getBoundingClientRect();

  /** @param {Element} node @param {"left" | "right"} side */
  function edge(node, side) {
    const box = node.getBoundingClientRect();
    return [box[side] - frame.left + bracket.scrollLeft, (box.top + box.bottom) / 2 - frame.top + bracket.scrollTop];
  }

  const paths = all(".table", bracket).map((table) =>
    all("[data-from]", table).map((seat) => {
      const [[x, y], [toX, toY]] = [edge(one(`#${seat.dataset.from}`), "right"), edge(table, "left")];
      return toX > x && svg("path", { d: `M${x} ${y}H${toX - 12}V${toY}H${toX}` });
    }),
  );
  bracket.prepend(svg("svg", { class: "lines", "aria-hidden": true }, paths));
}

export function drawAllLines() {
  all(".bracket").forEach(drawLines);
}

for (const name of ["load", "resize", "renewed"]) addEventListener(name, drawAllLines);

// Draws a line from each table to wherever its bots go on.
"use strict";

function drawLines(bracket) {
  bracket.querySelector(".lines")?.remove();
  const frame = bracket.getBoundingClientRect();
  const edge = (node, side) => {
    const box = node.getBoundingClientRect();
    return [box[side] - frame.left + bracket.scrollLeft, (box.top + box.bottom) / 2 - frame.top + bracket.scrollTop];
  };
  const paths = [...bracket.querySelectorAll("[data-from]")].map((seat) => {
    const [[x, y], [toX, toY]] = [edge(byId(seat.dataset.from), "right"), edge(seat.closest(".table"), "left")];
    return toX > x && svg("path", { d: `M${x} ${y}H${toX - 12}V${toY}H${toX}` });
  });
  bracket.prepend(svg("svg", { class: "lines", "aria-hidden": true }, paths));
}

function drawAllLines() {
  document.querySelectorAll(".bracket").forEach(drawLines);
}

for (const name of ["load", "resize", "renewed"]) addEventListener(name, drawAllLines);

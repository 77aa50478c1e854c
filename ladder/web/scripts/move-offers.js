// Offers a person their legal moves: as pieces to click where the board has them, and otherwise as buttons.

import { button, html, one } from "ladder/web/scripts/dom.js";

/** @import { AnyMove, Art, Scene } from "./types" */

/**
 * @param {Art} art
 * @param {Scene} position
 * @param {AnyMove[]} legal
 * @param {(scene: Scene) => void} draw
 * @param {(move: AnyMove) => void} play
 */
export function offerMoves(art, position, legal, draw, play) {
  const onBoard = new Set();
  /** @param {AnyMove} move */
  const moveButton = (move) => button(art.labelMove?.(move, position) ?? move.notation, () => play(move));

  /** @type {Scene["offer"]} */
  function offer(node, wanted, asks = false) {
    const moves = legal.filter(wanted);
    if (!moves.length) return node;
    for (const move of moves) onBoard.add(move);
    const choose = () => {
      if (moves.length === 1 && !asks) return play(moves[0]);
      document.querySelector(".selected")?.classList.remove("selected");
      node.classList.add("selected");
      one("#choices").replaceChildren(...[...moves, ...elsewhere].map(moveButton));
      one("#choices button").focus({ preventScroll: true });
    };
    node.classList.add("offered");
    node.setAttribute("role", "button");
    node.tabIndex = 0;
    node.addEventListener("click", choose);
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose();
    });
    return node;
  }

  const scene = { ...position, offer, event: null, toMove: position.viewer ?? undefined };
  draw(scene);
  one("#action").replaceChildren(art.drawAction?.(position) ?? "");
  if (!one("#board").querySelector(".offered.area, .offered.slot")) {
    one("#board").querySelector(".offered")?.scrollIntoView({ block: "nearest" });
  }
  const elsewhere = legal.filter((move) => !onBoard.has(move));
  one("#choices").replaceChildren(
    html("b", "", "Your move."),
    art.promptFor?.(scene) ?? "",
    ...elsewhere.map(moveButton),
  );
  one("#moves").replaceChildren(...legal.map((move) => button(move.notation, () => play(move))));
}

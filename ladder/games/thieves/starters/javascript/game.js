// The moves and the view of Thieves, which the manual's page on the game describes.

function parseMove(notation) {
  const [verb, first, second, third] = notation.split(" ");
  if (verb === "place") return { notation, verb, card: Number(first), end: second, flip: third === "flip" };
  if (verb === "carry") return { notation, verb, end: first }; // the end that it comes from
  if (verb === "pass") return { notation, verb };
  return { notation, verb, position: Number(first) }; // flip; swap: the left of the two
}

// It has seat, legal, scores, events, mover, turn, phase, faces, row, row_faces, scattered, held,
// pass_left and ban.
function parseView(view) {
  const events = view.events.map((event) => ({ ...event, move: parseMove(event.move) }));
  return { ...view, legal: view.legal.map(parseMove), events };
}

module.exports = { parseMove, parseView };

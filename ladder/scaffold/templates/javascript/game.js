// The moves and the view that every game has. Give a move your game's own fields here.

function parseMove(notation) {
  return { notation };
}

// It has seat, legal, scores, events and the game's own fields.
function parseView(view) {
  return { ...view, legal: view.legal.map(parseMove) };
}

module.exports = { parseMove, parseView };

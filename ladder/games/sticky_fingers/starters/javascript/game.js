// The moves and the view of Sticky Fingers, which the manual's page on the game describes.

function parseMove(notation) {
  const [verb, ...words] = notation.split(/[ :]/);
  const [first, second] = words.map(Number);
  if (verb === "pawn") return { notation, verb, area: first };
  if (verb === "take" || verb === "burn") return { notation, verb, tool: notation.slice(verb.length + 1) };
  if (verb === "steal") return { notation, verb, loot: first };
  if (verb === "trade") return { notation, verb, burn: first, draw: second };
  if (verb === "sell") return { notation, verb, loot: first, fence: second };
  return { notation, verb }; // skip
}

// It has seat, legal, scores, events, mover, round, phase, area, pawn, due, areas, trades_used,
// specialities, discounted, hand, hand_sizes, goods, values, revealed, and the decks and their discards.
function parseView(view) {
  const events = view.events.map((event) => ({ ...event, move: parseMove(event.move) }));
  return { ...view, legal: view.legal.map(parseMove), events };
}

module.exports = { parseMove, parseView };

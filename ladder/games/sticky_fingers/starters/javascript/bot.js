// A Sticky Fingers bot that steals and sells when it can. Start with `worth`, and try it with `ladder check`.

// A new one plays each match, so keep what you learn in it.
class Bot {
  // `start` has the game, players, rules, seat, seed and params.
  constructor(start, random) {
    this.random = random; // take chance from here, and your matches can be repeated
    this.cards = start.rules.cards;
  }

  // One of view.legal. `timeLeft` is the CPU seconds that this move may take.
  choose(view, timeLeft) {
    const worths = view.legal.map((move) => this.worth(view, move) + this.random()); // chance breaks ties
    return view.legal[worths.indexOf(Math.max(...worths))];
  }

  worth(view, move) {
    if (move.verb === "pawn") {
      const area = view.areas[move.area - 1];
      if (area.kind === "fences" && !view.goods[view.seat].length) return -9; // there is nothing to sell
      return (area.kind === "trades" ? 0 : 1) - area.pawns.length;
    }
    if (move.verb === "sell") return 2 + this.cards.fences[move.fence].bonus;
    return move.verb === "steal" ? 2 : 0;
  }
}

module.exports = { Bot };

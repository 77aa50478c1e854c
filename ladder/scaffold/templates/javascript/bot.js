// A bot that plays at random. Start with `choose`, and try it with `ladder check`.

// A new one plays each match, so keep what you learn in it.
class Bot {
  // `start` has the game, players, rules, seat, seed and params.
  constructor(start, random) {
    this.random = random; // take chance from here, and your matches can be repeated
  }

  // One of view.legal. `timeLeft` is the CPU seconds that this move may take.
  choose(view, timeLeft) {
    return view.legal[Math.floor(this.random() * view.legal.length)];
  }
}

module.exports = { Bot };

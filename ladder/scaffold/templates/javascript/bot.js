// A bot that plays at random. Start with `choose`, and try it with `ladder check`.
// Standard output is for the answers alone: console.error writes to your log.
const readline = require("node:readline");

// A new one plays each match, so keep what you learn in it.
class Bot {
  // `start` has the game, players, rules, seat, seed and params.
  constructor(start) {
    this.seat = start.seat;
    this.state = (start.seed % 2147483646) + 1;
  }

  // From 0 up to 1. Take chance from here, and your matches can be repeated.
  random() {
    this.state = (this.state * 48271) % 2147483647;
    return this.state / 2147483647;
  }

  // One of view.legal. The view also has scores, events and the game's own fields.
  // `timeLeft` is the CPU seconds that this move may take.
  choose(view, timeLeft) {
    return view.legal[Math.floor(this.random() * view.legal.length)];
  }
}

let bot;

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    bot = new Bot(message);
    console.log(JSON.stringify({ ready: true }));
  } else if (message.type === "act") {
    console.log(JSON.stringify({ move: bot.choose(message.view, message.time_left) }));
  } // `end` has no answer
});

// Talks to the referee. Your strategy is in bot.js, and the moves and the view are in game.js.
// Standard output is for the answers alone: console.error writes to your log.
const readline = require("node:readline");
const { Bot } = require("./bot.js");
const { parseView } = require("./game.js");

// Gives a function like Math.random, whose numbers follow from the seed.
function seeded(seed) {
  let state = (seed % 2147483646) + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

let bot;

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    bot = new Bot(message, seeded(message.seed));
    console.log(JSON.stringify({ ready: true }));
  } else if (message.type === "act") {
    console.log(JSON.stringify({ move: bot.choose(parseView(message.view), message.time_left).notation }));
  } // `end` has no answer
});

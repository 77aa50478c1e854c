// A Sticky Fingers bot in JavaScript: it never skips when it could act, and otherwise plays at random.
const readline = require("node:readline");

let state = 1;

// Chance comes from the match's seed, so that the match can be repeated.
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

function answer(message) {
  console.log(JSON.stringify(message));
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    state = (message.seed % 2147483646) + 1;
    console.error(`playing from seat ${message.seat}`); // standard error is the log
    answer({ ready: true });
  } else if (message.type === "act") {
    const moves = message.view.legal.filter((move) => move !== "skip");
    answer({ move: moves[Math.floor(random() * moves.length)] });
  } // `end` has no answer
});

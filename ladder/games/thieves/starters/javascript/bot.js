// A Thieves bot that takes the points that it can see. Start with `choose`, and try it with `ladder check`.

// A new one plays each match, so keep what you learn in it.
class Bot {
  // `start` has the game, players, rules, seat, seed and params.
  constructor(start, random) {
    this.random = random; // take chance from here, and your matches can be repeated
    this.lower = [..."??????"]; // by card number: the face that was seen to go down
  }

  // One of view.legal. `timeLeft` is the CPU seconds that this move may take.
  choose(view, timeLeft) {
    for (const event of view.events) {
      if (event.face_down) this.lower[event.cards[0]] = event.face_down;
    }
    // Chance breaks ties.
    const worths = view.legal.map((move) => gain(view, this.rowAfter(view, move)) + this.random() / 2);
    return view.legal[worths.indexOf(Math.max(...worths))];
  }

  rowAfter(view, { verb, card, end, flip, position }) {
    const row = [...view.row_faces];
    if (verb === "place") row.splice(end === "left" ? 0 : row.length, 0, (flip ? this.lower : view.faces)[card]);
    if (verb === "carry" && end === "left") row.push(row.shift());
    if (verb === "carry" && end === "right") row.unshift(row.pop());
    if (verb === "swap") row.splice(position, 2, row[position + 1], row[position]);
    if (verb === "flip") row[position] = this.lower[view.row[position]];
    return row.join("");
  }
}

// Roughly your points less your rival's. Only a new combination counts, and none on putting back.
function gain(view, row) {
  if (view.phase === "put-back") return 0;
  const made = (faces) => Number(row.includes(faces) && !view.row_faces.includes(faces));
  const forBlack = 2 * made("BDB") + made("HWH") - 2 * made("WDW") - made("HBH");
  return 3 * made("DDD") + (view.seat === 0 ? forBlack : -forBlack);
}

module.exports = { Bot };

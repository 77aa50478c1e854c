// Thieves: six cards in their row, with what each seat holds.

import { counted, html, labelled, svg } from "ladder/web/scripts/dom.js";

/** @import { Move, Scene } from "./types" */

const SIDES = ["Black", "White"];
/**
 * By seat.
 * @type {[faces: string, points: number][][]}
 */
const PRIZES = [
  [
    ["BDB", 2],
    ["HWH", 1],
  ],
  [
    ["WDW", 2],
    ["HBH", 1],
  ],
];

/** @param {string} d @param {string} fill */
const shape = (d, fill, more = {}) => svg("path", { d, fill, ...more });
const SHOULDERS = "M9 84c0-17 7-24 21-24s21 7 21 24z";
const HEAD = "M30 27a14 15 0 1 0 0 30 14 15 0 0 0 0-30z";

/** @param {string} body @param {string} detail */
function thief(body, detail) {
  return [
    shape(SHOULDERS, body),
    shape("M12 71h36M10 78h40", "none", { stroke: detail, "stroke-width": 2.5 }),
    shape(HEAD, body),
    shape("M15 35c0-11 6-16 15-16s15 5 15 16zM30 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6z", body),
    shape("M14 38h32v6c-5 5-11 4-16 1-5 3-11 4-16-1z", detail),
    shape("M20 41h7l-2 3h-3zM33 41h7l-2 3h-3z", body),
  ];
}

/** @type {Record<string, {name: string, ground: string, ink: string, art: () => SVGElement[]}>} */
const FACES = {
  B: { name: "black thief", ground: "#e6dcc3", ink: "#1b1c22", art: () => thief("#1b1c22", "#a99f88") },
  W: { name: "white thief", ground: "#3c4257", ink: "#fff", art: () => thief("#fff", "#3c4257") },
  H: {
    name: "bounty hunter",
    ground: "#b8322a",
    ink: "#fff",
    art: () => [
      shape(SHOULDERS, "#4a1410"),
      shape(HEAD, "#f3cfa8"),
      shape("M5 33c6 3 10 2 13 1l3-14c4-2 6 1 9 1s5-3 9-1l3 14c3 1 7 2 13-1-2 7-12 8-25 8S7 40 5 33z", "#4a1410"),
      shape("M22 44h5v2h-5zM33 44h5v2h-5zM22 53c2-5 6-4 8-3 2-1 6-2 8 3-3-1-5-1-8-1s-5 0-8 1z", "#4a1410"),
      shape("m30 65 2.2 4.6 5 .6-3.7 3.5 1 5-4.5-2.5-4.5 2.5 1-5-3.7-3.5 5-.6z", "#f7c948"),
    ],
  },
  D: {
    name: "diamond",
    ground: "#1d7a4c",
    ink: "#fff",
    art: () => [
      shape("M18 28h24l11 13-23 27L7 41z", "#c9f1ff"),
      shape("M21 41h18L30 68zM18 28l3 13 9-13 9 13 3-13z", "#fff"),
      shape("M39 41h14L30 68z", "#8fd3f0"),
    ],
  },
};

/** @param {string} face */
function faceArt(face) {
  const { ground, ink, art } = FACES[face];
  const letter = svg("text", { x: 5, y: 13, fill: ink, "font-size": 11, "font-weight": 700 }, face);
  return svg(
    "svg",
    { viewBox: "0 0 60 84", class: "face" },
    svg("rect", { width: 60, height: 84, fill: ground }),
    art(),
    letter,
  );
}

/** @param {[faces: string, points: number]} prize */
function prize([faces, points]) {
  return labelled(html("span", "prize", [...faces].map(faceArt), ` ${points}`), `${faces} scores ${points}`);
}

/** @param {Move} move @param {number} card @param {number[]} row */
function isAbout(move, card, row) {
  const at = row.indexOf(card);
  if (move.verb === "pass") return false;
  if (move.verb === "place") return move.card === card;
  if (move.verb === "carry") return at >= 0 && at === (move.end === "left" ? 0 : row.length - 1);
  return at >= 0 && (move.position === at || (move.verb === "swap" && move.position === at - 1));
}

/** @param {Move} move @param {Scene} scene */
export function labelMove(move, { view }) {
  /** @param {number} at */
  const card = (at) => `#${view.row[at]}`;
  if (move.verb === "place") return `${move.end === "left" ? "Left" : "Right"} end${move.flip ? ", flipped" : ""}`;
  if (move.verb === "carry") return "Carry to the other end";
  if (move.verb === "swap") return `Swap ${card(move.position)} and ${card(move.position + 1)}`;
  return move.verb === "flip" ? "Flip it" : "Pass";
}

/** @param {Move} move @param {Scene} scene */
export function sayMove(move, { view }) {
  /** @param {number} number */
  const card = (number) => `the ${FACES[view.faces[number]].name} #${number}`;
  if (move.verb === "pass") return "pass";
  if (move.verb === "place") return `place ${card(move.card)} on the ${move.end}${move.flip ? ", turned over" : ""}`;
  if (move.verb === "carry") {
    const isLeft = move.end === "left";
    return `carry ${card(view.row[isLeft ? 0 : view.row.length - 1])} to the ${isLeft ? "right" : "left"} end`;
  }
  const [first, second] = view.row.slice(move.position).map(card);
  return move.verb === "swap" ? `swap ${first} and ${second}` : `turn ${first} over`;
}

/** @param {Move} move */
export function tagMove(move) {
  if (move.verb !== "place") return move.verb;
  return `${move.end === "left" ? "←" : "→"}${move.flip ? "flip" : ""}`;
}

/** @param {Scene} scene */
export function promptFor({ view }) {
  return (
    { build: "Click a scattered card.", rearrange: "Click a card in the row." }[view.phase] ??
    "Click a card that you hold, to put it back."
  );
}

/** @param {Scene} scene */
export function explainEnd({ view, rules }) {
  if (view.phase !== "over") return "";
  if (Math.min(...view.scores) >= rules.target) return "Both reached the target at once, so the mover wins.";
  if (Math.max(...view.scores) >= rules.target) return "";
  return `Nobody reached ${rules.target} within the limit of ${counted(rules.max_turns, "turn")}, which is a draw whatever the score.`;
}

/** @param {Scene} scene */
export function drawBoard({ view, event, rules, names, offer }) {
  const made = event?.combinations ?? [];
  const lower = view["hidden.lower"];

  /** @param {number} number */
  function card(number) {
    const face = view.faces[number];
    const classes = ["slot"];
    if (made.some(({ cards }) => cards.includes(number))) classes.push("lit");
    else if (event?.cards.includes(number)) classes.push("moved");
    if (leaving.includes(number)) classes.push("leaving");
    const under = lower ? html("span", "under", faceArt(lower[number]), lower[number]) : html("span", "under", "?");
    const label = `Card ${number}: ${FACES[face].name}${lower ? `, over a ${FACES[lower[number]].name}` : ""}`;
    const node = labelled(html("div", classes.join(" "), faceArt(face), html("small", "", `#${number}`, under)), label);
    return offer(node, (move) => isAbout(move, number, view.row), true);
  }

  // A middle card has left the row by now. It is drawn where it was, so that the combination can be seen.
  const row = [...view.row];
  /** @type {number[]} */
  const leaving = [];
  for (const { position, cards } of made) {
    if (row.includes(cards[1])) continue;
    row.splice(position + 1, 0, cards[1]);
    leaving.push(cards[1]);
  }

  /** @param {number} seat */
  function side(seat) {
    const held = view.held[seat].filter((number) => !leaving.includes(number));
    const pips = Array.from({ length: Math.min(rules.target, 15) }, (_, at) =>
      html("i", at * rules.target < view.scores[seat] * Math.min(rules.target, 15) ? "won" : ""),
    );
    return html(
      "section",
      `side seat-${seat}`,
      html(
        "div",
        "about",
        html("b", "label", `${SIDES[seat]} thief: ${names[seat]}`),
        html("span", "pips", pips),
        html("span", "prizes", PRIZES[seat].map(prize)),
      ),
      html("div", "held", held.map(card)),
    );
  }

  const scored = made.map(({ faces, points, seat }) =>
    html("b", "scored", `${faces}: +${points} for ${SIDES[seat].toLowerCase()}`),
  );
  const ban = view.ban && `may not ${view.ban.verb} ${view.ban.cards.map((number) => `#${number}`).join(" and ")}`;
  const state = [`Turn ${view.turn}`, view.phase, view.phase === "rearrange" && ban].filter(Boolean).join(" · ");
  const gaps = Array.from({ length: 6 - row.length }, () => html("div", "slot gap"));
  return html(
    "div",
    "felt",
    html("p", "banner", scored.length ? scored : state),
    html("div", "row", row.map(card), gaps),
    html("div", "scattered", view.scattered.length > 0 && [html("b", "", "Scattered"), view.scattered.map(card)]),
    html("div", "sides", side(0), side(1)),
    html("p", "either", prize(["DDD", 3]), "to whoever makes it"),
  );
}

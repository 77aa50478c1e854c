// Sticky Fingers: the five areas, and each burglar's hand.
//
// A step shows the areas as the mover found them, so that a round's last move stays on its own board.

import { cardArt, pawn } from "ladder/games/sticky_fingers/card-art.js";
import { counted, html, labelled } from "ladder/web/scripts/dom.js";
import { itemsOf } from "ladder/web/scripts/scene.js";

/** @import { Area, Event, Move, Scene } from "./types" */
/** @typedef {ReturnType<typeof cardArt>} CardArt */

const TITLES = { tools: "Tools", loot: "Loot", trades: "Trades", fences: "Fences" };
const PAWNS_PER_AREA = 5;
const MOST_EMPTY_SLOTS = 12;

/** @param {Event | null} event */
const verbOf = (event) => event?.move.split(" ")[0] ?? "";
/** @param {Event | null} event */
const argumentOf = (event) => event?.move.split(" ")[1] ?? "";
/** @param {Event | null} event */
const numbersOf = (event) => event?.move.split(/[ :]/).slice(1).map(Number) ?? [];
/** @param {Event | null} event */
const paidIn = (event) => (verbOf(event) === "burn" ? [argumentOf(event)] : (event?.paid ?? []));
/** @param {Scene} scene */
const artFor = ({ view, rules }) => cardArt(rules.cards, view["hidden.values"] ?? view.values);
/** @param {Scene["view"]} view @returns {Area[]} */
const areasOf = (view) => itemsOf(view, "areas");
/** @param {Scene} scene @param {number} seat */
const seesHand = ({ viewer }, seat) => viewer === null || viewer === seat;

/** @param {HTMLElement} node @param {string} state */
function marked(node, state, isSo = true) {
  if (isSo) node.classList.add(state);
  return node;
}

// What a seat took in the open, and has not been seen to spend.
/** @param {Event[]} events @param {number} seat */
function knownHand(events, seat) {
  /** @type {string[]} */
  const hand = [];
  for (const event of events.filter((each) => each.seat === seat)) {
    if (verbOf(event) === "take") hand.push(argumentOf(event));
    for (const tool of paidIn(event)) if (hand.includes(tool)) hand.splice(hand.indexOf(tool), 1);
  }
  return hand;
}

/** @param {Scene} scene @param {CardArt} art */
function drawAreas(scene, art) {
  const { event, rules, names, offer } = scene;
  const at = event ? scene.before : scene.view;
  const verb = verbOf(event);

  /** @param {Area} area */
  function queue({ number, pawns }) {
    const placed = verb === "pawn" && event?.area === number ? [...pawns, event.seat] : pawns;
    /** @param {number} place */
    const stateOf = (place) => {
      if (at.area === null) return place === pawns.length ? "acting" : "";
      const ahead = number - at.area || place - at.pawn;
      return ahead < 0 ? "done" : ahead === 0 ? "acting" : "";
    };
    /** @param {unknown} _ @param {number} place */
    const slot = (_, place) =>
      place < placed.length ? pawn(placed[place], stateOf(place)) : html("span", "pawn free");
    return html("div", "queue", Array.from({ length: PAWNS_PER_AREA }, slot));
  }

  /** @param {number[]} ratio */
  function trade([burn, draw]) {
    /** @param {number[] | undefined} ratio */
    const isIt = (ratio) => ratio?.[0] === burn && ratio[1] === draw;
    const isNow = verb === "trade" ? isIt(numbersOf(event)) : at.phase === "burn" && isIt(at.trades_used.at(-1));
    const node = marked(marked(art.trade([burn, draw]), "chosen", isNow), "used", !isNow && at.trades_used.some(isIt));
    return offer(node, (move) => move.burn === burn && move.draw === draw);
  }

  /** @param {Area} area */
  function display({ number, kind, tools, loot, fences }) {
    if (kind === "trades") return rules.cards.trades.map(trade);
    const isHere = at.area === number;
    const taken = isHere && verb === "take" ? tools.indexOf(argumentOf(event)) : -1;
    const pieces = [
      ...tools.map((name, place) =>
        offer(
          marked(art.tool(name), "taken", place === taken),
          (move) => isHere && move.verb === "take" && move.tool === name,
        ),
      ),
      ...loot.map((id) =>
        offer(
          marked(art.loot(id), "taken", verb === "steal" && numbersOf(event)[0] === id),
          (move) => move.verb === "steal" && move.loot === id,
        ),
      ),
      ...fences.map((id) =>
        offer(
          marked(art.fence(id), "taken", verb === "sell" && numbersOf(event)[1] === id),
          (move) => move.fence === id,
          true,
        ),
      ),
    ];
    const room = Math.min(MOST_EMPTY_SLOTS, kind === "tools" ? rules.tool_display[names.length - 2] : names.length);
    return [pieces, Array.from({ length: room - pieces.length }, () => html("span", "piece empty"))];
  }

  return areasOf(at).map((area) => {
    const heading = html("h2", "", html("span", "number", area.number), html("span", "title", TITLES[area.kind]));
    const node = html("section", `area ${area.kind}-area`, heading, queue(area), html("div", "pieces", display(area)));
    return offer(
      marked(node, "touched", (event?.area ?? at.area) === area.number),
      (move) => move.area === area.number,
    );
  });
}

/** @param {Scene} scene @param {CardArt} art @param {number} seat */
function drawBurglar(scene, art, seat) {
  const { view, event, rules, offer } = scene;
  const own = event?.seat === seat ? event : null;
  const isSeen = seesHand(scene, seat);
  const hand = isSeen ? (view["hidden.hands"]?.[seat] ?? view.hand) : knownHand(scene.events, seat);
  const gained = verbOf(own) === "take" ? [argumentOf(own)] : (isSeen && own?.drawn) || [];
  const unseen = view.hand_sizes[seat] - hand.length;

  const chips = art.tools
    .filter((name) => hand.includes(name))
    .map((name) => {
      const chip = marked(
        art.chip(name, hand.filter((each) => each === name).length),
        "arrived",
        gained.includes(name),
      );
      return offer(
        chip,
        (move) => seat === (scene.viewer ?? scene.toMove) && move.verb === "burn" && move.tool === name,
      );
    });
  const goods = view.goods[seat].map((id) =>
    offer(
      marked(art.goods(id), "arrived", verbOf(own) === "steal" && numbersOf(own)[0] === id),
      (move) => move.verb === "sell" && move.loot === id,
      true,
    ),
  );
  const progress = html("i", "");
  progress.style.width = `${Math.min(100, (100 * view.scores[seat]) / rules.target)}%`;
  const expertise = labelled(
    html("span", "expert", art.chip(view.specialities[seat])),
    `${view.specialities[seat]} expert`,
  );
  return html(
    "section",
    `burglar${scene.viewer === seat ? " own" : ""}${(event?.seat ?? scene.toMove) === seat ? " touched" : ""}`,
    html(
      "h2",
      "",
      pawn(seat),
      Object.assign(html("span", "label", scene.names[seat]), { title: scene.names[seat] }),
      expertise,
    ),
    html(
      "div",
      "points",
      html("span", "progress", progress),
      own && own.points > 0 && html("b", "gain", `+${own.points}`),
      html("small", "", `${view.scores[seat]}/${rules.target}`),
    ),
    html("div", "fan hand", chips, unseen > 0 && marked(art.back(unseen), "arrived", !isSeen && Boolean(own?.draws))),
    html("div", "fan goods", goods),
  );
}

/** @param {Scene} scene @param {CardArt} art */
function drawPiles({ view, before, event }, art) {
  // After a round's last move, the view has already dealt the next round.
  const isDealt = view.round !== before.round && event;
  const at = isDealt ? before : view;
  const tools = isDealt ? [...at.tool_discards, ...paidIn(event)] : at.tool_discards;
  const loot = at.loot_discards.length + (isDealt && event.value !== null && event.points > 0 ? 1 : 0);
  const fences = at.fence_discards.length + (isDealt && verbOf(event) === "sell" ? 1 : 0);
  const chips = art.tools
    .filter((name) => tools.includes(name))
    .map((name) =>
      marked(art.chip(name, tools.filter((each) => each === name).length), "arrived", paidIn(event).includes(name)),
    );
  return html(
    "div",
    "piles",
    html(
      "span",
      "",
      `Decks: ${counted(at.tool_deck, "tool")}, ${at.loot_deck} loot, ${counted(at.fence_deck, "fence")}`,
    ),
    html(
      "span",
      "discards",
      `Discards: ${loot} loot, ${counted(fences, "fence")}${chips.length ? "," : ""}`,
      html("span", "fan", chips),
    ),
  );
}

/** @param {Scene} scene */
export function drawBoard(scene) {
  const art = artFor(scene);
  const at = scene.event ? scene.before : scene.view;
  const stage = at.phase === "over" ? "the end" : at.area ? `resolving area ${at.area}` : "placing pawns";
  return html(
    "div",
    "town",
    html("div", "stage-line", html("b", "", `Round ${at.round}, ${stage}`), drawPiles(scene, art)),
    html("div", "areas", drawAreas(scene, art)),
    html(
      "div",
      "burglars",
      scene.names.map((_, seat) => drawBurglar(scene, art, seat)),
    ),
    art.legend(),
  );
}

// The move alone: what was given up, the mover's pawn in its area, and what it got.
/** @param {Scene} scene */
export function drawAction(scene) {
  const { event } = scene;
  if (!event) return html("div", "action");
  const art = artFor(scene);
  const verb = verbOf(event);
  const [first, second] = numbersOf(event);
  const given = verb === "sell" ? [art.goods(first)] : paidIn(event).map((name) => art.chip(name));
  const drawn = seesHand(scene, event.seat)
    ? (event.drawn ?? []).map((name) => art.chip(name))
    : [art.back(event.draws)];
  /** @type {Record<string, () => HTMLElement[]>} */
  const gains = {
    take: () => [art.chip(argumentOf(event))],
    steal: () => [art.goods(first)],
    sell: () => [art.fence(second)],
    trade: () => [art.trade([first, second])],
    burn: () => (event.draws ? drawn : []),
  };
  const got = gains[verb]?.() ?? [];
  const place = html(
    "span",
    "place",
    html("span", "number", event.area),
    TITLES[areasOf(scene.before)[event.area - 1].kind],
  );
  return html(
    "div",
    "action",
    pawn(event.seat, "mover"),
    verb === "pawn" && html("b", "", "→"),
    place,
    verb === "skip" && html("b", "", "✕"),
    given.length > 0 && html("span", "given", "−", html("span", "fan", given)),
    got.length > 0 && html("span", "got", ["sell", "trade"].includes(verb) ? "→" : "+", html("span", "fan", got)),
    event.points > 0 && html("b", "gain", `+${event.points}`),
  );
}

/** @param {Move} move @param {Scene} scene */
export function labelMove({ verb, loot, fence, notation }, { view, rules }) {
  if (loot === undefined || fence === undefined) return verb === "skip" ? "Skip" : notation;
  const points = (view.values[loot] ?? 0) + rules.cards.fences[fence].bonus; // a seat knows its own goods' worth
  return `Sell ${rules.cards.loot[loot].kind} to fence #${fence}: ${counted(points, "point")}`;
}

// A card goes by what is printed on it, since a phone has no room for its number.
/** @param {Move} move @param {Scene} scene */
export function sayMove({ verb, area, tool, loot, fence, burn, draw }, { view, rules }) {
  if (area !== undefined) return `put a pawn in area ${area} (${areasOf(view)[area - 1].kind})`;
  if (tool !== undefined) return `${verb} the ${tool}`;
  if (burn !== undefined) return `trade ${counted(burn, "tool")} for ${draw}`;
  if (loot === undefined) return `skip area ${view.area}`;
  const { kind, cost } = rules.cards.loot[loot];
  if (fence === undefined) return `steal the ${kind} that costs ${cost.join(" + ") || "nothing"}`;
  const { buys, bonus } = rules.cards.fences[fence];
  const worth = (view["hidden.values"] ?? view.values)[loot];
  const wares = buys.length > 2 ? counted(buys.length, "kind") : buys.join(" and ");
  return `sell the ${kind} worth ${worth} to the +${bonus} fence that buys ${wares}`;
}

/** @param {Scene} scene */
export function promptFor({ view }) {
  return {
    pawn: "Click an area, to put a pawn there.",
    take: "Click a tool, to take it.",
    steal: "Click loot that you can pay for.",
    trade: "Click a trade: tools to burn, and to draw.",
    burn: `Click a tool in your hand, to burn it: ${view.due} to go.`,
    sell: "Click one of your goods, or a fence.",
    over: "",
  }[view.phase];
}

/** @param {Scene} scene */
export function explainEnd({ view, rules }) {
  const isCutShort = view.phase === "over" && Math.max(...view.scores) < rules.target;
  return isCutShort ? `Nobody reached ${rules.target} within the limit of ${counted(rules.max_rounds, "round")}.` : "";
}

// Sticky Fingers: the pawns and cards, for any card set.

import { counted, html, labelled, svg } from "ladder/web/scripts/dom.js";

/** @import { Child } from "ladder/web/scripts/types" */
/** @import { Cards } from "./types" */

const ICONS = new Map(
  Object.entries({
    hammer: "M4 20l9-9M9 5l3-2 9 8-3 3z",
    pliers: "M7 21c0-5 3-8 5-11 2-2 3-4 2-7M17 21c0-5-3-8-5-11-2-2-3-4-2-7",
    keys: "M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 13l9-9M17 7l3 3M14 10l2 2",
    torch: "M7 7h10l-3 5v9h-4v-9zM12 2v2M7 3l1 1M17 3l-1 1",
    map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
    chest: "M3 11h18v9H3zM3 11c0-4 2-6 5-6h8c3 0 5 2 5 6M12 10v5",
    gold: "M2 20l2-6h6l2 6zM12 20l2-6h6l2 6zM7 13l2-6h6l2 6z",
    jewelry: "M7 4h10l4 5-9 11L3 9zM3 9h18M9 9l3 11 3-11",
    coins: "M5 7c0-4 14-4 14 0s-14 4-14 0zM5 7v10c0 4 14 4 14 0V7M5 12c0 4 14 4 14 0",
    statue: "M12 3a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM6 14c0-4 12-4 12 0l-4 3h-4zM7 21h10M10 17v4M14 17v4",
    painting: "M3 5h18v14H3zM3 16l6-6 5 5 3-2 4 3M16 9h.1",
  }),
);
const PAWN = "M12 1a5.5 5.5 0 0 0-3 10C7 14 3 18 3 25h18c0-7-4-11-6-14a5.5 5.5 0 0 0-3-10z";
const COLOURS = ["#f7a9a0", "#a5c8fa", "#f7d566", "#d5b8f5", "#a4dfb4"];

/** @param {number} seat */
export function pawn(seat, state = "") {
  const art = svg("svg", { viewBox: "0 0 24 26" }, svg("path", { d: PAWN }), svg("text", { x: 12, y: 22.5 }, seat));
  return labelled(html("span", `pawn seat-${seat} ${state}`, art), `Pawn of seat ${seat}`);
}

// For names without an icon: as few letters as tell them apart, or else a letter and a number.
/** @param {string[]} names */
function abbreviations(names) {
  /** @param {string} name @param {number} letters */
  const start = (name, letters) => [...name].slice(0, letters).join("");
  return new Map(
    names.map((name, number) => {
      /** @param {number} letters */
      const isOwn = (letters) =>
        names.every((other) => other === name || start(other, letters) !== start(name, letters));
      const letters = [2, 3].find(isOwn);
      return [name, letters ? start(name, letters) : `${start(name, 1)}·${number + 1}`];
    }),
  );
}

/** @param {Cards} cards @param {(number | null)[]} values */
export function cardArt(cards, values) {
  const tools = Object.keys(cards.tools);
  const kinds = [...new Set([...cards.loot.map(({ kind }) => kind), ...cards.fences.flatMap(({ buys }) => buys)])];
  const short = abbreviations([...new Set([...tools, ...kinds])].filter((name) => !ICONS.has(name)));

  /** @param {string} name */
  function icon(name) {
    const text = short.get(name);
    const fitted = text && text.length > 2 ? { textLength: 23, lengthAdjust: "spacingAndGlyphs" } : {};
    const drawn = text ? svg("text", { x: 12, y: 17, ...fitted }, text) : svg("path", { d: ICONS.get(name) });
    return svg("svg", { viewBox: "0 0 24 24", class: "icon" }, drawn);
  }

  /** @param {HTMLElement} node @param {string} name */
  function coloured(node, name) {
    const at = tools.indexOf(name);
    const spread = `hsl(${Math.round((360 * at) / tools.length)} 75% ${at % 2 ? 84 : 70}%)`;
    node.style.background = tools.length > COLOURS.length ? spread : COLOURS[at];
    return node;
  }

  /** @param {number} id */
  function worthOf(id) {
    const possible = cards.loot_values.find(({ ids }) => ids.includes(id))?.values ?? [];
    return values[id] ?? [...new Set([Math.min(...possible), Math.max(...possible)])].join("–");
  }

  /** @param {number} number */
  const count = (number) => number > 1 && html("b", "count", number);
  /** @param {string} name */
  const chip = (name, number = 1) =>
    labelled(coloured(html("span", "chip", icon(name), count(number)), name), number > 1 ? `${number} ${name}` : name);
  /** @param {number} number */
  const back = (number) => labelled(html("span", "chip back", "?", count(number)), counted(number, "unseen tool"));
  /** @param {string} name */
  const tool = (name) =>
    labelled(coloured(html("span", "piece tool", icon(name), html("small", "", name)), name), name);
  /** @param {number} id */
  const lootLabel = (id) => `${cards.loot[id].kind} #${id}, worth ${worthOf(id)}`;
  /** @param {number} id */
  const goods = (id) =>
    labelled(html("span", "chip good", icon(cards.loot[id].kind), html("b", "", worthOf(id))), lootLabel(id));

  /**
   * @param {string} classes
   * @param {Child} picture
   * @param {Child} title
   * @param {Child} figure
   * @param {Child} chips
   * @param {string} label
   */
  function card(classes, picture, title, figure, chips, label) {
    const top = html("span", "line", picture, html("small", "", title), html("b", "", figure));
    return labelled(html("span", `piece ${classes}`, top, html("span", "fan", chips)), label);
  }

  /** @param {number} id */
  function loot(id) {
    const { kind, cost } = cards.loot[id];
    const label = `${lootLabel(id)}, for ${cost.join(", ") || "nothing"}`;
    return card(
      "loot",
      icon(kind),
      `${kind} #${id}`,
      worthOf(id),
      cost.map((name) => chip(name)),
      label,
    );
  }

  /** @param {number} id */
  function fence(id) {
    const { buys, bonus } = cards.fences[id];
    const label = `fence #${id} buys ${buys.join(", ")}, and adds ${bonus}`;
    return card(
      "fence",
      null,
      [html("span", "noun", "fence "), `#${id}`],
      `+${bonus}`,
      buys.map((kind) => html("span", "chip", icon(kind))),
      label,
    );
  }

  /** @param {number[]} ratio */
  const trade = ([burn, draw]) =>
    labelled(html("span", "piece trade", `${burn}→${draw}`), `burn ${burn}, draw ${draw}`);
  /** @param {Child} picture @param {string} name */
  const key = (picture, name) => html("span", "", picture, name);
  const legend = () =>
    html(
      "p",
      "legend",
      tools.map((name) => key(chip(name), name)),
      kinds.map((kind) => key(html("span", "chip good", icon(kind)), kind)),
      html("span", "", "Loot shows its worth, or the range where that is unknown. ? is an unseen tool."),
    );
  return { tools, chip, back, tool, goods, loot, fence, trade, legend };
}

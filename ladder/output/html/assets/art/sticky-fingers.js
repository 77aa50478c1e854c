// Sticky Fingers: the five areas with their pawns and displays, and each burglar's hand.
"use strict";

const ICONS = new Map(Object.entries({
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
}));
const PAWN = "M12 1a5.5 5.5 0 0 0-3 10C7 14 3 18 3 25h18c0-7-4-11-6-14a5.5 5.5 0 0 0-3-10z";
const TITLES = { tools: "Tools", loot: "Loot", trades: "Trades", fences: "Fences" };

// A custom card set may have other names, which show as their first letters.
function icon(name) {
  const drawn = ICONS.has(name) ? svg("path", { d: ICONS.get(name) }) : svg("text", { x: 12, y: 17 }, name.slice(0, 2));
  return svg("svg", { viewBox: "0 0 24 24", class: "icon" }, drawn);
}

function pawn(seat, state = "") {
  const art = svg("svg", { viewBox: "0 0 24 26" }, svg("path", { d: PAWN }), svg("text", { x: 12, y: 22.5 }, seat));
  return labelled(html("span", `pawn seat-${seat} ${state}`, art), `Pawn of seat ${seat}`);
}

function drawBoard({ view, event, bots, rules, viewer }) {
  const { cards } = rules;
  const values = view["hidden.values"] ?? view.values;
  const areas = itemsOf(view, "areas");
  const toolClass = (name) => `tool-${Object.keys(cards.tools).indexOf(name) % 5}`;
  const tool = (name) => html("span", `piece tool ${toolClass(name)}`, icon(name), html("small", "", name));
  const smallTool = (name) => labelled(html("span", `chip ${toolClass(name)}`, icon(name)), name);

  function loot(id, isOnShow) {
    const { kind, cost } = cards.loot[id];
    const possible = cards.loot_values.find(({ ids }) => ids.includes(id)).values;
    const worth = values[id] ?? `${Math.min(...possible)}–${Math.max(...possible)}`;
    const text = html("span", "", html("small", "", `${kind} #${id}`), isOnShow && html("span", "chips", cost.map(smallTool)));
    return html("span", "piece loot", icon(kind), text, labelled(html("b", "", worth), `worth ${worth}`));
  }

  function fence(id) {
    const { buys, bonus } = cards.fences[id];
    const kinds = buys.map((kind) => labelled(html("span", "", icon(kind)), kind));
    return html("span", "piece fence", html("span", "", html("small", "", `fence #${id}`), html("span", "chips", kinds)), html("b", "", `+${bonus}`));
  }

  function trade([burn, draw]) {
    const isUsed = view.trades_used.some((used) => used[0] === burn && used[1] === draw);
    return labelled(html("span", `piece trade${isUsed ? " used" : ""}`, `${burn} → ${draw}`), `${burn} for ${draw}${isUsed ? ", used" : ""}`);
  }

  function area({ number, kind, pawns, tools, loot: onShow, fences }) {
    const stateOf = (place) => {
      const ahead = view.area === null ? 1 : number - view.area || place - view.pawn;
      return ahead < 0 ? "done" : ahead === 0 ? "acting" : "";
    };
    const queue = Array.from({ length: 5 }, (_, place) => (place < pawns.length ? pawn(pawns[place], stateOf(place)) : html("span", "pawn free")));
    const display = kind === "trades" ? cards.trades.map(trade) : [tools.map(tool), onShow.map((id) => loot(id, true)), fences.map(fence)];
    return html("section", `area${event?.area === number ? " touched" : ""}`,
      html("h2", "", html("span", "", number), TITLES[kind]), html("div", "queue", queue), html("div", "pieces", display));
  }

  function burglar(name, seat) {
    const known = view["hidden.hands"]?.[seat] ?? (seat === viewer ? view.hand : null);
    const backs = Array.from({ length: view.hand_sizes[seat] }, () => html("span", "chip back", "?"));
    const progress = html("i", "");
    progress.style.width = `${Math.min(100, (100 * view.scores[seat]) / rules.target)}%`;
    return html("section", "burglar",
      html("h2", "", pawn(seat), html("span", "name", name)),
      html("span", "progress", progress),
      html("small", "", `${view.scores[seat]} of ${rules.target} points · ${view.specialities[seat]} expert`),
      html("div", "chips hand", known ? known.map(smallTool) : backs),
      html("div", "pieces", view.goods[seat].map((id) => loot(id, false))));
  }

  const stage = view.phase === "over" ? "the match is over" : view.area ? `resolving area ${view.area}` : "placing pawns";
  const decks = `Decks: ${view.tool_deck} tools, ${view.loot_deck} loot, ${view.fence_deck} fences`;
  return html("div", "town",
    html("p", "", html("b", "", `Round ${view.round}, ${stage}`), html("span", "", decks)),
    html("div", "areas", areas.map(area)),
    html("div", "burglars", bots.map(burglar)));
}

// What the art is given. The fields are those of _types.py and _rules.py, and `hidden` in _state.py.

import type * as common from "ladder/web/scripts/types";

export interface Area {
  number: number;
  kind: "tools" | "loot" | "trades" | "fences";
  pawns: number[];
  tools: string[];
  loot: number[];
  fences: number[];
}

export interface View extends common.AnyView {
  round: number;
  phase: "pawn" | "take" | "steal" | "trade" | "burn" | "sell" | "over";
  area: number | null;
  pawn: number;
  due: number;
  trades_used: number[][];
  specialities: string[];
  hand: string[];
  hand_sizes: number[];
  goods: number[][];
  values: (number | null)[];
  tool_discards: string[];
  loot_discards: number[];
  fence_discards: number[];
  tool_deck: number;
  loot_deck: number;
  fence_deck: number;
  "hidden.hands"?: string[][];
  "hidden.values"?: number[];
}

export interface Event extends common.AnyEvent {
  area: number;
  paid: string[];
  points: number;
  draws: number;
  drawn: string[] | null;
  value: number | null;
}

export interface Move extends common.AnyMove {
  verb: string;
  area?: number;
  tool?: string;
  loot?: number;
  fence?: number;
  burn?: number;
  draw?: number;
}

export interface Cards {
  tools: Record<string, number>;
  trades: number[][];
  loot: { kind: string; cost: string[] }[];
  loot_values: { ids: number[]; values: number[] }[];
  fences: { buys: string[]; bonus: number }[];
}

export interface Rules {
  cards: Cards;
  tool_display: number[];
  target: number;
  max_rounds: number;
}

export type Scene = common.Scene<View, Event, Move, Rules>;

// What the art is given. The fields are those of _types.py, and `hidden` in _state.py.

import type * as common from "ladder/web/scripts/types";

export interface View extends common.AnyView {
  turn: number;
  phase: string;
  faces: string;
  row: number[];
  scattered: number[];
  held: number[][];
  ban: { verb: string; cards: number[] } | null;
  "hidden.lower"?: string;
}

export interface Event extends common.AnyEvent {
  cards: number[];
  combinations: { position: number; cards: number[]; faces: string; seat: number; points: number }[];
}

export type Move = common.AnyMove &
  (
    | { verb: "pass" }
    | { verb: "place"; card: number; end: string; flip: boolean }
    | { verb: "carry"; end: string }
    | { verb: "swap" | "flip"; position: number }
  );

export type Scene = common.Scene<View, Event, Move, { target: number; max_turns: number }>;

// The data that the pages get from Python, and what a game's art must provide.

export interface Fault {
  seat: number;
  kind: "error" | "illegal" | "timeout" | "memory" | "crash" | "load";
  /** The number of moves made before it, or null before play. */
  step: number | null;
}

export interface Match {
  bots: string[];
  rules: unknown;
  faults: Fault[];
  ranks: number[] | null;
}

export interface Blunder {
  step: number;
  seat: number;
  played: AnyMove;
  best: AnyMove;
  value: number;
  loss: number;
}

export interface Review {
  /** By seat: some steps, each with the expected score there. */
  lines: [step: number, score: number][][];
  blunders: Blunder[];
}

/** replay_frames.py describes `frames` and `values`. */
export interface StoredMatch extends Match {
  frames: [event: number, sentences: number[], changes: number[]][];
  values: unknown[];
  review?: Review;
}

export interface AnyView {
  scores: number[];
}

export interface AnyEvent {
  seat: number;
  move: string;
}

export interface AnyMove {
  notation: string;
}

/** A step of a person's match, as the server sends it. */
export interface PlayedStep {
  view: AnyView;
  event: AnyEvent;
  say: string;
}

/** What state.json answers. `legal` is empty unless the person is being asked. */
export interface PlayState extends Pick<Match, "faults" | "ranks"> {
  steps: PlayedStep[];
  legal: AnyMove[];
}

/** One step of a match. */
export interface Step<View = AnyView, Event = AnyEvent> {
  /** The position after the step's move. */
  view: View;
  before: View;
  /** That move, or null at the start and while a person is choosing. */
  event: Event | null;
  /** Every move so far. */
  events: Event[];
  toMove?: number;
  /** A seat, or null where all is revealed. */
  viewer: number | null;
}

/** All that a game's art is given to draw from. */
export interface Scene<View = AnyView, Event = AnyEvent, Move = AnyMove, Rules = unknown> extends Step<View, Event> {
  /** By seat, with stand-ins. */
  names: string[];
  rules: Rules;
  /**
   * Makes a piece clickable if `wanted` is true of a legal move. With `asks`, even one move is confirmed.
   * In a review, it marks the pieces of a blunder and of the better move.
   */
  offer(node: HTMLElement, wanted: (move: Move) => boolean, asks?: boolean): HTMLElement;
}

/** The exports of a game's art.js. */
export interface Art {
  drawBoard(scene: Scene): HTMLElement;
  drawAction?(scene: Scene): HTMLElement;
  explainEnd?(scene: Scene): string;
  labelMove?(move: AnyMove, scene: Scene): string;
  /** A move that is yet to be made, in words that follow "chose to". They name only what the board shows. */
  sayMove?(move: AnyMove, scene: Scene): string;
  /** A word or two for a review's mark, where its piece alone does not tell one move from another. */
  tagMove?(move: AnyMove): string;
  promptFor?(scene: Scene): string;
}

/** What `html` and `svg` take as a child. Lists are flattened, and null, undefined and false are left out. */
export type Child = Node | string | number | null | undefined | false | Child[];

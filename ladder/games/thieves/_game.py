"""Dealing, sampling and describing Thieves."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from ladder import games
from ladder.games import Cell, Row, shuffled
from ladder.games.contract import Colour, ImpossiblePositionError
from ladder.games.thieves._moves import CARDS, MOVES
from ladder.games.thieves._state import State
from ladder.games.thieves._types import Event, Move, Rules, View

_DECK = ("BW", "BH", "BD", "WH", "WD", "HD")
_FACES = "BWHD"
_PICTURES = {"B": "black thief", "W": "white thief", "H": "bounty hunter", "D": "diamond"}
_COLOURS: dict[str, Colour] = {"B": "black", "W": "white", "H": "red", "D": "green"}
_SIDES = ("black", "white")


@lru_cache(maxsize=4096)
def _lower_faces(upper: str, possible: tuple[str, ...]) -> list[str]:
    """Every way to give the cards lower faces so that each card of the deck turns up once."""
    partial: list[tuple[str, frozenset[frozenset[str]]]] = [("", frozenset())]
    for top, allowed in zip(upper, possible):
        partial = [
            (lower + face, used | {card})
            for lower, used in partial
            for face in _FACES
            if face != top and face in allowed and (card := frozenset((top, face))) not in used
        ]
    return [lower for lower, _ in partial]


class Game(games.Game[Move, View]):
    """Thieves, a duel of memory and logic on six double-sided cards."""

    name = "thieves"
    rules: Rules
    summary = "A memory and logic duel on six double-sided cards."
    version = 1
    seats = range(2, 3)
    result = "ranks"
    max_steps = 100_000  # more than the most turns can take
    rules_type = Rules
    view_type = View
    moves = MOVES

    def start(self, seed: int = 0) -> State:
        rng = Random(seed)
        return self._deal([card[::-1] if rng.random() < 0.5 else card for card in shuffled(_DECK, rng)])

    def restore(self, chance: Mapping[str, Any]) -> State:
        if sorted(map(sorted, chance["cards"])) != sorted(map(sorted, _DECK)):
            raise ValueError("the recorded cards are not the deck")
        return self._deal(chance["cards"])

    def _deal(self, cards: list[str]) -> State:
        both = "".join(cards)
        return State(self.rules, both[::2], both[1::2])

    def sample(self, view: View, rng: Random, faces: Mapping[int, Iterable[str]] | None = None) -> State:
        """Return a whole state that fits `view`, with the lower faces drawn at random from `rng`.

        Pass what your bot remembers as `faces`, which maps a card's number to the lower faces that it
        may still have, as in `{3: "W"}`. If no deck fits, this raises `ImpossiblePositionError`.
        """
        possible = [_FACES] * len(CARDS)
        for card, allowed in (faces or {}).items():
            if card not in CARDS:
                raise ImpossiblePositionError(f"faces: there is no card {card!r}; cards are numbered 0 to 5")
            possible[card] = "".join(allowed)
            if possible[card].strip(_FACES):
                raise ImpossiblePositionError(f"faces: {allowed!r} is not made of B, W, H and D")
        fitting = _lower_faces(view.faces, tuple(possible))
        if not fitting:
            raise ImpossiblePositionError(
                f"faces={faces!r} is impossible: no deck fits it under the faces {view.faces}"
            )
        return State(self.rules, view.faces, fitting[int(rng.random() * len(fitting))], view)

    def position(
        self,
        row: Sequence[str] = (),
        *,
        held: Sequence[str] = (),
        mover: int = 0,
        scores: tuple[int, int] = (0, 0),
        turn: int = 1,
        pass_left: bool = True,
        seed: int = 0,
    ) -> State:
        """Return a state at the start of `mover`'s turn, with the cards that you choose, for a unit test.

        `row` lists the cards from the left. Give each as its upper face, such as `"B"`, or as its upper
        and lower face, such as `"BW"`. `held` lists the cards that the mover has to put back, and the
        rest are scattered. Cards are numbered in that order, and `seed` decides the faces that you leave out.

        If the rules allow no such position, this raises `ImpossiblePositionError`.
        """
        from ladder.games.thieves._position import position  # noqa: PLC0415 (no match needs it)

        deck = self.start(seed).chance()["cards"]
        return position(self.rules, deck, row, held, mover, scores, turn, pass_left)

    def describe(self, view: View, hidden: Mapping[str, Any] | None) -> Iterable[Row]:
        def cells(cards: Iterable[int]) -> list[Cell]:
            under = [f"/{face}" for face in hidden["lower"]] if hidden else [""] * len(CARDS)
            return [Cell(f"{view.faces[n]}{under[n]} #{n}", _COLOURS[view.faces[n]]) for n in cards]

        yield Row("Turn", [Cell(f"{view.turn} of {self.rules.max_turns}, {view.phase}")])
        yield Row("Sides", [Cell("seat 0 scores BDB 2, HWH 1; seat 1 WDW 2, HBH 1; the mover DDD 3")])
        yield Row("Faces", [Cell(", ".join(f"{face} {name}" for face, name in _PICTURES.items()))])
        row = cells(view.row)
        yield Row("Row", row)
        if row and not view.scattered:
            yield Row("Positions", [Cell(f" {at}".ljust(len(cell.text) + 2)) for at, cell in enumerate(row)])
        if view.scattered:
            yield Row("Scattered", cells(view.scattered))
        for seat, held in enumerate(view.held):
            if held:
                yield Row(f"Seat {seat} holds", cells(held))
        if view.ban:
            yield Row("Banned", [Cell(f"{view.ban.verb} " + " and ".join(f"#{n}" for n in view.ban.cards))])

    def narrate(self, event: Event) -> str:
        move, cards = event.move, " and ".join(f"#{card}" for card in event.cards)
        match move.verb:
            case "pass":
                words = "passes"
            case "place":
                words = f"places {cards} on the {move.end}"
                if move.flip:
                    words += ", turned over"
            case "carry":
                words = f"carries {cards} from the {move.end} end to the other"
            case "swap":
                words = f"swaps {cards}"
            case "flip":
                words = f"turns {cards} over"
        if event.face:
            words += f": a {_PICTURES[event.face]}"
        # On the first move, the other seat has seen no board yet.
        if event.face_down and move.verb == "place":
            words += f", with a {_PICTURES[event.face_down]} below"
        for made in event.combinations:
            words += f". {made.faces} scores {made.points} for {_SIDES[made.seat]}"
        return words

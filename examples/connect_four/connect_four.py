"""Connect Four, with most of a game's optional parts. A config can name it, or it can be a plug-in."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from ladder import games

WIDTH, HEIGHT = 7, 6
EMPTY, DISCS = ".", "XO"


class Move(games.Move):
    column: int  # from 0


class View(games.View, frozen=True):
    legal: tuple[Move, ...]
    mover: int
    columns: tuple[str, ...]  # each from the bottom up; X is seat 0's disc, and O seat 1's


DROPS = tuple(Move(f"drop {column}", column=column) for column in range(WIDTH))


def bit(column: int, row: int) -> int:
    """A spare row on top keeps a line from running into the next column."""
    return 1 << column * (HEIGHT + 1) + row


def has_line(discs: int) -> bool:
    for step in (1, HEIGHT, HEIGHT + 1, HEIGHT + 2):
        pairs = discs & discs >> step
        if pairs & pairs >> 2 * step:
            return True
    return False


class State(games.State[Move, View]):
    copy = games.State.shallow_copy  # quicker, and enough since every field is immutable

    def __init__(self, view: View | None = None) -> None:
        super().__init__(2, view)
        self.seat = view.mover if view else 0
        self.columns = view.columns if view else ("",) * WIDTH
        cells = [(x, y, disc) for x, column in enumerate(self.columns) for y, disc in enumerate(column)]
        # The mover's discs, and the other seat's.
        self._discs = tuple(
            sum(bit(x, y) for x, y, disc in cells if disc == DISCS[self.seat ^ n]) for n in (0, 1)
        )
        self._offer()
        self._judge()

    def view(self, seat: int) -> View:
        legal = self.legal if seat == self.seat else ()
        return View(seat, legal, self.scores, self.events(seat), self.seat, self.columns)

    def apply(self, move: Move) -> games.Event:
        mover, at, columns = self.seat, move.column, self.columns
        own, other = self._discs
        self._discs = other, own | bit(at, len(columns[at]))
        self.columns = (*columns[:at], columns[at] + DISCS[mover], *columns[at + 1 :])
        self.seat = 1 - mover
        if len(self.columns[at]) == HEIGHT:
            self._offer()
        self._judge()
        return games.Event(mover, move)

    def _offer(self) -> None:
        self.legal = tuple(move for move in DROPS if len(self.columns[move.column]) < HEIGHT)

    def _judge(self) -> None:
        if has_line(self._discs[1]):
            self.scores, self.legal = (self.seat, 1 - self.seat), ()
        if not self.legal:
            self.ranks = games.rank(self.scores)

    def pieces(self) -> Iterable[str]:
        filled = sum(map(len, self.columns))
        return ["cell"] * (filled + WIDTH * HEIGHT - sum(discs.bit_count() for discs in self._discs))


class ConnectFour(games.Game[Move, View]):
    name = "connect-four"
    summary = "Drop discs, and line up four."
    seats = (2,)
    result = "ranks"
    view_type = View
    moves: Mapping[str, Move] = {str(move): move for move in DROPS}

    def start(self, seed: int = 0) -> State:
        return State()

    def sample(self, view: View, rng: Random) -> State:
        return State(view)

    def describe(self, view: View, hidden: Mapping[str, Any] | None) -> Iterable[games.Row]:
        cells = {"X": games.Cell("X", "red"), "O": games.Cell("O", "yellow"), EMPTY: games.Cell(" ", "white")}
        for row in reversed(range(HEIGHT)):
            yield games.Row("", [cells[column.ljust(HEIGHT, EMPTY)[row]] for column in view.columns])
        yield games.Row("Column", [games.Cell(f" {column} ") for column in range(WIDTH)])

    def observe(self, view: View) -> list[float]:
        cells = "".join(column.ljust(HEIGHT, EMPTY) for column in view.columns)
        return [cell == DISCS[view.seat ^ rival] for rival in (0, 1) for cell in cells]

    def narrate(self, event: Any) -> str:
        return f"drops a disc in column {event.move.column}"

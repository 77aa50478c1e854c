"""A person at the terminal, in a bot's place. It shows only that seat's view."""

import sys
from collections.abc import Sequence

from ladder.core.errors import RunError
from ladder.games.contract import AnyGame, View
from ladder.runtime.connection import BotConnection
from ladder.terminal.board import are_numbered, board, event_line, score_row
from ladder.terminal.layout import show, text
from ladder.terminal.review import Hints
from ladder.terminal.streams import write


class Quit(Exception):
    """The person left the match."""


class HumanPlayer(BotConnection):
    isolation = "none"

    def __init__(self, game: AnyGame, names: Sequence[str], seed: int, judge: BotConnection | None) -> None:
        super().__init__()
        self._game, self._names, self._seed = game, names, seed
        self._hints = Hints(judge)

    def start(self, seat: int, seed: int) -> None:
        show(
            text(self._game.summary or self._game.name, "bold"),
            f"You have seat {seat}. Type a move, or any number beside it; q quits.",
        )
        show(f"This is the deal of --seed {self._seed}.")
        self._hints.start(seat, seed)

    def _show(self, view: View) -> None:
        events = [text(event_line(self._game, self._names, event), "italic") for event in view.events]
        rows = [*self._game.describe(view, None), score_row(self._names, view.scores)]
        if events:
            show("", *events)
        show("", board(rows, view.legal))

    def act(self, view: View) -> int:
        self._show(view)
        self._hints.offer(view)
        choice = self._ask(view)
        self._hints.remark_on(view, view.legal[choice])
        return choice

    def _ask(self, view: View) -> int:
        numbers = [str(number) for number in range(1, len(view.legal) + 1) if are_numbered(view.legal)]
        while True:
            write(["Your move: "])
            if not (line := sys.stdin.readline()):
                if sys.stdin.isatty():
                    raise Quit
                raise RunError("the input ended before the match did; play in a terminal")
            answer = " ".join(line.split())
            if answer in numbers:
                return numbers.index(answer)
            if answer in view.legal:
                return view.legal.index(answer)
            if answer.lower() in (caseless := [move.lower() for move in view.legal]):
                return caseless.index(answer.lower())
            if answer.lower() in ("q", "quit", "exit"):
                raise Quit
            by_number = f"a number from 1 to {len(numbers)}, " if numbers else ""
            show(f"Type {by_number}a move such as `{view.legal[0]}`, or q.")

    def end(self, view: View, ranks: tuple[int, ...]) -> None:
        self._show(view)

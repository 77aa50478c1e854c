"""A judge's advice to a person at the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from ladder.core.review import BLUNDER, judged
from ladder.games.contract import View
from ladder.runtime.connection import BotConnection, BotFault
from ladder.terminal.layout import show, text, verbatim

_MOST_SHOWN = 3


class Hints:
    """Without a judge, or once it has failed, it says nothing."""

    def __init__(self, judge: BotConnection | None) -> None:
        self._judge = judge
        self._values: list[float] = []

    def start(self, seat: int, seed: int) -> None:
        if self._judge:
            with self._going_on_without():
                self._judge.start(seat, seed)

    def offer(self, view: View) -> None:
        if self._judge:
            with self._going_on_without():
                self._values = self._judge.move_values(view)
                show(text(f"Hint: {self._advice(view)}", "cyan"))

    def _advice(self, view: View) -> str:
        if len(set(self._values)) == 1:
            return f"you can expect {self._values[0]:.0%} of the score, whatever you play."
        best = sorted(range(len(view.legal)), key=lambda at: -self._values[at])[:_MOST_SHOWN]
        return "you can expect " + "; ".join(
            f"{self._values[at]:.0%} from {at + 1} ({view.legal[at]})" for at in best
        )

    def remark_on(self, view: View, played: str) -> None:
        if self._judge and (move := judged(0, view.seat, view.legal, self._values, played)).loss >= BLUNDER:
            show(text(f"That lost {move.loss:.0%} of the score; {move.best} was better.", "yellow"))

    @contextmanager
    def _going_on_without(self) -> Iterator[None]:
        """The judge's fault must not be taken for the person's."""
        try:
            yield
        except BotFault as fault:
            self._judge = None
            show(text(f"No more hints, since the judge failed: {fault.summary}", "yellow"))
            show(*map(verbatim, fault.detail.splitlines()))

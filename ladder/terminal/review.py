"""What a judge says: the result of `review`, and its hints to a person who is playing."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from ladder.core import formatting
from ladder.games.contract import View
from ladder.review.losses import BLUNDER, Review, judged
from ladder.runtime.connection import BotConnection, BotFault
from ladder.terminal.layout import show, text, verbatim
from ladder.terminal.logs import quoted

_MOST_SHOWN = 3


def print_review(review: Review, replay: list[str], bot_argument: str | None, can_break: bool) -> None:
    """`replay` is that command up to a match's id, and `bot_argument` is how it finds the bot, if known."""
    for one in review.blunders:
        lost = f"Lost {one.loss:.1%} of {one.value:.1%} at step {one.step}"
        show(verbatim(f"{lost}: {one.played}, where {one.best} was better", "bold"))
        words = [*replay, one.match, "--seat", one.seat]
        if can_break:
            words += ["--bot", bot_argument or "PATH", "--break", one.step]
        show(verbatim("  " + shlex.join(map(str, words))))
    if review.blunders:
        path = (
            ""
            if bot_argument or not can_break
            else f" For PATH, give {review.bot}'s file or folder, with any params that it had."
        )
        show(
            "",
            f"A loss is the expected score that a move gave up, where a win is 100%.{path}",
            "",
        )
    moves = f"{formatting.count(review.moves, 'move')} in {formatting.matches(review.matches)}"
    margin = "" if review.margin is None else f" (+/-{review.margin:.2%})"
    show(text(f"By {review.judge}, {review.bot} loses {review.mean_loss:.2%}{margin} a move, over {moves}."))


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
            show(*quoted(fault.detail))

"""What `review` found."""

import shlex
from pathlib import Path

from ladder.analysis.review import Review
from ladder.core import formatting
from ladder.terminal.layout import show, text, verbatim


def print_review(review: Review, where: Path, bot_argument: str | None, can_break: bool) -> None:
    """`bot_argument` is how `replay --bot` finds the bot, if that is known."""
    for one in review.blunders:
        lost = f"Lost {one.loss:.1%} of {one.value:.1%} at step {one.step}"
        show(verbatim(f"{lost}: {one.played}, where {one.best} was better", "bold"))
        words = ["ladder", "replay", where, one.match, "--seat", one.seat]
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

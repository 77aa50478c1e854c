"""Show a judge a recorded match, as each seat saw it, and note what it makes of the moves."""

from collections.abc import Callable, Sequence

from ladder.core.ids import seat_seed
from ladder.core.records import Record
from ladder.core.review import JudgedMove, judged
from ladder.games.contract import AnyGame
from ladder.play.jobs import ReviewResult
from ladder.play.replay import decisions_of
from ladder.runtime.connection import BotConnection, BotFault


def judge_match(
    game: AnyGame, record: Record, seats: Sequence[int], connect: Callable[[int], BotConnection]
) -> ReviewResult:
    """Each seat has its own judge, which knows no more than that seat did."""
    moves: list[JudgedMove] = []
    for seat in seats:
        judge, step = connect(seat), 0
        try:
            judge.start(seat, seat_seed(record.deal_id, seat))
            for step, view, played in decisions_of(game, record, seat):
                if played is not None:
                    moves.append(judged(step, seat, view.legal, judge.move_values(view), played))
        except BotFault as fault:
            detail = f"{judge.printed()}{fault.detail}"
            return ReviewResult(
                record.id, [], f"at step {step} of match {record.id}: {fault.summary}", detail
            )
        judge.printed()  # so that a failure shows only its own match's
    return ReviewResult(record.id, sorted(moves, key=lambda move: move.step))

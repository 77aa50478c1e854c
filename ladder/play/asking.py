"""Ask a bot about positions outside a match: which move it would make, or what the moves are worth."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from time import monotonic

from ladder.core.ids import seat_seed
from ladder.core.records import Record
from ladder.games.contract import AnyGame, View
from ladder.play.jobs import ValuedMove, ValuesResult
from ladder.play.replay import decisions_of
from ladder.runtime.connection import BotConnection, BotFault

NO_ANSWER = -1
SEAT = 0

_POSITIONS = 300
_MOST_IN_A_MATCH = 50
_MOST_MATCHES = 100


def choices_in_common_positions(
    game: AnyGame, connection: BotConnection, seconds: float, is_program: bool
) -> list[int]:
    """Each is a place among the legal moves. A slow bot answers only the first few.

    It sees each match from the start, so that it can remember; but play goes on at random, whatever it chose.
    """
    choices: list[int] = []
    deadline = monotonic() + seconds
    for match in range(_MOST_MATCHES):
        views = list(islice(_views(game, match), min(_MOST_IN_A_MATCH, _POSITIONS - len(choices))))
        end = len(choices) + len(views)
        with suppress(BotFault):
            connection.start(SEAT, seed=match)
            deadline += 0 if match else connection.start_up
            choices.extend(connection.act(view) for view in views if monotonic() < deadline)
        choices += [NO_ANSWER] * (end - len(choices))
        if is_program:
            connection.close()  # the protocol has no way to break a match off
        if len(choices) == _POSITIONS or monotonic() > deadline:
            break
    return choices


def _views(game: AnyGame, match: int) -> Iterator[View]:
    state, rng = game.start(match), Random(match)
    for _ in range(game.max_steps):
        if not (legal := state.legal):
            return
        if state.seat == SEAT and len(legal) > 1:
            yield state.view(SEAT)
        state.play(legal[int(rng.random() * len(legal))])


def values_in_match(
    game: AnyGame, record: Record, seats: Sequence[int], connect: Callable[[int], BotConnection]
) -> ValuesResult:
    """Show a bot a recorded match as each seat saw it, and note the values that it gives the moves.

    Each seat has its own copy of the bot, which knows no more than that seat did.
    """
    moves: list[ValuedMove] = []
    for seat in seats:
        judge, step = connect(seat), 0
        try:
            judge.start(seat, seat_seed(record.deal_id, seat))
            for step, view, played in decisions_of(game, record, seat):
                if played is not None:
                    legal = tuple(map(str, view.legal))
                    moves.append(ValuedMove(step, seat, legal, judge.move_values(view), str(played)))
        except BotFault as fault:
            detail = f"{judge.printed()}{fault.detail}"
            return ValuesResult(
                record.id, [], f"at step {step} of match {record.id}: {fault.summary}", detail
            )
        judge.printed()  # so that a failure shows only its own match's
    return ValuesResult(record.id, sorted(moves, key=lambda move: move.step))

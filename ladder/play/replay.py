"""Play a recorded match through the rules again."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ladder.core.errors import GameFault, LadderError
from ladder.core.records import Record, unpack_script
from ladder.games.contract import AnyGame, AnyState, View, cut_short


class Decision(NamedTuple):
    step: int
    view: View
    recorded: str | None  # None where the seat forfeited instead


def replay(game: AnyGame, record: Record) -> Iterator[tuple[AnyState, Any]]:
    """As `positions`, but it raises GameFault rather than show a match that never happened."""
    what = f"the game {game.name} does not play match {record.id} again as it was stored"
    try:
        for state, move in positions(game, record):
            if move is None and (tuple(state.scores) != record.scores or (state.legal and not record.faults)):
                cure = "see `ladder verify`, and test the game with `ladder games --check`"
                raise GameFault(f"{what}; {cure}")
            yield state, move
    except LadderError:
        raise
    except Exception as error:
        raise GameFault.of(error, what) from None


def positions(game: AnyGame, record: Record) -> Iterator[tuple[AnyState, Any]]:
    """The one live state before each move, with that move; and last of all with None."""
    chance, choices = unpack_script(record.script)
    state = game.restore(chance)
    for choice in choices:
        move = state.legal[choice]
        yield state, move
        state.play(move)
    if len(choices) == game.max_steps:
        cut_short(state)
    yield state, None


def decisions_of(game: AnyGame, record: Record, seat: int) -> list[Decision]:
    """Where this seat's bot was asked. After a forfeit, its moves are a stand-in's."""
    forfeit = next((fault for fault in record.faults if fault.seat == seat), None)
    if forfeit and forfeit.step is None:
        return []
    decisions = []
    for step, (state, move) in enumerate(replay(game, record)):
        if forfeit and step == forfeit.step:
            decisions.append(Decision(step, state.view(seat), recorded=None))
            break
        if move is not None and state.seat == seat and len(state.legal) > 1:
            decisions.append(Decision(step, state.view(seat), recorded=move))
    return decisions

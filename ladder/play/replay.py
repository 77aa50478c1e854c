"""Play a recorded match through the rules again."""

from collections.abc import Iterator
from typing import Any

from ladder.core.records import Record, unpack_script
from ladder.games.contract import AnyGame, AnyState


def replay(game: AnyGame, record: Record) -> Iterator[tuple[AnyState, Any]]:
    """The one live state before each move, with that move; and last of all with None."""
    chance, choices = unpack_script(record.script)
    state = game.restore(chance)
    for choice in choices:
        move = state.legal[choice]
        yield state, move
        state.play(move)
    yield state, None

"""Find out which colour each seat plays, in a game that has only labelled cells."""

from collections import Counter
from random import Random

from ladder.games.contract import AnyGame, AnyState, Cell

_MATCHES = 4
_MOST_STEPS = 60
_LONGEST_MARK = 3


def seat_marks(game: AnyGame) -> list[Cell | None]:
    """For each seat, the coloured cell that its moves add most, unless other seats' moves add it too."""
    added = [Counter[Cell]() for _ in range(game.players)]
    for seed in range(_MATCHES):
        state, rng = game.start(seed), Random(seed)
        before = _cells(game, state)
        for _ in range(_MOST_STEPS):
            if not state.legal:
                break
            seat = state.seat
            state.play(rng.choice(state.legal))
            after = _cells(game, state)
            added[seat] += after - before
            before = after
    by_all = sum(added, Counter[Cell]())
    return [
        next((cell for cell, times in own.most_common(1) if times == by_all[cell]), None) for own in added
    ]


def _cells(game: AnyGame, state: AnyState) -> Counter[Cell]:
    cells = (Cell(*cell) for _, row in game.describe(state.view(0), None) for cell in row)
    return Counter(cell for cell in cells if cell.colour and len(cell.text) <= _LONGEST_MARK)

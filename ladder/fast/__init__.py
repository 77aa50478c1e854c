"""The rules again, compiled by Numba. The readable engines define them. See docs/authors/search.md."""

from functools import lru_cache
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladder.core.errors import needs_the_learn_extra
from ladder.games.contract import AnyGame, AnyState
from ladder.games.registry import made_game

with needs_the_learn_extra("ladder.fast"):
    from ladder.fast import _loops, _pack, _random

__all__ = ["Kernel", "kernel", "playouts"]

_MAX_PLAYOUTS = 100_000_000


class Kernel:
    """One game's rules as a NumPy record, and the functions that work on its packed states.

    `legal`, `play`, `copy`, `playout`, `reseed` and `below` can be called from Python, and from `@njit` code.
    They are the same functions for every game, so a bot can name them once, at the top of its file.
    """

    legal = staticmethod(_loops.legal)
    play = staticmethod(_loops.play)
    copy = staticmethod(_loops.copy)
    playout = staticmethod(_loops.playout)
    reseed = staticmethod(_random.reseed)
    below = staticmethod(_random.below)

    def __init__(self, game: AnyGame) -> None:
        if game.name not in _pack.PACKERS:
            raise ValueError(f"{game.name} has no kernel; only {' and '.join(_pack.PACKERS)} have")
        self.game = game
        self._packer = _pack.PACKERS[game.name](game)
        self.rules: Any = self._packer.rules
        self.dtype: np.dtype[np.void] = self._packer.dtype

    def pack(self, state: AnyState, seed: int = 0) -> Any:
        """Return the state as a NumPy record of `dtype`, for the kernel's functions to work on.

        The record has its own random generator, which `seed` starts. It chooses the moves of a
        playout, and reshuffles the decks.
        """
        if _pack.rules_of(state) != (self.game.name, self.game.players, self.game.rules):
            raise ValueError("this state is of other rules than the kernel's; make a kernel of its own game")
        packed = np.zeros(1, self.dtype)[0]
        self._packer.pack(state, packed)
        _random.reseed(packed, _loops.as_seed(seed))
        return packed


def kernel(game: AnyGame) -> Kernel:
    """Return the compiled rules of a game. They are made only once, so this call is cheap."""
    game = made_game(game)
    return _kernel_of(_pack.SameRules(game.name, game.players, game.rules, game))


@lru_cache(maxsize=16)
def _kernel_of(same: _pack.SameRules) -> Kernel:
    return Kernel(same.game())


def playouts(state: AnyState, count: int, seed: int = 0) -> NDArray[np.int32]:
    """Play `count` random matches to the end from this state, which is left unchanged.

    The result has one row for each playout, and in it each seat's rank.
    """
    if not 0 <= index(count) <= _MAX_PLAYOUTS:
        raise ValueError(f"count is {count}; give 0 to {_MAX_PLAYOUTS:,}")
    compiled = _kernel_of(_pack.SameRules(*_pack.rules_of(state)))
    ranks = np.empty((count, compiled.game.players), np.int32)
    _loops.playouts(compiled.rules, compiled.pack(state, seed), np.zeros(1, compiled.dtype)[0], ranks)
    return ranks

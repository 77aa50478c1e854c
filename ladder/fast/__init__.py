"""The rules again, compiled by Numba. The readable engines define them. See docs/authors/search.md."""

from functools import lru_cache
from operator import index
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ladder.core.errors import UsageError, needs_the_learn_extra
from ladder.games.contract import AnyGame, AnyState, Rules
from ladder.games.registry import games_in_use, made_game, stored_game

with needs_the_learn_extra("ladder.fast"):
    from ladder.fast import _loops
    from ladder.games import kernel_tools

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
    reseed = staticmethod(kernel_tools.reseed)
    below = staticmethod(kernel_tools.below)

    def __init__(self, game: AnyGame) -> None:
        if game.name not in _loops.KERNELS:
            cure = "its folder must have a _kernel.py, and it must be loaded before ladder.fast is imported"
            raise UsageError(f"{game.name} has no kernel; {cure}")
        self.game = game
        self._packer = _loops.KERNELS[game.name].Packer(game)
        self.rules: Any = self._packer.rules
        self.dtype: np.dtype[np.void] = _loops.KERNELS[game.name].STATE

    def pack(self, state: AnyState, seed: int = 0) -> Any:
        """Return the state as a NumPy record of `dtype`, for the kernel's functions to work on.

        The record has its own random generator, which `seed` starts. It chooses the moves of a
        playout, and reshuffles the decks.
        """
        if _rules_of(state) != (self.game.name, self.game.players, self.game.rules):
            raise UsageError("this state is of other rules than the kernel's; make a kernel of its own game")
        packed = np.zeros(1, self.dtype)[0]
        self._packer.pack(state, packed)
        kernel_tools.reseed(packed, _loops.as_seed(seed))
        return packed


def kernel(game: AnyGame) -> Kernel:
    """Return the compiled rules of a game. They are made only once, so this call is cheap."""
    game = made_game(game)
    return _kernel_of(_SameRules(game.name, game.players, game.rules, game))


class _SameRules:
    """A key that is equal for equal rules, which hold dicts and so cannot be one themselves."""

    def __init__(self, name: str, players: int, rules: Rules, game: AnyGame | None = None) -> None:
        self._parts, self._game = (name, players, rules), game

    def __hash__(self) -> int:
        return hash(self._parts[:2])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameRules) and self._parts == other._parts

    def game(self) -> AnyGame:
        name, players, rules = self._parts
        return self._game or stored_game(name, games_in_use()[name])(players, msgspec.to_builtins(rules))


def _rules_of(state: AnyState) -> tuple[str, int, Rules]:
    """Return the name of the state's game, its number of players and its options."""
    for name, module in _loops.KERNELS.items():
        if rules := module.rules_of(state):
            return name, len(state.scores), rules
    games = " or ".join(_loops.KERNELS)
    raise UsageError(f"there is no kernel for a {type(state).__name__}; give a state of {games}")


@lru_cache(maxsize=16)
def _kernel_of(same: _SameRules) -> Kernel:
    return Kernel(same.game())


def playouts(state: AnyState, count: int, seed: int = 0) -> NDArray[np.int32]:
    """Play `count` random matches to the end from this state, which is left unchanged.

    The result has one row for each playout, and in it each seat's rank.
    """
    if not 0 <= index(count) <= _MAX_PLAYOUTS:
        raise UsageError(f"count is {count}; give 0 to {_MAX_PLAYOUTS:,}")
    compiled = _kernel_of(_SameRules(*_rules_of(state)))
    ranks = np.empty((count, compiled.game.players), np.int32)
    _loops.playouts(compiled.rules, compiled.pack(state, seed), np.zeros(1, compiled.dtype)[0], ranks)
    return ranks

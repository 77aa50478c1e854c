"""A view as a vector. Its layout is a released format: a trained bot depends on every place in it."""

import math
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ladder.core.errors import UsageError
from ladder.games.contract import AnyGame, View
from ladder.games.registry import game_module, made_game

Vector = NDArray[np.float32]


class _Memory(Protocol):
    """What one seat has seen in one match."""

    shapes: Mapping[str, tuple[int, ...]]

    def write(self, view: Any, new_events: tuple[Any, ...], parts: Mapping[str, Vector]) -> None:
        """`parts` are all zero."""


class _NoMemory:
    """For a game that gives only `observe`."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        try:
            self.shapes: Mapping[str, tuple[int, ...]] = {
                "observation": (len(game.observe(game.start().view(0))),)
            }
        except NotImplementedError:
            raise UsageError(
                f"{game.name} gives no observation; its Game must define observe(view)"
            ) from None

    def write(self, view: View, new_events: tuple[Any, ...], parts: Mapping[str, Vector]) -> None:
        parts["observation"][:] = self._game.observe(view)


class Observer:
    """Turns one seat's views into vectors of numbers, such as a neural network takes.

    Call it with each of that seat's views in turn, since it remembers what the seat has seen so far.
    Each vector has `size` numbers, and `layout` maps the name of each part to its slice.
    """

    def __init__(self, game: AnyGame) -> None:
        self._game = made_game(game)
        own = game_module(self._game.name, "_observation")
        self._memory_type = own.Memory if own else _NoMemory
        self.reset()
        self.layout: dict[str, slice] = {}
        self.size = 0
        for name, shape in self._memory.shapes.items():
            self.layout[name] = slice(self.size, self.size + math.prod(shape))
            self.size = self.layout[name].stop

    def reset(self) -> None:
        """Forget all that was seen. Call this before a new match."""
        self._memory: _Memory = self._memory_type(self._game)
        self._last: View | None = None

    def __call__(self, view: View) -> Vector:
        game, last = self._game, self._last
        if not isinstance(view, game.view_type) or len(view.scores) != game.players:
            raise UsageError(
                f"this Observer takes views of {game.name} for {game.players}; make one of the view's game"
            )
        if last and last.seat != view.seat:
            raise UsageError(
                f"this Observer has seat {last.seat}'s views; make one for each seat, or reset() it"
            )
        self._last = view
        # A view's events go back to when its seat was last asked, so some may have come already.
        repeated = len(last.events) if last and (len(last.legal) < 2 or last == view) else 0
        vector = np.zeros(self.size, np.float32)
        parts = {
            name: vector[self.layout[name]].reshape(shape) for name, shape in self._memory.shapes.items()
        }
        self._memory.write(view, view.events[repeated:], parts)
        return vector

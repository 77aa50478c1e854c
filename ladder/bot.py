"""What a bot author imports."""

from random import Random
from typing import Any, ClassVar

from ladder.games import Move

__all__ = ["Bot"]


class Bot:
    """Subclass this and define `act`. A new instance plays each match.

    The config's `params` arrive as keyword arguments of `__init__`, which need not call `super()`.
    `seat`, `rng` and `game` are usable inside it already.
    """

    games: ClassVar[tuple[str, ...] | None] = None  # None for any game

    seat: int
    rng: Random
    game: Any  # has name, players, rules and sample(view, rng), and whatever its game adds

    def act(self, view: Any) -> Move | str:
        """Return one of `view.legal`, or its notation."""
        raise NotImplementedError(f"{type(self).__name__} must define act(self, view)")

    def end(self, view: Any, ranks: tuple[int, ...]) -> None:
        """Called when the match is over, unless this bot forfeited."""

    def time_left(self) -> float:
        """The CPU seconds left for this decision."""
        return self._ladder_clock()

    def _ladder_clock(self) -> float:
        return float("inf")

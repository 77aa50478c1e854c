"""What a bot author imports."""

from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from ladder.games import Move

__all__ = ["Bot"]

if TYPE_CHECKING:
    from typing_extensions import TypeVar  # type checkers bring their own, which knows defaults

    from ladder.games.contract import AnyGame

    GameT = TypeVar("GameT", bound=AnyGame, default=Any)
else:
    from typing import TypeVar

    GameT = TypeVar("GameT")


class Bot(Generic[GameT]):
    """Subclass this and define `act`. A new instance plays each match.

    Subclass `Bot[Game]`, with the `Game` of its game's module, to give `self.game` that type.

    The config's `params` arrive as keyword arguments of `__init__`, which need not call `super()`.
    `seat`, `rng` and `game` are usable inside it already.

    A bot that also defines `move_values(view)` can judge others' moves; see docs/authors/review.md.
    """

    games: ClassVar[tuple[str, ...] | None] = None  # None for any game

    seat: int
    rng: Random
    game: GameT

    def act(self, view: Any) -> Move | str:
        """Return one of `view.legal`, or its notation."""
        raise NotImplementedError(f"{type(self).__name__} must define act(self, view)")

    def end(self, view: Any, ranks: tuple[int, ...]) -> None:
        """Called when the match is over, unless this bot forfeited."""

    def time_left(self) -> float:
        """The CPU seconds left for this decision."""
        return self._ladder_clock()

    def match_time_left(self) -> float:
        """The seconds left for all this match's decisions. Infinite unless `limits.match` is set."""
        return self._ladder_match_clock()

    def _ladder_clock(self) -> float:
        return float("inf")

    def _ladder_match_clock(self) -> float:
        return float("inf")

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
    Three attributes are set before it runs: `seat` is this bot's seat, counted from 0; `rng` is a
    `random.Random` that is seeded for this match and seat; and `game` has the rules.

    To play only some games, list their names in `games`.

    A bot that also defines `move_values(view)` can judge others' moves; see docs/authors/review.md.
    """

    games: ClassVar[tuple[str, ...] | None] = None  # None for any game

    seat: int
    rng: Random
    game: GameT

    def act(self, view: Any) -> Move | str:
        """Choose a move, and return one of `view.legal` or its notation.

        This is not called when there is only one legal move. Raising an exception, running out of
        time or returning anything else forfeits the match.
        """
        raise NotImplementedError(f"{type(self).__name__} must define act(self, view)")

    def end(self, view: Any, ranks: tuple[int, ...]) -> None:
        """Define this to see the last position, and each seat's rank, with 1 as best.

        It is called once when the match is over, unless this bot forfeited.
        """

    def time_left(self) -> float:
        """Return the seconds of CPU time that are left for this decision."""
        return self._ladder_clock()

    def match_time_left(self) -> float:
        """Return the seconds that are left for all of this bot's decisions in this match.

        This is infinite unless the config sets `limits.match`.
        """
        return self._ladder_match_clock()

    def _ladder_clock(self) -> float:
        return float("inf")

    def _ladder_match_clock(self) -> float:
        return float("inf")

"""Observations, environments and batches, for training a bot. See docs/authors/learning.md."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, overload

from ladder.core.errors import UsageError, needs_the_learn_extra
from ladder.learn._observer import Observer

if TYPE_CHECKING:
    from ladder.learn._batch import Batch
    from ladder.learn._one_learner import OneLearner, Rival
    from ladder.learn._turn_by_turn import TurnByTurn

__all__ = ["Observer", "batch", "env"]

_Rules = Mapping[str, Any] | None


@overload
def env(
    game: str, players: int = 2, rules: _Rules = None, *, render_mode: str | None = None
) -> "TurnByTurn": ...
@overload
def env(
    game: str,
    players: int = 2,
    rules: _Rules = None,
    *,
    rivals: "Rival | Sequence[Rival]",
    seat: int | None = None,
    render_mode: str | None = None,
) -> "OneLearner": ...
def env(
    game: str,
    players: int = 2,
    rules: _Rules = None,
    *,
    rivals: "Rival | Sequence[Rival] | None" = None,
    seat: int | None = None,
    render_mode: str | None = None,
) -> "TurnByTurn | OneLearner":
    """Return an environment in which to train a bot for the named game.

    Without `rivals` it is a PettingZoo AEC environment, in which you play every seat. With `rivals`,
    which are the bots for the other seats, it is a Gymnasium environment for one learner. The learner
    takes `seat`, or a random seat in each match if that is None.
    """
    from ladder._api import game as make_game

    with needs_the_learn_extra("ladder.learn.env"):
        from ladder.learn._one_learner import OneLearner
        from ladder.learn._turn_by_turn import TurnByTurn

    if render_mode not in (None, "ansi"):
        raise UsageError(f'render_mode is {render_mode!r}; give "ansi", or None')
    if rivals is not None:
        return OneLearner(make_game(game, players, rules), rivals, seat, render_mode)
    if seat is not None:
        raise UsageError("`seat` is the one learner's; name its `rivals` too")
    return TurnByTurn(make_game(game, players, rules), render_mode)


def batch(
    game: str,
    players: int = 2,
    rules: _Rules = None,
    size: int = 1024,
    seed: int = 0,
    threads: int | None = 1,
) -> "Batch":
    """Return `size` matches of the named game, which compiled code steps all at once.

    Give `threads=None` to use every core. The matches are the same with any number of threads.
    """
    from ladder._api import game as make_game

    made = make_game(game, players, rules)  # first, so that ladder.fast finds its kernel
    with needs_the_learn_extra("ladder.learn.batch"):
        from ladder.learn._batch import Batch

    return Batch(made, size, seed, threads)

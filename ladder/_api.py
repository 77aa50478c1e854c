"""The functions that `ladder` exports. Each imports what it needs, so that `ladder.game` stays light."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from ladder.bot import Bot
from ladder.config.load import load_config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.core.records import Transcript
from ladder.core.standings import Standings
from ladder.games.contract import AnyGame
from ladder.games.registry import made_game

if TYPE_CHECKING:
    from ladder.games import sticky_fingers, thieves

B = TypeVar("B", bound=Bot)


@overload
def game(
    name: Literal["thieves", "blue-lion"], players: int = 2, rules: Mapping[str, Any] | None = None
) -> "thieves.Game": ...
@overload
def game(
    name: Literal["sticky-fingers", "langfinger"], players: int = 2, rules: Mapping[str, Any] | None = None
) -> "sticky_fingers.Game": ...
@overload
def game(name: str, players: int | None = None, rules: Mapping[str, Any] | None = None) -> AnyGame: ...
def game(name: str, players: int | None = None, rules: Mapping[str, Any] | None = None) -> AnyGame:
    """Return the game with this name, for this many players, or else for the fewest that it takes.

    `name` takes all that `game` does in a config, such as a path. `rules` takes the same options as
    `rules` in a config. An unknown game or a wrong option raises `UsageError`.
    """
    return load_config({"game": name, "players": players, "rules": rules}).make_game()


def make_bot(
    bot_class: type[B],
    game: AnyGame,
    seat: int = 0,
    *,
    params: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> B:
    """Return a bot that is ready to play in this seat, so that a unit test can call its `act`.

    As in a match, it has its `seat`, `game` and `rng` before its `__init__` is called with `params`.
    `seed` starts its `rng`. It has no limits, so its `time_left()` is infinite.
    """
    from ladder.runtime.python.bot_calls import match_members, new_bot

    if not isinstance(bot_class, type):
        raise TypeError(
            f"make_bot takes the bot's class, such as `Mine` and not `Mine()`; it got {bot_class!r}"
        )
    game = made_game(game)
    if seat not in range(game.players):
        raise UsageError(f"there is no seat {seat!r}; the seats are 0 to {game.players - 1}")
    members = match_members(game, seat, seed, lambda: math.inf, lambda: math.inf)
    return new_bot(bot_class, dict(params or {}), members)


def play_match(
    game: str,
    bots: Sequence[Bot | Callable[[], Bot] | type[Bot] | str | os.PathLike[str]],
    rules: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Transcript:
    """Play one match of the named game, and return its record with every move.

    `bots` has one bot for each seat. Each may be a path, a house bot's name, a subclass of `Bot`, an instance
    of one, or a function that returns one. The deal is that of `game.start(seed)`.

    Python bots run in this process with no sandbox and no limits, so give only code that you trust.
    An exception in a bot is raised to you, and is not turned into a forfeit.
    """
    from ladder.authoring.own_bots import play_one

    return play_one(load_config({"game": game, "players": len(bots), "rules": rules}), bots, seed)


def run(config: str | os.PathLike[str] | Mapping[str, Any]) -> Standings:
    """Do what `ladder run` does, but print nothing and return the standings.

    Give the path of a config, or a dict with the same keys, whose paths are relative to the current
    folder. A wrong config raises `UsageError`, and a run that cannot finish raises `RunError`.

    On macOS and Windows, call this under `if __name__ == "__main__":`, since the workers import your script.
    """
    from ladder.tournament.load import load_tournament
    from ladder.tournament.loop import run_tournament
    from ladder.tournament.prepare import RunOptions

    return run_tournament(load_tournament(config), RunOptions(), ProgressListener())

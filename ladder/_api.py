"""The functions that `ladder` exports. Each imports what it needs, so that `ladder.game` stays light."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from ladder.bot import Bot
from ladder.config.load import load_config
from ladder.core.progress import ProgressListener
from ladder.core.standings import Standings
from ladder.core.transcript import Transcript
from ladder.games.contract import AnyGame
from ladder.games.registry import make_game

if TYPE_CHECKING:
    from ladder.games import sticky_fingers, thieves


@overload
def game(
    name: Literal["thieves", "blue-lion"], players: int = 2, rules: Mapping[str, Any] | None = None
) -> "thieves.Game": ...
@overload
def game(
    name: Literal["sticky-fingers", "langfinger"], players: int = 2, rules: Mapping[str, Any] | None = None
) -> "sticky_fingers.Game": ...
@overload
def game(name: str, players: int = 2, rules: Mapping[str, Any] | None = None) -> AnyGame: ...
def game(name: str, players: int = 2, rules: Mapping[str, Any] | None = None) -> AnyGame:
    """A game with its options fixed. Wrong ones are a ValueError."""
    settings = load_config({"game": name, "players": players, "rules": rules}).settings
    return make_game(settings.game, settings.players, settings.rules)


def play_match(
    game: str,
    bots: Sequence[Bot | Callable[[], Bot] | type[Bot] | str | os.PathLike[str]],
    rules: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Transcript:
    """Play one match in this process, with no limits. A bot's exceptions pass."""
    from ladder.authoring.play_match import play_one

    return play_one(load_config({"game": game, "players": len(bots), "rules": rules}), bots, seed)


def run(config: str | os.PathLike[str] | Mapping[str, Any]) -> Standings:
    """As `ladder run`, but silent. A wrong config is a ValueError, and a failed run a RuntimeError."""
    from ladder.tournament.load import load_tournament
    from ladder.tournament.loop import run_tournament
    from ladder.tournament.prepare import RunOptions

    return run_tournament(load_tournament(config), RunOptions(), ProgressListener())

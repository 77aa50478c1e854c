"""Find games by name: ours, and those that other packages add by entry point."""

import re
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from ladder.core.errors import UsageError, suggest
from ladder.games.contract import AnyGame, Game

BUILT_IN_GAMES = {"thieves": "ladder.games.thieves", "sticky-fingers": "ladder.games.sticky_fingers"}
_ALIASES = {"blue-lion": "thieves", "langfinger": "sticky-fingers"}


@cache
def _plug_ins() -> dict[str, str]:
    from importlib.metadata import entry_points  # noqa: PLC0415 (slow, and only plug-ins need it)

    return {point.name: point.value for point in entry_points(group="ladder.games")}


def game_names() -> list[str]:
    return [*BUILT_IN_GAMES, *sorted(_plug_ins().keys() - BUILT_IN_GAMES.keys())]


def canonical(name: str) -> str:
    """The one spelling of a game's name."""
    spelled = re.sub(r"[\s_]+", "-", name.strip().lower())
    return _ALIASES.get(spelled, spelled)


def find_game(name: str) -> type[AnyGame]:
    key = canonical(name)
    target = f"{BUILT_IN_GAMES[key]}:Game" if key in BUILT_IN_GAMES else _plug_ins().get(key)
    if target is None:
        raise UsageError(f"unknown game {name!r}; {suggest(key, game_names())}")
    try:
        found = resolve_name(target)
    except Exception as error:
        raise UsageError(f"the plug-in for {key} does not load ({error}); reinstall or remove it") from None
    if not (isinstance(found, type) and issubclass(found, Game) and found.name == key):
        raise UsageError(f"the plug-in for {key} must point at a ladder.games.Game whose name is {key!r}")
    return found


def make_game(name: str, players: int, options: Mapping[str, Any]) -> AnyGame:
    """The game of options that were checked before, such as a store's."""
    return find_game(name)(players, options)


def game_module(name: str, module: str) -> ModuleType | None:
    """Import an optional part of a game, such as its `_kernel`. Return None if the game has no such part."""
    if name not in BUILT_IN_GAMES or not find_spec(path := f"{BUILT_IN_GAMES[name]}.{module}"):
        return None
    return import_module(path)


def game_file(name: str, file: str) -> Path | None:
    """Find an optional file in a game's folder, such as its `rules.html`."""
    if name not in BUILT_IN_GAMES:
        return None
    path = Path(import_module(BUILT_IN_GAMES[name]).__path__[0], file)
    return path if path.exists() else None


def seat_range(game: type[AnyGame]) -> str:
    """In words: `2`, or `2 to 5`."""
    return str(game.seats[0]) if len(game.seats) == 1 else f"{game.seats[0]} to {game.seats[-1]}"


def made_game(game: object) -> AnyGame:
    """For a public function that takes a game, where others take its name."""
    if not isinstance(game, Game):
        raise TypeError(f"{game!r} is not a game; give `ladder.game(name)`, or a bot's `self.game`")
    return game

"""Find a game: one of ours, a plug-in, an organiser's own file, or one of another library's.

A game is trusted code. So a store's word is enough only for one that is built in or installed as a plug-in.
Any other is loaded only if a config or the command line names it.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from msgspec import Struct

from ladder.core.errors import RunError, UsageError, nearest, suggest
from ladder.games import own_game
from ladder.games.contract import AnyGame, Game, Rules, State

BUILT_IN_GAMES = {"thieves": "ladder.games.thieves", "sticky-fingers": "ladder.games.sticky_fingers"}
_ALIASES = {"blue-lion": "thieves", "langfinger": "sticky-fingers"}
_ADAPTERS = {
    "openspiel": "ladder.games.adapters.open_spiel",
    "pettingzoo": "ladder.games.adapters.petting_zoo",
}


class Origin(Struct, frozen=True):
    """All that another process needs to load the very same game."""

    source: str  # its name, or the whole path of its file or folder
    code: str = ""  # a hash of its files, or a library's release; empty for a game that is built in

    @property
    def path(self) -> Path | None:
        return Path(self.source) if Path(self.source).is_absolute() else None


_loaded: dict[Origin, type[AnyGame]] = {}
_named: dict[tuple[str, Path], None] = {}  # what may be loaded if a store needs it


@cache
def _plug_ins() -> dict[str, str]:
    from importlib.metadata import entry_points  # noqa: PLC0415 (slow, and only plug-ins need it)

    return {point.name: point.value for point in entry_points(group="ladder.games")}


def game_names() -> list[str]:
    """Of the games that are built in or installed."""
    return [*BUILT_IN_GAMES, *sorted(_plug_ins().keys() - BUILT_IN_GAMES.keys())]


def canonical(name: str) -> str:
    """The one spelling of a game's name."""
    spelled = re.sub(r"[\s_]+", "-", name.strip().lower())
    return _ALIASES.get(spelled, spelled)


def is_among(game: str, names: tuple[str, ...]) -> bool:
    """Whether a bot with these `games` plays this one. They need not give a library's parameters."""
    return game in names or canonical(game) in names or canonical(game.partition("(")[0]) in names


def find_game(text: str, folder: Path = Path()) -> type[AnyGame]:
    """The game that someone has named. A path is relative to `folder`."""
    origin, kind = _find(text.strip(), folder)
    _loaded.pop(origin, None)  # so that the latest comes last
    _loaded[origin] = kind
    return kind


def _find(text: str, folder: Path) -> tuple[Origin, type[AnyGame]]:
    library, colon, rest = text.partition(":")
    if colon and (adapter := _ADAPTERS.get(canonical(library).replace("-", ""))):
        kind, release = import_module(adapter).adapt(rest.strip())
        return Origin(kind.name, release), kind
    if (key := canonical(text)) in BUILT_IN_GAMES:
        return Origin(key), resolve_name(f"{BUILT_IN_GAMES[key]}:Game")
    path = folder / Path(text).expanduser()
    if text.lower().endswith(".py") or re.search(r"^\.|[/\\]", text):
        return _from_files(path)
    if key in _plug_ins():
        return _plug_in(key)
    if (path / own_game.MAIN_FILE).is_file():
        return _from_files(path)
    if (folder / f"{text}.py").is_file():
        raise UsageError(f"unknown game {text!r}; if you mean the file, write ./{text}.py")
    hint = suggest(key, game_names())
    if not nearest(key, game_names()):
        hint += ", or put openspiel: or pettingzoo: before the name of a game of theirs"
    raise UsageError(f"unknown game {text!r}; {hint}")


def _from_files(given: Path) -> tuple[Origin, type[AnyGame]]:
    path = given.resolve()
    if not (path / own_game.MAIN_FILE if path.is_dir() else path).is_file():
        lacking = given / own_game.MAIN_FILE if path.is_dir() else given
        raise UsageError(f"there is no {lacking}; in a config, a game's path starts from the config's folder")
    origin = Origin(str(path), own_game.code_hash(path))
    if not (kind := _loaded.get(origin)):
        kind = own_game.load_game(path, origin.code)
        kind.name = canonical(str(kind.name))
        if kind.name in BUILT_IN_GAMES or not re.fullmatch(r"[^\W_][\w.-]{0,99}", kind.name):
            cure = "give its Game a `name` of its own, made of letters, digits and hyphens"
            raise UsageError(f"{given}: a game cannot be called {kind.name!r}; {cure}")
        _check(kind, str(given))
    return origin, kind


@cache
def _plug_in(key: str) -> tuple[Origin, type[AnyGame]]:
    try:
        found = resolve_name(_plug_ins()[key])
    except Exception as error:
        raise UsageError(f"the plug-in for {key} does not load ({error}); reinstall or remove it") from None
    if not (isinstance(found, type) and issubclass(found, Game) and getattr(found, "name", None) == key):
        raise UsageError(f"the plug-in for {key} must point at a ladder.games.Game whose name is {key!r}")
    _check(found, f"the plug-in for {key}")
    return Origin(key, own_game.code_hash(_place_of(found))), found


def _place_of(kind: type[AnyGame]) -> Path:
    """The package that holds a game's class, or else its file."""
    module = sys.modules[kind.__module__]
    file = Path(module.__file__ or "")
    return file.parent if module.__package__ else file


def _check(kind: type[AnyGame], what: str) -> None:
    if problems := [f"{what}: {problem}" for problem in _problems(kind)]:
        raise UsageError(*problems)


def _problems(kind: type[AnyGame]) -> Iterator[str]:
    if kind.__abstractmethods__:
        yield "its Game must define start(self, seed), which returns the first State"
    seats = getattr(kind, "seats", None)
    if not (isinstance(seats, range | list | tuple) and seats and all(n in range(1, 51) for n in seats)):
        yield "its Game must list the numbers of players that it takes, from 1 to 50, as in `seats = [2]`"
    elif 1 in seats and getattr(kind, "result", None) == "ranks":
        yield 'one player has nobody to be ranked against; write `result = "payoffs"`'
    if getattr(kind, "result", None) not in ("ranks", "payoffs"):
        yield 'its Game must say `result = "ranks"` if only the order counts, or else `result = "payoffs"`'
    if not (isinstance(kind.rules_type, type) and issubclass(kind.rules_type, Rules)):
        yield "its `rules_type` must be a subclass of ladder.games.Rules"
    else:
        known = (*kind.rules_type.__struct_fields__, "always_hashed")
        for name, value in vars(kind.rules_type).items():
            if (
                name not in known
                and not name.startswith("_")
                and isinstance(value, int | float | str | tuple)
            ):
                yield f"the option {name} needs a type, as in `{name}: {type(value).__name__} = {value!r}`"
    for value in vars(sys.modules[kind.__module__]).values():
        is_its_own = isinstance(value, type) and value.__module__.startswith(
            kind.__module__.partition(".")[0]
        )
        if is_its_own and issubclass(value, State) and "apply" in value.__abstractmethods__:
            yield f"{value.__name__} must define apply(self, move); if it has _apply, see the changelog"


def origin_of(game: AnyGame | type[AnyGame]) -> Origin:
    kind = game if isinstance(game, type) else type(game)
    return next((origin for origin, one in list(_loaded.items()) if one is kind), Origin(kind.name))


def game_from(origin: Origin) -> type[AnyGame]:
    """The game that this command began with, in any of its processes."""
    if kind := _loaded.get(origin):
        return kind
    kind = find_game(origin.source)
    if origin_of(kind).code != origin.code:
        why = f"the game {origin.source} has changed since this command began, or differs on this machine"
        raise RunError(f"{why}; run the command again")
    return kind


def allow_game(text: str, folder: Path = Path()) -> None:
    """Note a game that someone has named, and load it only if a store's matches need it."""
    _named[text, folder.absolute()] = None


def stored_game(name: str, code: str) -> type[AnyGame]:
    """The game that a store names: the version with that `code`, if it is to be had."""
    if name in BUILT_IN_GAMES:
        return find_game(name)
    if not any(origin.code == code for origin in _called(name)):
        for named in list(_named):
            find_game(*named)
            _named.pop(named, None)
    versions = _called(name)
    for origin, kind in versions.items():
        if origin.code == code:
            return kind
    if versions:
        return list(versions.values())[-1]
    if name in _plug_ins():
        return find_game(name)
    option = f"--game '{name}'" if ":" in name else "--game with its path, or install its plug-in"
    why = f"these matches are of the game {name}, and no game is loaded unless you name it"
    raise UsageError(f"{why}; give the ladder's config, or else add {option}")


def game_option(name: str) -> list[str]:
    """What a command must add to an output folder, to replay its matches of this game."""
    if name in game_names():
        return []
    loaded = [origin.source for origin in _called(name)]
    return ["--game", loaded[-1] if loaded else name if ":" in name else "GAME_FILE"]


def _called(name: str) -> dict[Origin, type[AnyGame]]:
    return {origin: kind for origin, kind in list(_loaded.items()) if kind.name == name}


def make_game(name: str, players: int, options: Mapping[str, Any]) -> AnyGame:
    """The game of options that were checked before."""
    return find_game(name)(players, options)


def games_in_use() -> dict[str, str]:
    """By name, the code of each game that is built in or has been loaded."""
    return dict.fromkeys(BUILT_IN_GAMES, "") | {kind.name: one.code for one, kind in list(_loaded.items())}


def _package(name: str) -> str | None:
    """That of a game which has a folder of its own."""
    if name in BUILT_IN_GAMES:
        return BUILT_IN_GAMES[name]
    for origin, kind in reversed(_called(name).items()):
        package = sys.modules[kind.__module__].__package__
        return package.partition(".")[0] if package and origin.path else package or None
    return None


def game_module(name: str, module: str) -> ModuleType | None:
    """Import an optional part of a game, such as its `_kernel`. Return None if the game has no such part."""
    package = _package(name)
    return import_module(f"{package}.{module}") if package and find_spec(f"{package}.{module}") else None


def game_file(name: str, file: str) -> Path | None:
    """Find an optional file in a game's folder, such as its `rules.html`."""
    if not (package := _package(name)):
        return None
    path = Path(import_module(package).__path__[0], file)
    return path if path.exists() else None


def seat_range(game: type[AnyGame]) -> str:
    """In words: `2`, `2 to 5`, or `2 or 4`."""
    first, *others = seats = sorted(game.seats)
    if others and seats == list(range(first, seats[-1] + 1)):
        return f"{first} to {seats[-1]}"
    return " or ".join(map(str, seats))


def made_game(game: object) -> AnyGame:
    """For a public function that takes a game, where others take its name."""
    if not isinstance(game, Game):
        raise TypeError(f"{game!r} is not a game; give `ladder.game(name)`, or a bot's `self.game`")
    return game

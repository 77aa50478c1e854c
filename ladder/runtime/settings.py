"""What it takes to run a bot: its own snapshot, and the settings that all bots of a run share."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ladder.core.hashing import digest
from ladder.core.limits import Isolation, Limits
from ladder.games.contract import AnyGame
from ladder.games.registry import Origin, game_from


class Build(Struct, frozen=True):
    script: str  # for a shell
    kept_in: str  # a folder that is named after the sources
    cache: str = ""  # the user's cache of builds, if this one belongs there


class BotSnapshot(Struct, frozen=True):
    """One version of a bot, copied to where later edits cannot reach it."""

    name: str
    version: str
    root: str
    main: str = ""  # the file in `root` that defines the bot
    is_folder: bool = False
    params: str = "{}"  # JSON, which unlike MessagePack holds any whole number
    limits: Limits | None = None  # its own, in place of the run's
    is_kept_warm: bool = True  # False for one that plays a few matches in a row, and then never again
    # From its ladder-bot.yaml
    build: Build | None = None
    run: tuple[str, ...] = ()
    class_name: str | None = None
    games: tuple[str, ...] | None = None

    # From its imports
    libraries: tuple[str, ...] = ()  # of those in python/libraries.py
    may_use_global_random: bool = True

    @property
    def is_python(self) -> bool:
        return not self.run


def named_copy(snapshot: BotSnapshot, name: str) -> BotSnapshot:
    """The same bot as another version, so that it may sit at a table with itself."""
    return replace(snapshot, name=name, version=digest(name, snapshot.version))


class RuntimeSettings(Struct, frozen=True):
    """All that bot processes have in common. None of it is secret."""

    always_hashed = ("game", "players", "rules", "limits", "isolation")

    game: str
    players: int
    rules: dict[str, Any]
    limits: Limits
    isolation: Isolation
    toolchains: tuple[str, ...] = ()  # folders that the organiser adds to the known ones
    origin: Origin | None = None  # unless the game is built in

    @property
    def enforced_limits(self) -> Limits | None:
        return None if self.isolation == "none" else self.limits

    def make_game(self) -> AnyGame:
        return self.game_type()(self.players, self.rules)

    def game_type(self) -> type[AnyGame]:
        return game_from(self.origin or Origin(self.game))

"""One version of a bot, ready to be run."""

from msgspec import Struct
from msgspec.structs import replace

from ladder.core.hashing import digest


class Command(Struct, frozen=True):
    words: tuple[str, ...]
    folder: str  # the config's
    mirror: str  # that folder's place in the copy, relative to its root
    stamps: dict[str, tuple[int, int]] | None  # of the original files; None where they are out of reach


class BotSnapshot(Struct, frozen=True):
    """One version of a bot, copied to where later edits cannot reach it."""

    name: str
    version: str
    root: str
    main: str = ""  # the Python file in `root` that defines the bot
    is_folder: bool = False
    params: str = "{}"  # JSON, which unlike MessagePack holds any whole number
    command: Command | None = None


def named_copy(snapshot: BotSnapshot, name: str) -> BotSnapshot:
    """The same bot as another version, so that it may sit at a table with itself."""
    return replace(snapshot, name=name, version=digest(name, snapshot.version))

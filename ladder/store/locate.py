"""Find the output folder that a WHERE argument means."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ladder.config.load import locate_output
from ladder.core.errors import UsageError
from ladder.games.registry import game_option
from ladder.store.folder import OutputFolder
from ladder.store.store import Store, open_store


def is_config(where: Path) -> bool:
    return where.suffix.lower() in (".yaml", ".yml", ".json") and where.is_file()


def locate(where: Path) -> OutputFolder:
    if not where.exists():
        raise UsageError(f"there is no {where}; name an output folder, its ladder.db, or a config")
    if where.is_dir():
        output = OutputFolder(where)
    elif is_config(where):
        folder, is_named = locate_output(where)
        output = OutputFolder(folder)
        if not is_named:
            output.check_config(where)
    else:
        output = OutputFolder(where.parent, where)
    if not output.store.exists():
        cure = "play a tournament with `ladder run` first, or go to the folder that it was run from"
        raise UsageError(f"there is no {output.store}; {cure}")
    return output


def replay_command(where: Path, game: str) -> list[str]:
    """The words of `ladder replay` that come before the id of a match that is stored there."""
    return ["ladder", "replay", str(where), *([] if is_config(where) else game_option(game))]


@contextmanager
def read_store(where: Path) -> Iterator[Store]:
    with open_store(locate(where).store) as store:
        yield store

"""Copy a bot to where a config's glob finds it."""

import glob
import os
import shutil
import tempfile
from pathlib import Path

from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.entrants.find import Entry, find_entries, globs_of, read_entry
from ladder.runtime.bot_files import write_files


def destination(entry: Entry, config: Config, may_replace: bool) -> tuple[Path, list[Path]]:
    """Where the bot goes, and the bots of its name that it replaces."""
    assert entry.path
    if entry.params:
        raise UsageError("a glob enters a bot without params; make them the defaults of its __init__")
    file_name = _entered_name(entry)
    if file_name == "bot.py":
        raise UsageError(f"{entry.path} would enter as `bot`; submit its folder, or rename the file")
    target = _folder_for(file_name, config) / file_name
    taken = {target} if os.path.lexists(target) else set()
    for bot in find_entries(config).entries:
        # Without regard to case, since the folder may be cloned to a system that has none.
        if bot.name.lower() != entry.name.lower():
            continue
        if not (bot.globbed and bot.path):
            raise UsageError(f"{bot.where}: already enters a bot named {bot.name}; rename yours")
        taken.add(Path(os.path.normpath(bot.path)))
    if taken and not may_replace:
        raise RunError(f"{min(taken)} is already there; add --replace, or rename your bot")
    return target, sorted(taken)


def _entered_name(entry: Entry) -> str:
    assert entry.path
    if not entry.unpacked:
        return os.path.basename(os.path.abspath(entry.path))
    return entry.name if entry.unpacked.is_folder else f"{entry.name}.py"


def _folder_for(file_name: str, config: Config) -> Path:
    """That of the first glob that would find such a file."""
    patterns = globs_of(config)
    is_visible = not file_name.startswith((".", "__"))
    for pattern in patterns:
        folder = Path(*(part for part in pattern.parent.parts if part != "**"))
        name_matches = Path(file_name).match(pattern.name.replace("**", "*"))
        if is_visible and name_matches and not glob.has_magic(str(folder)):
            return Path(os.path.normpath(config.folder / folder))
    cure = "rename the bot" if patterns else "add one under `bots`, such as ../bots/*"
    raise UsageError(f"{config.source}: no glob would find {file_name}; {cure}")


def copy_bot(entry: Entry, target: Path, replaced: list[Path]) -> None:
    """The copy is whole before anything old is removed."""
    files, is_folder, _ = read_entry(entry)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as staging:
        new = Path(staging, "new")
        write_files(new, files)
        for number, old in enumerate(replaced):
            shutil.move(old, Path(staging, str(number)))
        (new if is_folder else new / next(iter(files))).rename(target)

"""Choose where a config's glob will find a bot, and put it there. A kill leaves the old bot or the new."""

import glob
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.entrants.find import Entry, find_entries, globs_of
from ladder.runtime import machine
from ladder.runtime.bot_files import write_files
from ladder.submissions.unpack import Unpacked

# No glob sees these.
_DRAFT, _EARLIER = ".ladder-draft-", ".ladder-earlier-"


def destination(entry: Entry, config: Config, may_replace: bool) -> tuple[Path, list[Path]]:
    """Where the bot goes, and the bots of its name that it replaces."""
    if entry.params:
        raise UsageError("a glob enters a bot without params; make them the defaults of its __init__")
    file_name = _entered_name(entry)
    if file_name == "bot.py":
        raise UsageError(f"{entry.path} would enter as `bot`; submit its folder, or rename the file")
    target = place_for(file_name, config)
    taken = {target} if os.path.lexists(target) else set()
    for bot in find_entries(config).entries:
        # Without regard to case, since the folder may be cloned to a system that has none.
        if bot.name.lower() != entry.name.lower():
            continue
        if not bot.globbed:
            raise UsageError(f"{bot.where}: already enters a bot named {bot.name}; rename yours")
        taken.add(Path(os.path.normpath(bot.path)))
    if taken and not may_replace:
        raise RunError(f"{min(taken)} is already there; add --replace, or rename your bot")
    return target, sorted(taken)


def _entered_name(entry: Entry) -> str:
    if not entry.unpacked:
        return os.path.basename(os.path.abspath(entry.path))
    return entry.name if entry.unpacked.is_folder else f"{entry.name}.py"


def place_for(file_name: str, config: Config) -> Path:
    """In the folder of the first glob that would find such a file."""
    patterns = globs_of(config)
    is_visible = not file_name.startswith((".", "__"))
    for pattern in patterns:
        folder = Path(*(part for part in pattern.parent.parts if part != "**"))
        name_matches = Path(file_name).match(pattern.name.replace("**", "*"))
        if is_visible and name_matches and not glob.has_magic(str(folder)):
            return Path(os.path.normpath(config.folder / folder), file_name)
    cure = "rename the bot, or end a glob in /*" if patterns else "add one under `bots`, such as ../bots/*"
    raise UsageError(f"{config.source}: no glob would find {file_name}; {cure}")


def put_in_place(bot: Unpacked, target: Path, replaced: Iterable[Path]) -> None:
    """`replaced` are the bots of its name, at `target` or elsewhere."""
    draft = target.with_name(_DRAFT + target.name)
    _remove(draft)
    try:
        write_files(draft, bot.files)
        new = draft if bot.is_folder else draft / next(iter(bot.files))
        if not os.path.lexists(target) or not (bot.is_folder or target.is_dir()):
            os.replace(new, target)
        elif not machine.swap_paths(new, target):
            _swap_in_two_steps(new, target)
    finally:
        _remove(draft)
    for old in replaced:
        if os.path.lexists(old) and not os.path.samestat(old.lstat(), target.lstat()):
            _discard(old)


def tidy_after_a_kill(folder: Path) -> None:
    for draft in folder.glob(f"{_DRAFT}*"):
        _remove(draft)
    for earlier in folder.glob(f"{_EARLIER}*"):
        target = earlier.with_name(earlier.name.removeprefix(_EARLIER))
        if os.path.lexists(target):
            _discard(earlier)
        else:
            earlier.rename(target)


def _swap_in_two_steps(new: Path, target: Path) -> None:
    earlier = target.with_name(_EARLIER + target.name)
    _remove(earlier)
    try:
        target.rename(earlier)
        new.rename(target)
    finally:
        tidy_after_a_kill(target.parent)


def _discard(path: Path) -> None:
    """Out of sight first, so that half a bot is never left."""
    hidden = path.with_name(f"{_DRAFT}old")
    _remove(hidden)
    _remove(path.rename(hidden))


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)

"""Choose where a config's glob will find a bot, and put it there. A kill leaves the old bot or the new."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.entrants.find import glob_folder, globs_of
from ladder.runtime import machine
from ladder.runtime.bot_files import write_files
from ladder.submissions.unpack import Unpacked

# No glob sees these.
_DRAFT, _EARLIER = ".ladder-draft-", ".ladder-earlier-"


def entries_folder(config: Config) -> Path | None:
    """That of the first glob that would find any Python file; or else that of the first glob."""
    patterns = sorted(globs_of(config), key=lambda pattern: not _matches("a.py", pattern))
    return next(filter(None, (glob_folder(pattern, config) for pattern in patterns)), None)


def place_for(file_name: str, config: Config) -> Path:
    """Raises UsageError if the config would not find it there."""
    folder, patterns = entries_folder(config), globs_of(config)
    is_found = any(_matches(file_name, one) and glob_folder(one, config) == folder for one in patterns)
    if folder and is_found and not file_name.startswith((".", "__")):
        return folder / file_name
    cure = "rename the bot, or end a glob in /*" if patterns else "add one under `bots`, such as ../entries/*"
    raise UsageError(f"{config.source}: no glob would find {file_name}; {cure}")


def _matches(file_name: str, pattern: Path) -> bool:
    return Path(file_name).match(pattern.name.replace("**", "*"))


def put_in_place(bot: Unpacked, target: Path, replaced: Sequence[Path]) -> None:
    """`replaced` are the entries of its name, at `target` or beside it.

    A file and a folder have different names, so the new entry takes the old one's name first. Then there is
    never a moment with both, or with neither.
    """
    draft = target.with_name(_DRAFT + target.name)
    first = target if target in replaced else next(iter(replaced), target)
    if first != target and not bot.is_folder:  # a file without its .py would be no bot
        first, replaced = first.rename(target), [one for one in replaced if one != first]
    _remove(draft)
    try:
        write_files(draft, bot.files)
        new = draft if bot.is_folder else draft / next(iter(bot.files))
        if not os.path.lexists(first) or not (bot.is_folder or first.is_dir()):
            os.replace(new, first)
        elif not machine.swap_paths(new, first):
            _swap_in_two_steps(new, first)
        if first != target:
            first.rename(target)
    finally:
        _remove(draft)
    for old in replaced:
        if os.path.lexists(old) and not os.path.samestat(old.lstat(), target.lstat()):
            discard(old)


def tidy_after_a_kill(folder: Path) -> None:
    for draft in folder.glob(f"{_DRAFT}*"):
        _remove(draft)
    for earlier in folder.glob(f"{_EARLIER}*"):
        target = earlier.with_name(earlier.name.removeprefix(_EARLIER))
        if os.path.lexists(target):
            discard(earlier)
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


def discard(path: Path) -> None:
    """Out of sight first, so that half a bot is never left."""
    hidden = path.with_name(f"{_DRAFT}old")
    _remove(hidden)
    _remove(path.rename(hidden))


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)

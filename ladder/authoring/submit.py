"""Copy a bot to where a config's glob finds it."""

import os
from pathlib import Path

from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.entrants.find import Entry, find_entries
from ladder.entrants.place import place_for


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

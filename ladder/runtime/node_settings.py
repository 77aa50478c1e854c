"""Keep Node.js from running a bot by the settings of a package.json that is not the bot's own."""

import os
from contextlib import suppress
from pathlib import Path

from ladder.core.whole_file import replacing_file

_NODE_SETTINGS, _NO_SETTINGS = "package.json", b"{}\n"


def hide_outer_settings(folder: Path) -> None:
    """For a folder that holds bots, since Node.js reads a script by the nearest package.json above it."""
    if not _is_blank(file := folder / _NODE_SETTINGS):  # a running bot could not read a new one
        with replacing_file(file, mode=0o600) as draft:
            draft.write_bytes(_NO_SETTINGS)


def blank_settings_above(root: str) -> list[str]:
    """What `hide_outer_settings` wrote for this bot. Node.js 26 stops if it may not read that."""
    files = (folder / _NODE_SETTINGS for folder in Path(root).resolve().parents)
    nearest = next(filter(os.path.exists, files), None)
    return [str(nearest)] if nearest and _is_blank(nearest) else []


def _is_blank(file: Path) -> bool:
    with suppress(OSError):
        return file.stat().st_size == len(_NO_SETTINGS) and file.read_bytes() == _NO_SETTINGS
    return False

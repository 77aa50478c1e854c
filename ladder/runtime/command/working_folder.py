"""Where a command bot is run: among its own files, or in their copy."""

import os
from pathlib import Path

from ladder.runtime.bot_snapshot import BotSnapshot


def file_stamp(file: str | Path) -> tuple[int, int]:
    try:
        status = os.stat(file)
    except OSError:
        return 0, -1
    return status.st_mtime_ns, status.st_size


def command_line(snapshot: BotSnapshot) -> tuple[list[str], str]:
    """What to run, and where: in the config's folder while its files are untouched, else in their copy."""
    command = snapshot.command
    assert command
    if command.stamps is not None and all(file_stamp(file) == old for file, old in command.stamps.items()):
        return list(command.words), command.folder
    mirror = os.path.normpath(os.path.join(snapshot.root, command.mirror))
    os.makedirs(mirror, exist_ok=True)

    def moved(word: str) -> str:
        if not os.path.isabs(word):
            return word
        copy = os.path.normpath(os.path.join(mirror, os.path.relpath(word, command.folder)))
        return copy if copy.startswith(snapshot.root) and os.path.isfile(copy) else word

    return [moved(word) for word in command.words], mirror

"""A bot that is run where it lies, unadmitted and unconfined: only ever for one's own code."""

import json
import os

from ladder.entrants.find import Entry
from ladder.runtime.bot_snapshot import BotSnapshot


def in_place(entry: Entry) -> BotSnapshot:
    """A Python bot, without a version."""
    assert entry.path
    is_folder = entry.path.is_dir()
    return BotSnapshot(
        name=entry.name,
        version="",
        root=os.path.abspath(entry.path if is_folder else entry.path.parent),
        main="bot.py" if is_folder else entry.path.name,
        is_folder=is_folder,
        params=json.dumps(entry.params),
    )

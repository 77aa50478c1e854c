"""A bot that is run where it lies, unadmitted and unconfined: only ever for one's own code."""

import json
import os
from pathlib import Path

from msgspec.structs import replace

from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE
from ladder.core.errors import UsageError
from ladder.entrants.describe import with_description, with_imports
from ladder.entrants.find import Entry
from ladder.runtime.bot_files import BotFile, UnusableFiles, walk_files
from ladder.runtime.bot_snapshot import BotSnapshot


def in_place(entry: Entry) -> BotSnapshot | None:
    """Without a version. None if it must be unpacked, built or started, all of which takes admission."""
    if entry.unpacked:
        return None
    path = Path(os.path.abspath(entry.path))
    is_folder = path.is_dir()
    root = path if is_folder else path.parent
    snapshot = BotSnapshot(
        name=entry.name,
        version="",
        root=str(root),
        main=DEFAULT_MAIN if is_folder else path.name,
        is_folder=is_folder,
        params=json.dumps(entry.params),
    )
    try:
        # Only its sources, since no limit holds for its data here.
        sources = {
            file.relative_to(root).as_posix(): BotFile(file.read_bytes(), is_executable=False)
            for file in walk_files(path, follow_links=True)
            if (file.suffix.lower() == ".py" or file.name == DESCRIPTION_FILE) and file.is_file()
        }
        if is_folder:
            snapshot = with_description(snapshot, sources)
    except UnusableFiles as unusable:
        raise UsageError(f"{entry.path}: {unusable}") from None
    if snapshot.build or snapshot.run:
        return None
    return replace(with_imports(snapshot, sources), may_use_global_random=True)

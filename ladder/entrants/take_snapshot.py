"""Read a bot's files once: to give it a version, and a copy that later edits cannot reach."""

import json

from msgspec.structs import replace

from ladder.config.bot_description import DEFAULT_MAIN
from ladder.config.model import Config
from ladder.entrants.describe import with_description, with_imports
from ladder.entrants.find import Entry, read_entry
from ladder.entrants.versions import as_hashed, content_hash, version_of
from ladder.entrants.work_folders import WorkFolders
from ladder.runtime.bot_files import (
    BotFile,
    UnusableFiles,
    looks_runnable,
    write_files,
)
from ladder.runtime.bot_snapshot import BotSnapshot


def take_snapshot(entry: Entry, config: Config, work: WorkFolders) -> BotSnapshot:
    """Copy the bot into `work`. Raises UnusableFiles."""
    if entry.refusal:
        raise UnusableFiles(entry.refusal)
    handed_in, is_folder, _ = read_entry(entry)
    content, files = content_hash(handed_in), as_hashed(handed_in)
    main = DEFAULT_MAIN if is_folder else next(iter(files))
    snapshot = BotSnapshot(
        entry.name, "", root="", main=main, is_folder=is_folder, params=json.dumps(entry.params)
    )
    if snapshot.is_folder:
        snapshot = with_description(snapshot, files, builds=str(work.builds.absolute() / content))
    if snapshot.is_python:
        snapshot = with_imports(snapshot, files)
    if snapshot.is_folder:
        files = {
            name: BotFile(file.content, looks_runnable(name, file.content)) for name, file in files.items()
        }
    root = work.copies.absolute() / content
    write_files(root, files)
    limits = replace(config.settings.limits, **entry.limits) if entry.limits else None
    return replace(snapshot, root=str(root), version=version_of(entry, content, config), limits=limits)

"""Read a bot's files once: to give it a version, and a copy that later edits cannot reach."""

import json
import os
from pathlib import Path

from msgspec.structs import replace

from ladder.config.bot_description import DEFAULT_MAIN
from ladder.config.model import Config
from ladder.entrants.describe import with_description, with_imports
from ladder.entrants.find import Entry, read_entry
from ladder.entrants.versions import as_hashed, content_hash, version_of
from ladder.entrants.work_folders import WorkFolders
from ladder.runtime.bot_files import (
    BotFile,
    Files,
    UnusableFiles,
    looks_runnable,
    read_files,
    walk_files,
    write_files,
)
from ladder.runtime.bot_snapshot import BotSnapshot, Command
from ladder.runtime.command.working_folder import file_stamp


def take_snapshot(entry: Entry, config: Config, work: WorkFolders) -> BotSnapshot:
    """Copy the bot into `work`. Raises UnusableFiles."""
    if entry.refusal:
        raise UnusableFiles(entry.refusal)
    snapshot, files = _read_bot(entry) if entry.path else _read_command(entry, os.path.abspath(config.folder))
    content = content_hash(files)
    if not snapshot.command:  # which is the organiser's own, and runs as it is
        files = as_hashed(files)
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


def _read_bot(entry: Entry) -> tuple[BotSnapshot, Files]:
    files, is_folder, _ = read_entry(entry)
    main = DEFAULT_MAIN if is_folder else next(iter(files))
    return BotSnapshot(
        entry.name, "", root="", main=main, is_folder=is_folder, params=json.dumps(entry.params)
    ), files


def _read_command(entry: Entry, config_folder: str) -> tuple[BotSnapshot, Files]:
    """The organiser chose its files, and may well mean an environment among them."""
    paths = [Path(os.path.abspath(file)) for file in entry.files]
    root = os.path.commonpath([config_folder, *paths])
    originals = [
        file for path in paths for file in walk_files(path, follow_links=True, with_environments=True)
    ]
    command = Command(
        words=entry.command,
        folder=config_folder,
        mirror=os.path.relpath(config_folder, root),
        stamps={str(file): file_stamp(file) for file in originals},
    )
    snapshot = BotSnapshot(entry.name, "", root="", params=json.dumps(entry.params), command=command)
    return snapshot, read_files(Path(root), paths, follow_links=True, with_environments=True)

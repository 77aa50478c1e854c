"""Read a bot's files once: to give it a version, and a copy that later edits cannot reach."""

import codecs
import json
import os
from hashlib import blake2b
from pathlib import Path

from msgspec.structs import replace

from ladder.core.hashing import digest
from ladder.entrants.find import Entry
from ladder.entrants.in_place import in_place
from ladder.runtime.bot_files import UnusableFiles, read_files, walk_files, write_files
from ladder.runtime.bot_snapshot import BotSnapshot, Command
from ladder.runtime.command.working_folder import file_stamp


def take_snapshot(entry: Entry, config_folder: Path, work_folder: Path) -> BotSnapshot:
    """Copy the bot into `work_folder`. Raises UnusableFiles."""
    if entry.refusal:
        raise UnusableFiles(entry.refusal)
    if entry.path:
        original = in_place(entry)
        paths = [Path(os.path.abspath(entry.path))]
    else:
        paths = [Path(os.path.abspath(file)) for file in entry.files]
        original = _command_in_place(entry, paths, os.path.abspath(config_folder))
    files = read_files(Path(original.root), paths, follow_links=not entry.globbed)
    content = digest(sorted((name, _hash(name, file.content)) for name, file in files.items()))
    root = work_folder.absolute() / content
    write_files(root, files)
    return replace(original, root=str(root), version=digest(entry.name, entry.params, entry.command, content))


def _command_in_place(entry: Entry, paths: list[Path], config_folder: str) -> BotSnapshot:
    root = os.path.commonpath([config_folder, *paths])
    files = [file for path in paths for file in walk_files(path, follow_links=True)]
    command = Command(
        words=entry.command,
        folder=config_folder,
        mirror=os.path.relpath(config_folder, root),
        stamps={str(file): file_stamp(file) for file in files},
    )
    return BotSnapshot(entry.name, version="", root=root, params=json.dumps(entry.params), command=command)


def _hash(name: str, data: bytes) -> str:
    """A source file keeps its hash when an editor changes its line ends."""
    if name.lower().endswith(".py"):
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return blake2b(data, digest_size=16).hexdigest()

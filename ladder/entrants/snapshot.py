"""Read a bot's files once: to give it a version, and a copy that later edits cannot reach."""

import codecs
import json
import os
from hashlib import blake2b
from pathlib import Path

from msgspec.structs import replace

from ladder.config.model import Entry
from ladder.core.hashing import digest
from ladder.runtime.bot_files import read_files, walk_files, write_files
from ladder.runtime.bot_snapshot import BotSnapshot, Command
from ladder.runtime.command.location import file_stamp


def take_snapshot(entry: Entry, folder: Path, store: Path) -> BotSnapshot:
    """Copy the bot of a config in `folder` into `store`."""
    if entry.path:
        snapshot, base, paths = in_place(entry), _root_of(entry.path), [entry.path]
    else:
        paths = [Path(os.path.abspath(file)) for file in entry.files]
        base = Path(os.path.commonpath([os.path.abspath(folder), *paths]))
        stamps = {str(file): file_stamp(file) for path in paths for file in walk_files(path, True)}
        command = Command(entry.command, os.path.abspath(folder), os.path.relpath(folder, base), stamps)
        snapshot = BotSnapshot(entry.name, "", "", params=json.dumps(entry.params), command=command)
    files = read_files(base, paths, follow_links=not entry.globbed)
    content = digest(sorted((name, _hash(name, data)) for name, (data, _) in files.items()))
    root = store.absolute() / content
    write_files(root, files)
    return replace(snapshot, root=str(root), version=digest(entry.name, entry.params, entry.command, content))


def in_place(entry: Entry) -> BotSnapshot:
    """A Python bot where it lies, without a version."""
    assert entry.path
    is_folder = entry.path.is_dir()
    root, main = os.path.abspath(_root_of(entry.path)), "bot.py" if is_folder else entry.path.name
    return BotSnapshot(entry.name, "", root, main, is_folder, json.dumps(entry.params))


def named_copy(snapshot: BotSnapshot, name: str) -> BotSnapshot:
    """The same bot as another version, so that it may sit at a table with itself."""
    return replace(snapshot, name=name, version=digest(name, snapshot.version))


def _root_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _hash(name: str, data: bytes) -> str:
    if name.lower().endswith(".py"):
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return blake2b(data, digest_size=16).hexdigest()

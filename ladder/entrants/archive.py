"""Read a stranger's zip into memory, within a bot's limits. Nothing here touches the disk."""

import stat
import zipfile
import zlib
from collections import defaultdict
from pathlib import Path, PurePosixPath

from ladder.core.limits import MB
from ladder.runtime.bot_files import (
    MAX_DEPTH,
    TOO_DEEP,
    BotFile,
    Files,
    UnusableFiles,
    check_room,
    is_clutter,
    is_environment,
)

_MAX_ZIP_BYTES = 500 * MB  # it may hold an environment, which is left out
_MAX_MEMBERS = 200_000
_ENCRYPTED = 0x1
# Python unpacks the other methods a whole block at a time, however large that turns out.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def read_zip(path: Path) -> Files:
    """Raises UnusableFiles."""
    if path.stat().st_size > _MAX_ZIP_BYTES:
        raise UnusableFiles(f"it is over the limit of {_MAX_ZIP_BYTES // MB} MB for a zip; make it smaller")
    try:
        with zipfile.ZipFile(path) as archive:
            members = _wanted_members(archive.infolist())
            check_room(len(members), sum(member.file_size for member in members.values()))
            return {name: _read_member(archive, member, name) for name, member in members.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError):
        raise UnusableFiles("it is not a whole zip file; zip the bot's folder again") from None


def _wanted_members(members: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    if len(members) > _MAX_MEMBERS:
        raise UnusableFiles(f"it lists more than the limit of {_MAX_MEMBERS:,} files; remove some")
    paths = [(_safe_path(member.filename), member) for member in members]
    children = defaultdict[tuple[str, ...], set[str]](set)
    for parts, _ in paths:
        for depth, part in enumerate(parts):
            children[parts[:depth]].add(part)
    left_out = {
        folder
        for folder, inside in children.items()
        if folder and is_environment(folder[-1], inside.__contains__)
    }
    wanted: dict[str, zipfile.ZipInfo] = {}
    for parts, member in paths:
        is_left_out = any(map(is_clutter, parts)) or any(
            parts[:depth] in left_out for depth in range(len(parts))
        )
        if is_left_out or member.filename.endswith(("/", "\\")) or not parts:
            continue
        name = "/".join(parts)
        if name in wanted or parts in children:
            raise UnusableFiles(f"it holds {name[:100]} twice; zip the bot's folder again")
        wanted[name] = member
    return wanted


def _safe_path(written: str) -> tuple[str, ...]:
    path = PurePosixPath(written.replace("\\", "/"))  # as Windows PowerShell writes them
    if path.is_absolute() or ".." in path.parts or any(part[1:2] == ":" for part in path.parts):
        raise UnusableFiles(f"{written[:100]} in it leads out of its folder; zip the bot's folder again")
    if len(path.parts) > MAX_DEPTH:
        raise UnusableFiles(TOO_DEEP)
    if any(len(part.encode()) > 255 for part in path.parts):
        raise UnusableFiles("it has a file whose name is over 255 bytes long; shorten that")
    return path.parts


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> BotFile:
    mode = member.external_attr >> 16
    if stat.S_ISLNK(mode):
        raise UnusableFiles(f"{name[:100]} is a symbolic link; put the file itself there")
    if member.flag_bits & _ENCRYPTED:
        raise UnusableFiles("it has a password; zip it again without one")
    if member.compress_type not in _BOUNDED_METHODS:
        raise UnusableFiles("it is packed by an unusual method; zip it again with Deflate, the usual one")
    with archive.open(member) as file:
        return BotFile(file.read(member.file_size + 1), is_executable=bool(mode & stat.S_IXUSR))

"""Read a stranger's zip into memory, within a bot's limits. Nothing here writes to the disk."""

import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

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

BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)

_MAX_ZIP_BYTES = 500 * MB  # it may hold an environment, which is left out
_MAX_MEMBERS = 200_000
_NOT_WHOLE = "it is not a whole zip file; zip the bot's folder again"
_ENCRYPTED = 0x1
# Python unpacks the other methods a whole block at a time, however large that turns out.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Member(NamedTuple):
    """A file that has not been read yet."""

    path: str  # unchecked, with slashes; a folder's ends in one
    size: int
    read: Callable[[str], BotFile]  # is given what to call it in a message


def check_zip_size(size: int) -> None:
    if size > _MAX_ZIP_BYTES:
        raise UnusableFiles(f"it is over the limit of {_MAX_ZIP_BYTES // MB} MB for a zip; make it smaller")


def read_zip(source: Path | BinaryIO) -> Files:
    """Raises UnusableFiles."""
    if isinstance(source, Path):
        check_zip_size(source.stat().st_size)
    try:
        with zipfile.ZipFile(source) as archive:
            return read_members(zip_members(archive))
    except BAD_ZIP:
        raise UnusableFiles(_NOT_WHOLE) from None


def zip_members(archive: zipfile.ZipFile) -> list[Member]:
    return [
        # Windows PowerShell writes backslashes.
        Member(one.filename.replace("\\", "/"), one.file_size, partial(_read_member, archive, one))
        for one in archive.infolist()
    ]


def read_members(members: Sequence[Member]) -> Files:
    """Those that are part of a bot. Raises UnusableFiles."""
    wanted = wanted_members(members)
    check_room(len(wanted), sum(member.size for member in wanted.values()))
    return {name: member.read(name) for name, member in wanted.items()}


def wanted_members(members: Sequence[Member]) -> dict[str, Member]:
    if len(members) > _MAX_MEMBERS:
        raise UnusableFiles(f"it lists more than the limit of {_MAX_MEMBERS:,} files; remove some")
    paths = [(_safe_path(member.path), member) for member in members]
    children = defaultdict[tuple[str, ...], set[str]](set)
    for parts, _ in paths:
        for depth, part in enumerate(parts):
            children[parts[:depth]].add(part)
    left_out = {
        folder
        for folder, inside in children.items()
        if folder and is_environment(folder[-1], inside.__contains__)
    }
    wanted: dict[str, Member] = {}
    for parts, member in paths:
        is_left_out = any(map(is_clutter, parts)) or any(
            parts[:depth] in left_out for depth in range(len(parts))
        )
        if is_left_out or member.path.endswith("/") or not parts:
            continue
        name = "/".join(parts)
        if name in wanted or parts in children:
            raise UnusableFiles(f"it holds {name[:100]} twice; zip the bot's folder again")
        wanted[name] = member
    return wanted


def _safe_path(written: str) -> tuple[str, ...]:
    path = PurePosixPath(written)
    if path.is_absolute() or ".." in path.parts or any(part[1:2] == ":" for part in path.parts):
        raise UnusableFiles(f"{written[:100]} in it leads out of its folder; zip the bot's folder again")
    if len(path.parts) > MAX_DEPTH:
        raise UnusableFiles(TOO_DEEP)
    if any(len(part.encode(errors="replace")) > 255 for part in path.parts):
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
    try:
        with archive.open(member) as file:
            return BotFile(file.read(member.file_size + 1), is_executable=bool(mode & stat.S_IXUSR))
    except BAD_ZIP:
        raise UnusableFiles(_NOT_WHOLE) from None

"""Read a stranger's zip into memory, within a bot's limits. Nothing here writes to the disk."""

import stat
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, NamedTuple, cast

from ladder.core.limits import MB
from ladder.runtime.bot_files import (
    MAX_DEPTH,
    TOO_DEEP,
    BotFile,
    Files,
    UnusableFiles,
    check_path,
    check_room,
    is_clutter,
    is_environment,
)

BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)

_MAX_ZIP_BYTES = 500 * MB  # it may hold an environment, which is left out
_MAX_MEMBERS = 200_000
_MEMBER_MARK = b"PK\x01\x02"  # starts each entry in a zip's list
_BYTES_A_MEMBER = 300  # in that list, on average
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


class _Counting:
    """A file that gives up on reading a zip's list of members, if that is too long to hold in memory."""

    def __init__(self, file: BinaryIO, most: int) -> None:
        self._file, self.most = file, most
        self.is_counting = True

    def read(self, size: int = -1) -> bytes:
        if not self.is_counting:
            return self._file.read(size)
        # The count that the zip itself gives may be a lie.
        if (
            size > self.most * _BYTES_A_MEMBER
            or (data := self._file.read(size)).count(_MEMBER_MARK) > self.most
        ):
            raise _too_many(self.most)
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _too_many(most: int) -> UnusableFiles:
    return UnusableFiles(f"it lists more than the limit of {most:,} files; remove some")


def open_zip(file: BinaryIO, most_members: int) -> zipfile.ZipFile:
    """Raises UnusableFiles, or one of BAD_ZIP."""
    counting = _Counting(file, most_members)
    archive = zipfile.ZipFile(cast(BinaryIO, counting))
    counting.is_counting = False
    return archive


def read_zip(source: Path | BinaryIO) -> Files:
    """Raises UnusableFiles."""
    if isinstance(source, Path):
        check_zip_size(source.stat().st_size)
    try:
        with (
            source.open("rb") if isinstance(source, Path) else source as file,
            open_zip(file, _MAX_MEMBERS) as archive,
        ):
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
        raise _too_many(_MAX_MEMBERS)
    paths = [(_safe_path(member.path), member) for member in members]
    left_out = {
        parts[:depth]
        for parts, _ in paths
        for depth in range(1, len(parts))
        if is_environment(parts[depth - 1], parts[depth].__eq__)
    }
    wanted: dict[str, Member] = {}
    for parts, member in paths:
        is_left_out = any(map(is_clutter, parts)) or any(
            parts[:depth] in left_out for depth in range(len(parts))
        )
        if is_left_out or member.path.endswith("/") or not parts:
            continue
        name = "/".join(parts)
        check_path(name)
        if name in wanted:
            raise _twice(name)
        wanted[name] = member
        check_room(len(wanted), 0)
    for name in wanted:
        if folder := next((one for one in PurePosixPath(name).parents if str(one) in wanted), None):
            raise _twice(str(folder))
    return wanted


def _twice(name: str) -> UnusableFiles:
    return UnusableFiles(f"it holds {name[:100]} twice; zip the bot's folder again")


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

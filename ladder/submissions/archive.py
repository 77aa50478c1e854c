"""Read a stranger's zip or tar file into memory, within a bot's limits. Nothing here writes to the disk."""

import gzip
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import PurePosixPath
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

MAX_ZIP_BYTES = 500 * MB  # it may hold an environment, which is left out
_MAX_MEMBERS = 200_000
_MEMBER_MARK = b"PK\x01\x02"  # starts each entry in a zip's list
_BYTES_A_MEMBER = 300  # in that list, on average
_NOT_WHOLE = "it is not a whole zip file; zip the bot's folder again"
_ENCRYPTED, _NAME_IS_UTF_8 = 0x1, 0x800  # among a member's flags
_TARS = (".tar", ".tar.gz", ".tgz")
# Python unpacks the other methods a whole block at a time, however large that turns out.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Member(NamedTuple):
    """A file that has not been read yet."""

    path: str  # unchecked, with slashes; a folder's ends in one
    size: int
    read: Callable[[str], BotFile]  # is given what to call it in a message


def check_zip_size(size: int) -> None:
    if size > MAX_ZIP_BYTES:
        raise UnusableFiles(f"it is over the limit of {MAX_ZIP_BYTES // MB} MB for a zip; make it smaller")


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


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *_TARS))


def read_archive(name: str, file: BinaryIO) -> Files:
    """Raises UnusableFiles."""
    check_zip_size(file.seek(0, os.SEEK_END))
    file.seek(0)
    if name.lower().endswith(_TARS):
        return _read_tar(file)
    try:
        with open_zip(file, _MAX_MEMBERS) as archive:
            return read_members(zip_members(archive))
    except BAD_ZIP:
        raise UnusableFiles(_NOT_WHOLE) from None


def zip_members(archive: zipfile.ZipFile) -> list[Member]:
    return [
        Member(_name_of(one), one.file_size, partial(_read_member, archive, one))
        for one in archive.infolist()
    ]


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _NAME_IS_UTF_8:
        with suppress(UnicodeError):  # `zip -r` and macOS write UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")  # Windows PowerShell writes backslashes


class _Bounded:
    """A tar's bytes. It has no list of members, so they are counted as they are unpacked."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.tell = file, file.tell

    def read(self, size: int) -> bytes:
        check_room(0, size)  # a header may claim any length
        return self._file.read(size)

    def seek(self, place: int) -> int:
        check_zip_size(place)
        return self._file.seek(place)


def _read_tar(file: BinaryIO) -> Files:
    is_packed = file.read(2) == b"\x1f\x8b"  # a browser may have unpacked it and kept its name
    file.seek(0)
    plain = cast(BinaryIO, gzip.GzipFile(fileobj=file, mode="rb")) if is_packed else file
    try:
        with tarfile.TarFile(fileobj=cast(BinaryIO, _Bounded(plain)), errors="replace") as archive:
            members = []
            for one in islice(archive, _MAX_MEMBERS + 1):
                check_zip_size(one.offset_data)
                members.append(
                    Member(one.name + "/" * one.isdir(), one.size, partial(_read_from_tar, archive, one))
                )
            return read_members(members)
    except (tarfile.TarError, RecursionError, *BAD_ZIP):
        raise UnusableFiles("it is not a whole tar file; pack the bot's folder again") from None


def _read_from_tar(archive: tarfile.TarFile, member: tarfile.TarInfo, name: str) -> BotFile:
    if not member.isreg() or not (file := archive.extractfile(member)):
        raise UnusableFiles(f"{name[:100]} is a link, and not an ordinary file; put the file itself there")
    return BotFile(file.read(), is_executable=bool(member.mode & stat.S_IXUSR))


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

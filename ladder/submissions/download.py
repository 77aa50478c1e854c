"""Part a download, zipped or unpacked, into submissions. No file is read yet, and no link is followed."""

import os
import stat
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE
from ladder.core.errors import UsageError
from ladder.core.limits import MAX_BOTS, MB
from ladder.runtime.bot_files import (
    LONGEST_PATH,
    MAX_DEPTH,
    BotFile,
    UnusableFiles,
    is_clutter,
    is_environment_at,
)
from ladder.submissions.archive import BAD_ZIP, MAX_ZIP_BYTES, Member, open_zip, zip_members
from ladder.submissions.handed_in import HandedIn, Items, inside, is_file
from ladder.submissions.people import People
from ladder.submissions.platforms import platforms

_MAX_ZIP_MB = 5000
_MAX_FILES = 500_000
_MAX_TOTAL_MB = 10_000
_NOTES = (".csv", ".md", ".txt", ".xlsx")  # which an organiser may keep beside a download
_SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")
_SPLIT = "import it in parts"


class Download(NamedTuple):
    submissions: list[HandedIn]  # they can be read until the stack closes
    is_whole: bool  # or else it is one person's file or folder


def read_download(source: Path, people: People, stack: ExitStack) -> Download:
    name = source.resolve().name if source.name in ("", "..") else source.name
    is_code = name.lower().endswith((".py", ".py.txt", ".ipynb"))
    is_one = source.exists() and (is_code or _is_one_submission(name, people))
    items = _by_first_part(list_one(source)) if is_one else _unwrapped(_list_download(source, stack), people)
    try:
        found = [one for platform in platforms().values() for one in platform.take(items, people)]
    except UsageError as error:
        raise UsageError(f"{source}: {error}") from None
    if not found:
        raise UsageError(f"{source} holds no submission; name a download, as a zip or unpacked")
    total = sum(min(MAX_ZIP_BYTES, sum(member.size for member in one.members)) for one in found)
    if len(found) > MAX_BOTS or total > _MAX_TOTAL_MB * MB:
        limit = f"{MAX_BOTS:,} submissions, or {_MAX_TOTAL_MB:,} MB unpacked"
        raise UsageError(f"{source} is over the limit of {limit}; {_SPLIT}")
    return Download(found, is_whole=not is_one)


def _is_one_submission(name: str, people: People) -> bool:
    return any(platform.is_its_name(name, people) for platform in platforms().values())


def _by_first_part(members: list[Member]) -> Items:
    """A path that climbs stays, to be refused."""
    items = defaultdict(list)
    for member in members:
        path = member.path.removeprefix("./")
        first = path.partition("/")[0]
        if first in ("", "..") and path.strip("/"):
            items[path].append(member)
        elif first and not is_clutter(first) and first not in _SYSTEM_FILES:
            items[first].append(member._replace(path=path))
    return dict(items)


def _unwrapped(members: list[Member], people: People) -> Items:
    """Without the folders that only wrap the submissions."""
    items = _by_first_part(members)
    for _ in range(MAX_DEPTH):
        names = [
            name for name in items if not name.lower().endswith(_NOTES) or _is_one_submission(name, people)
        ]
        if len(names) != 1 or _is_one_submission(names[0], people) or is_file(names[0], items[names[0]]):
            break
        inner = _by_first_part(inside(names[0], items[names[0]]))
        if DEFAULT_MAIN in inner or DESCRIPTION_FILE in inner:
            break
        items = inner
    return items


def _list_download(source: Path, stack: ExitStack) -> list[Member]:
    if not source.exists():
        raise UsageError(f"there is no {source}; name a download, as a zip or unpacked")
    if source.is_dir():
        members = list(islice(_walk(source, ""), _MAX_FILES + 1))
    elif source.suffix.lower() != ".zip":
        raise UsageError(
            f"{source} is neither a zip nor a folder, nor named after an entrant; unpack or rename it"
        )
    elif source.stat().st_size > _MAX_ZIP_MB * MB:
        raise UsageError(f"{source} is over the limit of {_MAX_ZIP_MB:,} MB; {_SPLIT}")
    else:
        try:
            file = stack.enter_context(source.open("rb"))
            members = zip_members(stack.enter_context(open_zip(file, _MAX_FILES)))
        except UnusableFiles:
            raise _too_many_files(source) from None
        except BAD_ZIP:
            raise UsageError(f"{source} is not a whole zip file; download it again") from None
    if len(members) > _MAX_FILES:
        raise _too_many_files(source)
    return members


def _too_many_files(source: Path) -> UsageError:
    return UsageError(f"{source} has more than the limit of {_MAX_FILES:,} files; {_SPLIT}")


def list_one(source: Path) -> list[Member]:
    """A file or folder under its own name. The organiser named it, so it may itself be a link."""
    name, real = os.path.basename(os.path.abspath(source)), source.resolve()
    return list(islice(_walk(real, f"{name}/"), _MAX_FILES)) if real.is_dir() else [_member(real, name)]


def _walk(folder: Path, prefix: str) -> Iterator[Member]:
    if prefix:
        yield _member(folder, prefix)
    for child in sorted(folder.iterdir()):
        if is_clutter(child.name):
            continue
        can_enter = child.is_dir() and not child.is_symlink() and os.access(child, os.R_OK | os.X_OK)
        # What lies past a bot's limits is listed as one file, for which that bot is then refused.
        if not can_enter or prefix.count("/") > 2 * MAX_DEPTH or len(os.fsencode(prefix)) > 4 * LONGEST_PATH:
            yield _member(child, prefix + child.name)
        elif not (prefix and is_environment_at(child)):
            yield from _walk(child, f"{prefix}{child.name}/")


def _member(file: Path, path: str) -> Member:
    return Member(path.encode(errors="replace").decode(), file.lstat().st_size, partial(_read, file))


def _read(file: Path, name: str) -> BotFile:
    mode = file.lstat().st_mode
    if stat.S_ISLNK(mode):
        raise UnusableFiles(f"{name[:100]} is a symbolic link; put the file itself there")
    if not stat.S_ISREG(mode):
        raise UnusableFiles(f"{name[:100]} is not an ordinary file that can be read; remove it")
    try:
        return BotFile(file.read_bytes(), is_executable=bool(mode & stat.S_IXUSR))
    except OSError as error:
        raise UnusableFiles(f"{name[:100]} cannot be read ({error.strerror}); check the file") from None

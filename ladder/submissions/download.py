"""List the files of a download, zipped or unpacked. None is read yet, and no link is followed."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path

from ladder.core.errors import UsageError
from ladder.core.limits import MB
from ladder.runtime.bot_files import (
    LONGEST_PATH,
    MAX_DEPTH,
    BotFile,
    UnusableFiles,
    is_clutter,
    is_environment_at,
)
from ladder.submissions.archive import BAD_ZIP, Member, open_zip, zip_members

_MAX_ZIP_MB = 5000
_MAX_FILES = 500_000
_SPLIT = "import it in parts"


def list_download(source: Path, stack: ExitStack) -> list[Member]:
    """They can be read until `stack` closes."""
    if not source.exists():
        raise UsageError(f"there is no {source}; name a download, as a zip or unpacked")
    if source.is_dir():
        members = list(islice(_walk(source, ""), _MAX_FILES + 1))
    elif source.suffix.lower() != ".zip":
        raise UsageError(
            f"{source} is neither a zip nor a folder, nor named after a student; unpack or rename it"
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

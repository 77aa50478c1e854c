"""The folders in which bots are copied and built: measure, clean and remove them, following no link."""

import os
import secrets
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from time import time
from typing import NamedTuple

from ladder.core.limits import MB
from ladder.runtime.bot_files import looks_compiled, looks_runnable
from ladder.runtime.node_settings import hide_outer_settings
from ladder.runtime.settings import BotSnapshot

MAX_BYTES = 500 * MB
_MAX_FILES = 50_000
_MAX_DEPTH = 60


class TooLarge(Exception):
    """Which limit the folder is past."""


def _walk(folder: str | Path, depth: int = 0) -> Iterator[tuple[str, os.stat_result]]:
    """A running build may remove anything under our feet."""
    if depth > _MAX_DEPTH:
        raise TooLarge(f"made folders nested past the limit of {_MAX_DEPTH}")
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    yield entry.path, status
                    if stat.S_ISDIR(status.st_mode):
                        yield from _walk(entry.path, depth + 1)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise TooLarge(f"made a folder that cannot be measured ({error.strerror})") from None


def check_size(folder: str | Path) -> None:
    size = 0
    for count, (_, status) in enumerate(_walk(folder), 1):
        size += 0 if stat.S_ISDIR(status.st_mode) else status.st_size
        if size >= MAX_BYTES:
            raise TooLarge(f"wrote more than the limit of {MAX_BYTES // MB} MB")
        if count > _MAX_FILES:
            raise TooLarge(f"wrote more than the limit of {_MAX_FILES:,} files")


def file_sizes(folder: Path) -> dict[str, int]:
    """By each file's path in the folder, in ASCII, since a name need not be text."""
    files = ((path, status) for path, status in _walk(folder) if not stat.S_ISDIR(status.st_mode))
    return {ascii(os.path.relpath(path, folder)): status.st_size for path, status in files}


def drop_links(folder: Path) -> list[str]:
    """Remove all that is neither a file nor a folder, and give its names."""
    odd = [
        path
        for path, status in _walk(folder)
        if stat.S_IFMT(status.st_mode) not in (stat.S_IFREG, stat.S_IFDIR)
    ]
    for path in odd:
        os.unlink(path)
    return [os.path.relpath(path, folder) for path in odd]


def drop_cmake_caches(folder: Path) -> None:
    """As `cmake --fresh` does. A cache names its author's folder, and CMake refuses it in any other."""
    for cache in list(folder.rglob("CMakeCache.txt")):
        if cache.is_file() and b"CMAKE_CACHEFILE_DIR:INTERNAL" in cache.read_bytes():
            cache.unlink()
            remove_folder(cache.with_name("CMakeFiles"))


def date_for_build(folder: Path) -> None:
    """Make what an earlier build may have left look older than the sources, so that `make` builds it again.

    A bot's version does not cover its files' times, so a build must not depend on the author's.
    """
    now = time()
    for path, status in _walk(folder):
        os.utime(path, (now, now - 60 * _minutes_old(path, status)))


def _minutes_old(path: str, status: os.stat_result) -> int:
    if stat.S_ISDIR(status.st_mode) or not status.st_size:  # either may stand for a finished step
        return 2
    with open(path, "rb") as file:
        return 3 if looks_compiled(path, file.read(4)) else 1


def mark_programs(folder: Path) -> None:
    """Make them executable, which on some machines a sandboxed build cannot do itself. It has no links."""
    for path, status in _walk(folder):
        if stat.S_ISREG(status.st_mode) and not status.st_mode & stat.S_IXUSR:
            with open(path, "rb") as file:
                if looks_runnable(path, file.read(4)):
                    os.chmod(path, 0o755)


def remove_folder(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and folder.is_dir() and not folder.is_symlink():  # too deep for Python, or locked
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder.absolute()], stderr=subprocess.DEVNULL, check=False)


def scratch_prefix(unfinished: Path) -> str:
    """How the name begins of the folder in which that build runs, by which it is found after a kill."""
    return f"ladder-build{unfinished.name}-"


class WorkFolders(NamedTuple):
    copies: Path
    builds: Path  # which may outlast the command
    uses_cache: bool = False  # for the builds of the user's own bots

    def drop_builds(self, but_for: Iterable[BotSnapshot] = ()) -> None:
        """Call this while nothing is being built."""
        wanted = {Path(snapshot.build.kept_in).name for snapshot in but_for if snapshot.build}
        for sources in self.builds.glob("*"):
            for unfinished in list(sources.glob(".*")):  # left by a command that was stopped
                for scratch in Path(tempfile.gettempdir()).glob(f"{escape(scratch_prefix(unfinished))}*"):
                    remove_folder(scratch)
                remove_folder(unfinished)
            if sources.name not in wanted:
                remove_folder(sources)


@contextmanager
def temporary_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """It is named before it is made, since an interrupt inside `mkdtemp` would leave it behind."""
    folder = parent.absolute() / f"{prefix}{secrets.token_hex(6)}"
    try:
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        remove_folder(folder)


@contextmanager
def temporary_work_folders(uses_cache: bool = False) -> Iterator[WorkFolders]:
    with temporary_folder(Path(tempfile.gettempdir()), "ladder-") as folder:
        hide_outer_settings(folder)
        work = WorkFolders(copies=folder / "copies", builds=folder / "builds", uses_cache=uses_cache)
        try:
            yield work
        finally:
            work.drop_builds()

"""Keep an author's builds from one command to the next, in a folder that is the user's alone.

Builds are copied in and out under one lock, and nothing plays from here. So a bot cannot change its kept
build, and dropping one harms no other command. A cache that cannot be used only costs a build.
"""

import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import time

import msgspec
from filelock import FileLock

from ladder.core.limits import MB
from ladder.runtime.build.build_folder import TooLarge, file_sizes, remove_folder

_MOST_BUILDS = 50
_MOST_BYTES = 1024 * MB
_SECONDS_UNUSED = 30 * 24 * 3600
_SECONDS_FOR_THE_LOCK = 20
_OUR_NAMES = re.compile(r"(sandbox|process)-[0-9a-f]{16}")
_CONTENTS = "contents.json"  # written last, and touched at each use


class _Contents(msgspec.Struct):
    printed: str
    sizes: dict[str, int]  # by file, to notice what a crash or a cleaning program has taken


def cache_folder() -> Path:
    if chosen := os.environ.get("LADDER_CACHE"):
        return Path(os.path.abspath(os.path.expanduser(chosen)), "builds")
    import platformdirs  # noqa: PLC0415 (only a bot with a build needs it)

    return platformdirs.user_cache_path("ladder", appauthor=False) / "builds"


def fetch(cached: Path, folder: Path) -> str | None:
    """Copy a kept build to `folder`, and give what it printed. None if there is no whole one."""
    with suppress(OSError, TooLarge), _locked(cached.parent):
        contents = _read_contents(cached)
        if contents and file_sizes(cached / "bot") == contents.sizes:
            os.utime(cached / _CONTENTS)
            _make_room(cached.parent)
            shutil.copytree(cached / "bot", folder, symlinks=True)
            return contents.printed
        remove_folder(cached)
    remove_folder(folder)
    return None


def keep(cached: Path, folder: Path, printed: str) -> None:
    """Call this before the bot has run, since without a sandbox it may write to its folder."""
    with suppress(OSError, TooLarge), _locked(cached.parent):
        try:
            if not _read_contents(cached):  # otherwise another command was quicker
                remove_folder(cached)
                shutil.copytree(folder, cached / "bot", symlinks=True)
                _write_contents(cached, _Contents(printed, file_sizes(folder)))
        finally:
            _make_room(cached.parent)


@contextmanager
def _locked(cache: Path) -> Iterator[None]:
    """Raises OSError, of which the lock's timeout is one."""
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    if os.name == "posix":
        status = cache.stat()
        if status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            raise PermissionError(f"someone else could have put a program in {cache}")
        cache.chmod(0o700)
    with FileLock(cache / "lock", timeout=_SECONDS_FOR_THE_LOCK):
        yield


def _read_contents(cached: Path) -> _Contents | None:
    with suppress(OSError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode((cached / _CONTENTS).read_bytes(), type=_Contents)
    return None


def _write_contents(cached: Path, contents: _Contents) -> None:
    (cached / _CONTENTS).write_bytes(msgspec.json.encode(contents))


def _make_room(cache: Path) -> None:
    """Drop what a killed command left unfinished, and the builds that were used least recently."""
    builds = []
    for cached in [one for one in cache.iterdir() if _OUR_NAMES.fullmatch(one.name)]:
        if contents := _read_contents(cached):
            builds.append(((cached / _CONTENTS).stat().st_mtime, sum(contents.sizes.values()), cached))
        else:
            remove_folder(cached)
    total = 0
    for count, (used, size, cached) in enumerate(sorted(builds, reverse=True), 1):
        total += size
        if count > _MOST_BUILDS or total > _MOST_BYTES or time() - used > _SECONDS_UNUSED:
            remove_folder(cached)

"""Read a bot's files within the limits, and write them elsewhere."""

import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ladder.core.limits import MAX_BOT_BYTES, MB

MAX_FILES = 10_000


class BotFile(NamedTuple):
    content: bytes
    is_executable: bool


Files = Mapping[str, BotFile]  # by relative name


class UnusableFiles(Exception):
    """Why a bot's files cannot be taken, with the cure."""


def walk_files(path: Path, follow_links: bool, depth: int = 0) -> Iterator[Path]:
    if path.is_symlink() and not follow_links:
        raise UnusableFiles(f"{path.name} is a symbolic link; put the file itself there")
    if depth > 30:
        raise UnusableFiles("its folders are nested past the limit of 30; flatten them")
    if not path.is_dir():
        yield path
        return
    for child in path.iterdir():
        if not child.name.startswith(".") and child.name != "__pycache__":
            yield from walk_files(child, follow_links, depth + 1)


def read_files(base: Path, paths: list[Path], follow_links: bool) -> Files:
    files: dict[str, BotFile] = {}
    room = MAX_BOT_BYTES
    try:
        for file in (file for path in paths for file in walk_files(path, follow_links)):
            status, name = file.stat(), file.relative_to(base).as_posix()
            if not stat.S_ISREG(status.st_mode) or name != name.encode(errors="replace").decode():
                raise UnusableFiles(f"{file.name!a} is not an ordinary file with a UTF-8 name; remove it")
            room -= status.st_size
            if room < 0:
                raise UnusableFiles(f"it is over the limit of {MAX_BOT_BYTES // MB} MB; make it smaller")
            if len(files) == MAX_FILES:
                raise UnusableFiles(f"it has more than the limit of {MAX_FILES:,} files; remove some")
            files[name] = BotFile(file.read_bytes(), is_executable=bool(status.st_mode & stat.S_IXUSR))
    except OSError as error:
        name = os.path.basename(error.filename or "")
        raise UnusableFiles(f"{name!a} cannot be read ({error.strerror}); check the file") from None
    return files


def write_files(root: Path, files: Files) -> None:
    root.mkdir(parents=True, exist_ok=True)
    for name, file in files.items():
        target = root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(file.content)
        if file.is_executable:
            target.chmod(0o755)

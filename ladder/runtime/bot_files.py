"""Read a bot's files within the limits, and write them elsewhere."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ladder.core.limits import MAX_BOT_BYTES, MB

MAX_FILES = 10_000
MAX_DEPTH = 30
LONGEST_PATH = 500  # bytes, which leaves room for the folder that it is copied to
TOO_DEEP = f"its folders are nested past the limit of {MAX_DEPTH}; flatten them"
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_COMPILED_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # the last two are macOS's
_COMPILED_SUFFIXES = (".o", ".a", ".gch", ".pch", ".obj", ".lib", ".dll", ".exe", ".class", ".jar", ".wasm")


class BotFile(NamedTuple):
    content: bytes
    is_executable: bool


Files = Mapping[str, BotFile]  # by relative name


class UnusableFiles(Exception):
    """Why a bot's files cannot be taken, with the cure."""


def is_clutter(name: str) -> bool:
    """By its name alone, this file or folder is no part of any bot."""
    return name.startswith(".") or name == "__pycache__"


def looks_runnable(name: str, content: bytes) -> bool:
    """Whether a file is to be executable. A shell runs a script even without a #! line."""
    return content.startswith((b"#!", *_COMPILED_STARTS)) or Path(name).suffix in ("", ".sh")


def looks_compiled(name: str, content: bytes) -> bool:
    return content.startswith(_COMPILED_STARTS) or Path(name).suffix in _COMPILED_SUFFIXES


def is_environment(name: str, has_inside: Callable[[str], bool]) -> bool:
    """This folder was made by an installer, a compiler or an archiver, and not by a bot's author."""
    is_cargos = name == "target" and has_inside("CACHEDIR.TAG")
    return name == "__MACOSX" or is_cargos or any(map(has_inside, _ENVIRONMENT_MARKS))


def is_environment_at(folder: Path) -> bool:
    return is_environment(folder.name, lambda mark: os.path.lexists(folder / mark))


def _is_output_folder(folder: Path) -> bool:
    """As part of a bot it would show that bot the secret, and give it a new version with every run."""
    private = folder / "private"
    return os.path.lexists(private / ".gitignore") and (
        os.path.lexists(private / "lock") or os.path.lexists(private / "logs.db")
    )


def check_path(name: str) -> None:
    """`name` is a path within a bot."""
    if len(name.encode(errors="replace")) > LONGEST_PATH:
        raise UnusableFiles(f"a path in it is over the limit of {LONGEST_PATH} bytes; shorten the names")


def walk_files(path: Path, follow_links: bool) -> Iterator[Path]:
    def walk(inner: Path, depth: int) -> Iterator[Path]:
        check_path(str(inner)[len(str(path)) + 1 :])
        if inner.is_symlink() and not follow_links:
            name = inner.relative_to(path if depth else path.parent).as_posix()
            raise UnusableFiles(
                f"{name.encode(errors='replace').decode()} is a symbolic link; put the file itself there"
            )
        if depth > MAX_DEPTH:
            raise UnusableFiles(TOO_DEEP)
        if not inner.is_dir():
            yield inner
            return
        for child in inner.iterdir():
            if not (is_clutter(child.name) or is_environment_at(child) or _is_output_folder(child)):
                yield from walk(child, depth + 1)

    if _is_output_folder(path):
        cure = "choose another output, and move any ladder.db and the folder `private` there"
        raise UnusableFiles(f"its folder is also an output folder, which no bot may read; {cure}")
    return walk(path, 0)


def check_room(files: int, size: int) -> None:
    if size > MAX_BOT_BYTES:
        raise UnusableFiles(f"it is over the limit of {MAX_BOT_BYTES // MB} MB; make it smaller")
    if files > MAX_FILES:
        raise UnusableFiles(f"it has more than the limit of {MAX_FILES:,} files; remove some")


def read_files(base: Path, paths: list[Path], follow_links: bool) -> Files:
    files: dict[str, BotFile] = {}
    size = 0
    try:
        for file in (file for path in paths for file in walk_files(path, follow_links)):
            status, name = file.stat(), file.relative_to(base).as_posix()
            if not stat.S_ISREG(status.st_mode) or name != name.encode(errors="replace").decode():
                raise UnusableFiles(f"{file.name!a} is not an ordinary file with a UTF-8 name; remove it")
            size += status.st_size
            check_room(len(files) + 1, size)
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

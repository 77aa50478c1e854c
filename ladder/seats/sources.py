"""Read a bot's files once: to give it a version, and a copy that later edits cannot reach."""

import codecs
import json
import os
import stat
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from pathlib import Path

from msgspec.structs import replace

from ladder.config.model import MB, MOST_BOT_BYTES, Entry
from ladder.hashing import digest
from ladder.seats.contract import Command, Program

MOST_FILES = 10_000

Files = Mapping[str, tuple[bytes, bool]]  # by relative name: the content, and whether it may be run


class Unfit(Exception):
    """Why a bot's files cannot be taken, with the cure."""


def snapshot(entry: Entry, folder: Path, store: Path) -> Program:
    """Copy the bot of a config in `folder` into `store`."""
    if entry.path:
        program, base, paths = in_place(entry), _root_of(entry.path), [entry.path]
    else:
        paths = [Path(os.path.abspath(file)) for file in entry.files]
        base = Path(os.path.commonpath([os.path.abspath(folder), *paths]))
        stamps = {str(file): _stamp(file) for path in paths for file in _walk(path, True)}
        command = Command(entry.command, os.path.abspath(folder), os.path.relpath(folder, base), stamps)
        program = Program(entry.name, "", "", params=json.dumps(entry.params), command=command)
    files = read_files(base, paths, follow_links=not entry.globbed)
    content = digest(sorted((name, _hash(name, data)) for name, (data, _) in files.items()))
    root = store.absolute() / content
    write_files(root, files)
    return replace(program, root=str(root), version=digest(entry.name, entry.params, entry.command, content))


def in_place(entry: Entry) -> Program:
    """A Python bot where it lies, without a version."""
    assert entry.path
    is_folder = entry.path.is_dir()
    root, main = os.path.abspath(_root_of(entry.path)), "bot.py" if is_folder else entry.path.name
    return Program(entry.name, "", root, main, is_folder, json.dumps(entry.params))


def named_copy(program: Program, name: str) -> Program:
    """The same bot as another version, so that it may sit at a table with itself."""
    return replace(program, name=name, version=digest(name, program.version))


def _root_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _hash(name: str, data: bytes) -> str:
    if name.lower().endswith(".py"):
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return blake2b(data, digest_size=16).hexdigest()


def _walk(path: Path, follow_links: bool, depth: int = 0) -> Iterator[Path]:
    if path.is_symlink() and not follow_links:
        raise Unfit(f"{path.name} is a symbolic link; put the file itself there")
    if depth > 30:
        raise Unfit("its folders are nested past the limit of 30; flatten them")
    if not path.is_dir():
        yield path
        return
    for child in path.iterdir():
        if not child.name.startswith(".") and child.name != "__pycache__":
            yield from _walk(child, follow_links, depth + 1)


def read_files(base: Path, paths: list[Path], follow_links: bool) -> Files:
    files: dict[str, tuple[bytes, bool]] = {}
    room = MOST_BOT_BYTES
    try:
        for file in (file for path in paths for file in _walk(path, follow_links)):
            status, name = file.stat(), file.relative_to(base).as_posix()
            if not stat.S_ISREG(status.st_mode) or name != name.encode(errors="replace").decode():
                raise Unfit(f"{file.name!a} is not an ordinary file with a UTF-8 name; remove it")
            if (room := room - status.st_size) < 0:
                raise Unfit(f"it is over the limit of {MOST_BOT_BYTES // MB} MB; make it smaller")
            if len(files) == MOST_FILES:
                raise Unfit(f"it has more than the limit of {MOST_FILES:,} files; remove some")
            files[name] = file.read_bytes(), bool(status.st_mode & stat.S_IXUSR)
    except OSError as error:
        name = os.path.basename(error.filename or "")
        raise Unfit(f"{name!a} cannot be read ({error.strerror}); check the file") from None
    return files


def write_files(root: Path, files: Files) -> None:
    root.mkdir(parents=True, exist_ok=True)
    for name, (data, runnable) in files.items():
        target = root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
        if runnable:
            target.chmod(0o755)


def _stamp(file: str | Path) -> tuple[int, int]:
    try:
        status = os.stat(file)
    except OSError:
        return 0, -1
    return status.st_mtime_ns, status.st_size


def command_line(program: Program) -> tuple[list[str], str]:
    """What to run, and where: in the config's folder while its files are untouched, else in their copy."""
    command = program.command
    assert command
    if command.stamps is not None and all(_stamp(file) == old for file, old in command.stamps.items()):
        return list(command.words), command.folder
    mirror = os.path.normpath(os.path.join(program.root, command.mirror))
    os.makedirs(mirror, exist_ok=True)

    def moved(word: str) -> str:
        if not os.path.isabs(word):
            return word
        copy = os.path.normpath(os.path.join(mirror, os.path.relpath(word, command.folder)))
        return copy if copy.startswith(program.root) and os.path.isfile(copy) else word

    return [moved(word) for word in command.words], mirror

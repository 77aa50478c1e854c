"""Load a game from an organiser's own file or folder."""

import shutil
import stat
import sys
import traceback
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from ladder.core.errors import GameFault, UsageError, traceback_lines
from ladder.core.hashing import digest, short_hash
from ladder.core.limits import MB
from ladder.games.contract import AnyGame, Game

MAIN_FILE = "game.py"

_MODULE_PREFIX = "ladder_game_"
_MOST_FILES, _MOST_BYTES = 1000, 50 * MB
_ONLY_FOR_SHOW = (".md", ".js", ".css", ".html", "starter.txt")  # so changing one keeps the matches


def files_of(path: Path) -> dict[str, Path]:
    """All of a game's files, by their names within it."""
    if not path.is_dir():
        return {path.name: path}
    files, size = {}, 0
    for file in _walk(path):
        files[file.relative_to(path).as_posix()] = file
        size += file.stat().st_size
        if len(files) > _MOST_FILES or size > _MOST_BYTES:
            limit = f"{_MOST_FILES:,} files and {_MOST_BYTES // MB} MB"
            raise UsageError(f"{path} is over a game's limit of {limit}; give the game a folder of its own")
    return files


def with_its_name(path: Path) -> dict[str, Path]:
    """Its files, by their names in a folder that the game is copied into."""
    return {file.relative_to(path.parent).as_posix(): file for file in files_of(path).values()}


def copy_game(path: Path, folder: Path) -> Path:
    """Without any files beside it, since those are no part of its version, and so may not be read."""
    for name, file in with_its_name(path).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, folder / name)
    return (folder / path.name).resolve()


def has_same_files(path: Path, other: Path) -> bool:
    ours, theirs = files_of(path), files_of(other)
    is_alike = other.exists() and ours.keys() == theirs.keys()
    return is_alike and all(read_file(file) == read_file(theirs[name]) for name, file in ours.items())


def read_file(file: Path) -> tuple[bytes, bool]:
    """Its content, and whether it is executable, since a game may run a program of its own."""
    return file.read_bytes(), bool(file.stat().st_mode & stat.S_IXUSR)


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)
        elif path.is_file():
            yield path


def code_hash(path: Path) -> str:
    hashes = {
        name if path.is_dir() else "": _file_hash(file.read_bytes())
        for name, file in files_of(path).items()
        if not name.endswith(_ONLY_FOR_SHOW)
    }
    return digest(hashes)


def _file_hash(content: bytes) -> str:
    """It stays the same when an editor or Git changes the line ends. As in Git, text has no zero byte."""
    return short_hash(
        content if b"\0" in content else b"\n".join(content.removeprefix(BOM_UTF8).splitlines())
    )


def fault_of_own_game(error: Exception) -> GameFault | None:
    """For an error that nothing expected. It is a game's fault if it came through that game's own code."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if str(frame.f_globals.get("__name__")).startswith(_MODULE_PREFIX):
            return GameFault.of(error, f"the game in {frame.f_code.co_filename} failed")
    return None


def load_game(path: Path, code: str) -> type[AnyGame]:
    """Run the file, or the folder's main file as a package, and find the game in it."""
    main = path / MAIN_FILE if path.is_dir() else path
    module = ModuleType(f"{_MODULE_PREFIX}{digest(str(path), code)}")  # not its file's name, such as chess
    module.__file__ = str(main)
    if path.is_dir():
        module.__path__, module.__package__ = [str(path)], module.__name__
    sys.modules[module.__name__] = module
    # Python would trust its cache of a file that was edited within the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(main.read_bytes(), main, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise UsageError(*_why_it_does_not_load(main, error)) from None
    finally:
        sys.dont_write_bytecode = before
    kind = _game_in(module, main)
    if "name" not in vars(kind):
        kind.name = path.name if path.is_dir() else path.stem
    kind.summary = kind.summary or (kind.__doc__ or module.__doc__ or "").strip().partition("\n")[0]
    return kind


def _why_it_does_not_load(main: Path, error: BaseException) -> list[str]:
    cure = "mend it, and run again"
    if isinstance(error, ModuleNotFoundError) and main.with_name(f"{error.name}.py").exists():
        cure = f"keep the game's files in a folder with a {MAIN_FILE}, and write `from . import {error.name}`"
    trace = traceback.TracebackException.from_exception(error)
    del trace.stack[:1]
    return [f"{main} does not load; {cure}", *traceback_lines(trace)]


def _game_in(module: ModuleType, main: Path) -> type[AnyGame]:
    kinds = [
        value
        for value in dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
        if issubclass(value, Game) and value.__module__.startswith(module.__name__)
    ]
    leaves = [kind for kind in kinds if not any(kind in other.__mro__[1:] for other in kinds)]
    if not leaves:
        cure = "`ladder new NAME --kind game` writes one to start from"
        raise UsageError(f"{main} defines no subclass of ladder.games.Game; {cure}")
    if len(leaves) > 1:
        names = ", ".join(kind.__name__ for kind in leaves)
        raise UsageError(f"{main} defines several games ({names}); give each a file of its own")
    return leaves[0]

"""Make a tidy bot of what an author hands in: a zip, a notebook, or a folder that is laid out otherwise."""

import json
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE
from ladder.core.errors import listed
from ladder.runtime.bot_files import BotFile, Files, UnusableFiles, read_files
from ladder.submissions.archive import is_archive, read_archive
from ladder.submissions.bot_layout import AS_TEXT, NOTEBOOK, misnamed_description
from ladder.submissions.kit_files import without_the_kit
from ladder.submissions.notebook import read_notebook

_MAX_NAMED = 6
_QUOTED_NAME = re.compile(r"""["'/\\]([^"'/\\\n]{1,100})(?=["'])""")  # the last part of a path in quotes

_CLASS = re.compile(rb"^class[ \t]+(\w+)\s*\(([^()]{0,500})\)", re.MULTILINE)
_BOT_ALIAS = re.compile(rb"\bBot[ \t]+as[ \t]+(\w+)")
_MOST_GENERATIONS = 10


class Unpacked(NamedTuple):
    files: Files
    is_folder: bool  # or else it is the one file
    left_out: tuple[str, ...] = ()  # files that came with it, outside the bot's folder


def unpack(path: Path) -> Unpacked:
    """Raises UnusableFiles, also where it is unclear which bot is meant."""
    if path.is_dir():
        return the_bot_among(read_files(path, [path], follow_links=True))
    if is_archive(path.name):
        with path.open("rb") as file:
            return the_bot_among(read_archive(path.name, file))
    files = _as_python(read_files(path.parent, [path], follow_links=True))
    return Unpacked(files, is_folder=False) if len(files) == 1 else the_bot_among(files)


def _as_python(files: Files) -> Files:
    """With Python files in place of any notebook, and of any source that was saved as text."""
    found = {name: file for name, file in files.items() if not name.lower().endswith((NOTEBOOK, AS_TEXT))}
    for name, file in files.items():
        path = PurePosixPath(name)
        if name.lower().endswith(AS_TEXT):
            found.setdefault(path.with_suffix("").as_posix(), file)
        elif name.lower().endswith(NOTEBOOK):
            code, written = read_notebook(file.content)
            is_only_a_wrapper = bool(_python_mains(written)) and not files_with_a_bot({name: code})
            if not is_only_a_wrapper:
                found[path.with_suffix(".py").as_posix()] = BotFile(code, is_executable=False)
            found |= {(path.parent / inner).as_posix(): one for inner, one in written.items()}
    return found


def the_bot_among(files: Files) -> Unpacked:
    files = without_the_kit(files)
    marks = sorted(name for name in files if PurePosixPath(name).name in (DEFAULT_MAIN, DESCRIPTION_FILE))
    if DEFAULT_MAIN in marks or DESCRIPTION_FILE in marks:
        return Unpacked(files, is_folder=True)
    homes = {PurePosixPath(name).parent: name for name in marks}
    tidy = [mark for home, mark in homes.items() if homes.keys().isdisjoint(home.parents)]
    loose = {
        name: file for name, file in files.items() if homes.keys().isdisjoint(PurePosixPath(name).parents)
    }
    mains = tidy + _python_mains(loose)
    if not mains:  # a notebook beside Python files mostly just trains or tries them
        files = _as_python(files)
        mains = _python_mains(files) or _the_only_python_file(files)
    if not mains and (cure := misnamed_description([PurePosixPath(name).name for name in files])):
        raise UnusableFiles(cure)
    if len(mains) != 1:
        raise UnusableFiles(_why_unclear(mains))
    main = PurePosixPath(mains[0])
    top = main.parent if main.name == DESCRIPTION_FILE else _top_folder(main.parent, files)
    inside = {
        PurePosixPath(name).relative_to(top).as_posix(): file
        for name, file in files.items()
        if PurePosixPath(name).is_relative_to(top)
    }
    if (within := main.relative_to(top).as_posix()) not in (DEFAULT_MAIN, DESCRIPTION_FILE):
        line = f"main: {json.dumps(within, ensure_ascii=False)}\n"
        inside[DESCRIPTION_FILE] = BotFile(line.encode(), is_executable=False)
    left_out = sorted(name for name in files if not PurePosixPath(name).is_relative_to(top))
    return Unpacked(inside, is_folder=True, left_out=tuple(left_out))


def _top_folder(home: PurePosixPath, files: Files) -> PurePosixPath:
    """The main file's own; or one further out, where its code names a file there, as src/ may data/."""
    paths = {PurePosixPath(name): file for name, file in files.items()}
    code = b"".join(
        file.content for path, file in paths.items() if path.is_relative_to(home) and path.suffix == ".py"
    )
    quoted = set(_QUOTED_NAME.findall(code.decode(errors="replace")))
    named = [path for path in paths if not path.is_relative_to(home) and path.name in quoted]
    return next(top for top in (home, *home.parents) if all(path.is_relative_to(top) for path in named))


def _python_mains(files: Files) -> list[str]:
    return files_with_a_bot(
        {name: file.content for name, file in files.items() if name.lower().endswith(".py")}
    )


def _the_only_python_file(files: Files) -> list[str]:
    """Loading it will say what is wrong with it."""
    python = [name for name in files if name.lower().endswith(".py")]
    return python if len(python) == 1 else []


def _why_unclear(mains: list[str]) -> str:
    if not mains:
        cure = (
            f"name the main file {DEFAULT_MAIN}, or for another language add a {DESCRIPTION_FILE} with `run`"
        )
        return f"it has no {DEFAULT_MAIN}, and no other file defines a Bot subclass; {cure}"
    names = listed(mains, _MAX_NAMED)
    return f"it holds several bots ({names}); keep one, or name it as `main` in a {DESCRIPTION_FILE}"


def files_with_a_bot(sources: Mapping[str, bytes]) -> list[str]:
    """Those that define a Bot subclass that no other extends. A syntax error does not hide one."""
    sources = {name: source for name, source in sources.items() if not _is_test(name)}
    classes = [
        (file, name, set(re.findall(rb"\w+", bases)))
        for file, source in sources.items()
        for name, bases in _CLASS.findall(source)
    ]
    bots = {b"Bot", *(alias for source in sources.values() for alias in _BOT_ALIAS.findall(source))}
    for _ in range(_MOST_GENERATIONS):
        bots |= {name for _, name, bases in classes if bases & bots}
    extended = {base for _, name, bases in classes for base in bases - {name}}
    return sorted({file for file, name, bases in classes if bases & bots and name not in extended - {b"Bot"}})


def _is_test(name: str) -> bool:
    path = PurePosixPath(name)
    return path.name.startswith("test_") or path.stem.endswith("_test") or "tests" in path.parts

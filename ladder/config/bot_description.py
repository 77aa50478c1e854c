"""Read a ladder-bot.yaml, in which a folder says how it is built and run."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Annotated

from msgspec import Meta, Struct

from ladder.config.reader import Reader
from ladder.config.yaml_tree import Node, parse
from ladder.core.errors import Problems, UsageError
from ladder.core.text_files import decode
from ladder.games.registry import canonical

DESCRIPTION_FILE = "ladder-bot.yaml"
DEFAULT_MAIN = "bot.py"

_KEYS = ["build", "run", "main", "class", "games"]
_MAX_BYTES = 16 * 1024
_SHELL_OPERATORS = {"&&", "||", "|", ";", "<", ">", "2>"}
_BACKSLASH_IN_A_PATH = re.compile(r"\\[\w.]")  # which a shell would silently drop
_Word = Annotated[str, Meta(min_length=1, max_length=100)]


class BotDescription(Struct, frozen=True):
    build: str | None = None  # for a shell
    run: tuple[str, ...] = ()
    main: str = DEFAULT_MAIN  # unless it has `run`
    class_name: str | None = None
    games: tuple[str, ...] | None = None


def read_description(data: bytes) -> BotDescription:
    """Raises UsageError."""
    if len(data) > _MAX_BYTES:
        raise UsageError(f"{DESCRIPTION_FILE}: is over the limit of 16 kB; put a long build in a script")
    problems = Problems()
    reader = Reader(Path(os.devnull), problems)  # it names no file to be read
    root = parse(decode(data, DESCRIPTION_FILE).text, DESCRIPTION_FILE, problems)
    given = reader.mapping(root, _KEYS, "")
    games = reader.read(given.get("games"), tuple[_Word, ...], "games")
    description = BotDescription(
        build=_read_build(given["build"], reader) if "build" in given else None,
        run=_read_run(given, reader) if "run" in given else (),
        main=_read_main(given["main"], reader) if "main" in given else DEFAULT_MAIN,
        class_name=reader.read(given.get("class"), _Word, "class"),
        games=tuple(canonical(name.strip()) for item in games for name in item.split(",")) if games else None,
    )
    problems.check()
    return description


def _read_build(node: Node, reader: Reader) -> str:
    script = "\n".join(reader.read(node, tuple[str, ...], "build") or ())
    if "\0" in script:
        reader.problems.add(node.where, "build", "has a null character; remove it")
    return script


def _read_run(given: dict[str, Node], reader: Reader) -> tuple[str, ...]:
    node, complain = given["run"], reader.problems.add
    words = _read_words(node, reader)
    if isinstance(node.value, str) and _BACKSLASH_IN_A_PATH.search(node.value):
        complain(
            node.where, "run", "has a backslash in a word; write paths with /, or give the words as a list"
        )
    elif not words:
        complain(node.where, "run", "must give the program and its arguments, as in: node bot.js")
    elif isinstance(node.value, str) and _SHELL_OPERATORS.intersection(words):
        complain(node.where, "run", "is one program, with no shell; put earlier steps under `build`")
    for key in ("main", "class"):
        if key in given:
            complain(given[key].where, key, "is for a Python bot without `run`; remove one of the two")
    return tuple(words)


def _read_words(node: Node, reader: Reader) -> list[str]:
    """From a list, or from a line as a shell splits it. Empty if they cannot be read."""
    words: list[str] = []
    if isinstance(node.value, str):
        with suppress(ValueError):  # a quote is left open
            words = shlex.split(node.value)
    else:
        words = reader.read(node, tuple[str, ...], "run") or []
    return [] if any("\0" in word for word in words) else words


def _read_main(node: Node, reader: Reader) -> str:
    written = reader.read(node, _Word, "main") or DEFAULT_MAIN
    main = PurePosixPath(written.strip().replace("\\", "/"))
    if main.is_absolute() or ".." in main.parts or ":" in written or main.suffix.lower() != ".py":
        why = "must be a .py file in the bot's folder; for another language, give `run`"
        reader.problems.add(node.where, "main", why)
    return main.as_posix()

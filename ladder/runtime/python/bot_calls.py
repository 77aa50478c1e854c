"""Call a bot's methods, and put what goes wrong in them into words."""

import os
import random
import reprlib
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

from ladder.bot import Bot
from ladder.core.records import FaultKind
from ladder.games.contract import AnyGame
from ladder.runtime.connection import BotFault

_OUR_FOLDER = os.path.dirname(__file__)
_LONGEST_DETAIL = 8000
_LONGEST_SUMMARY = 200
_HINTS = {
    "ModuleNotFoundError": "A bot with modules of its own is a folder with a bot.py: name that folder.",
    "PermissionError": "In the sandbox, a bot reads only its own files, and writes none; `print` is its log.",
    "BdbQuit": "A debugger cannot open here; use `ladder replay --bot --break`.",
}
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 120


def new_bot(
    bot_class: type[Bot],
    params: dict[str, Any],
    game: AnyGame,
    seat: int,
    seed: int,
    clock: Callable[[], float],
) -> Bot:
    """Its members are set first, so that its `__init__` can use them without calling ours."""
    bot = bot_class.__new__(bot_class)
    for name, value in (("seat", seat), ("rng", Random(seed)), ("game", game), ("_ladder_clock", clock)):
        object.__setattr__(bot, name, value)
    bot.__init__(**params)  # type: ignore[misc]
    return bot


def move_index(answer: object, legal: tuple[str, ...]) -> int:
    """Where a bot's answer stands among the legal moves."""
    if isinstance(answer, str):
        try:
            return legal.index(answer)
        except ValueError:
            summary = "returned a move that is not legal now"
    else:
        summary = "returned something that is no move"
    try:
        shown = _brief.repr(answer)[:300]
    except Exception:
        shown = f"an unprintable {type(answer).__name__}"
    raise BotFault(FaultKind.ILLEGAL, summary, f"It returned {shown}\nLegal: {', '.join(legal)}")


def describe_exception(error: BaseException, root: str, loading: bool = False) -> BotFault:
    """The fault for an exception from a bot whose files are in `root`."""
    if isinstance(error, BotFault):
        return error
    if loading:
        kind = FaultKind.LOAD
    else:
        kind = FaultKind.MEMORY if isinstance(error, MemoryError) else FaultKind.ERROR
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [
        frame for frame in trace.stack if not frame.filename.startswith((_OUR_FOLDER, "<frozen importlib"))
    ]
    prefix = os.path.join(root, "")
    detail = _detail(error, "".join(trace.format()).replace(prefix, ""))
    places = [(frame.filename, frame.lineno) for frame in trace.stack]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    for path, line in reversed(places):
        if path.startswith(prefix):  # the last line of the bot's own, since the rest is in a library
            return fault_at(kind, path.removeprefix(prefix), line, _cause(error), detail)
    return BotFault(kind, _encodable(_cause(error)[:_LONGEST_SUMMARY]), detail)


def fault_at(kind: FaultKind, file: str, line: int | None, cause: str, detail: str = "") -> BotFault:
    line = line if isinstance(line, int) and line > 0 else 1
    summary = f"{file}, line {line}: {cause}"[:_LONGEST_SUMMARY]
    return BotFault(kind, _encodable(summary), detail, _encodable(file), line)


def _cause(error: BaseException) -> str:
    """Not the exception's own message, which may quote the bot."""
    if isinstance(error, SyntaxError):
        return str(error.msg)
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"no module named {error.name!r}"
    return type(error).__name__


def _detail(error: BaseException, trace: str) -> str:
    detail = trace.rstrip()
    if hint := _HINTS.get(type(error).__name__):
        detail += f"\n{hint}"
    if len(detail) > _LONGEST_DETAIL:
        half = _LONGEST_DETAIL // 2
        detail = f"{detail[:half]}\n[...]\n{detail[-half:]}"
    return _encodable(detail)


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def seed_globals(seed: int) -> None:
    random.seed(seed + 1)  # not the stream of self.rng
    if numpy := sys.modules.get("numpy"):
        with suppress(AttributeError):  # a bot's own module of that name
            numpy.random.seed(seed % 2**32)

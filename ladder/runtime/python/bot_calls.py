"""Call a bot's methods, and put what goes wrong in them into words."""

import math
import os
import reprlib
import traceback
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, TypeVar

from ladder.bot import Bot
from ladder.core.records import FaultKind
from ladder.games.contract import AnyGame, NotGivenError
from ladder.runtime.connection import BotFault
from ladder.runtime.python.hints import hint_for, hint_for_timeout
from ladder.runtime.settings import BotSnapshot

B = TypeVar("B", bound=Bot)

_OUR_FOLDER = os.path.dirname(__file__)
_LONGEST_DETAIL = 8000
_LONGEST_SUMMARY = 200
_DIGITS = 6  # of a move's value, so that a rounding error is no loss
_LIBRARY_FRAMES = 2  # that are shown at each end of a long call into a library
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 120


def match_members(
    game: AnyGame, seat: int, seed: int, clock: Callable[[], float], match_clock: Callable[[], float]
) -> dict[str, object]:
    """What a match gives a bot."""
    return {
        "seat": seat,
        "rng": Random(seed),
        "game": game,
        "_ladder_clock": clock,
        "_ladder_match_clock": match_clock,
    }


def new_bot(bot_class: type[B], params: dict[str, Any], members: dict[str, object]) -> B:
    """Its members are set first, so that its `__init__` can use them without calling ours."""
    bot = bot_class.__new__(bot_class)
    for name, value in members.items():
        object.__setattr__(bot, name, value)  # past any __setattr__ of its own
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
    raise _bad_answer(summary, answer, legal)


def listed_values(answer: Any, legal: tuple[str, ...]) -> list[float]:
    """What `move_values` gave, by move or in the order of the legal moves, as a list in that order."""
    if isinstance(answer, Mapping) and (missing := [move for move in legal if move not in answer]):
        raise _bad_answer(f"returned a dict that has no key {missing[0]!r}", answer, legal)
    try:
        values = [answer[move] for move in legal] if isinstance(answer, Mapping) else list(answer)
        numbers = [round(math.fsum([value]), _DIGITS) for value in values]  # float() would take text too
    except (TypeError, ValueError, OverflowError):
        numbers = []
    if len(numbers) != len(legal):
        raise _bad_answer("did not return a number for each legal move", answer, legal)
    if not all(0 <= number <= 1 for number in numbers):
        raise _bad_answer("returned a value that is not from 0 to 1", answer, legal)
    return numbers


def _bad_answer(summary: str, answer: object, legal: tuple[str, ...]) -> BotFault:
    try:
        shown = _brief.repr(answer)[:300]
    except Exception:
        shown = f"an unprintable {type(answer).__name__}"
    return BotFault(FaultKind.ILLEGAL, summary, f"It returned {shown}\nLegal: {', '.join(legal)}")


def describe_exception(error: BaseException, snapshot: BotSnapshot, loading: bool = False) -> BotFault:
    """The fault for an exception from that bot."""
    if isinstance(error, BotFault):
        return error
    if loading:
        kind = FaultKind.LOAD
    else:
        kind = FaultKind.MEMORY if isinstance(error, MemoryError) else FaultKind.ERROR
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = _without_our_frames(trace.stack)
    places = [(frame.filename, frame.lineno) for frame in trace.stack]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    detail = _detail("".join(trace.format()) + hint_for(error, snapshot), snapshot.root)
    if place := _last_own_place(places, snapshot.root):
        return fault_at(kind, *place, _cause(error), detail)
    return BotFault(kind, _encodable(_cause(error)[:_LONGEST_SUMMARY]), detail)


def describe_stack(stack: Iterable[traceback.FrameSummary], root: str) -> BotFault:
    """Where a bot was when its time ran out. The summary is the caller's to give."""
    frames = _without_our_frames(stack)
    file, line = _last_own_place([(frame.filename, frame.lineno) for frame in frames], root) or (None, None)
    own = [at for at, frame in enumerate(frames) if _last_own_place([(frame.filename, 0)], root)]
    lines = traceback.format_list(frames[own[0] if own else 0 :])
    calls_into_libraries = len(frames) - 1 - own[-1] if own else 0
    if calls_into_libraries > 2 * _LIBRARY_FRAMES:
        left_out = calls_into_libraries - 2 * _LIBRARY_FRAMES
        first, last = frames[own[0] : own[-1] + 1 + _LIBRARY_FRAMES], frames[-_LIBRARY_FRAMES:]
        lines = [*traceback.format_list(first), f"  [{left_out} more calls]\n", *traceback.format_list(last)]
    hint = hint_for_timeout(frame.filename for frame in frames)
    detail = _detail("".join(["It was here (most recent call last):\n", *lines, hint]), root)
    return BotFault(FaultKind.TIMEOUT, "", detail, file and _encodable(file), line)


def _without_our_frames(stack: Iterable[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    return [frame for frame in stack if not frame.filename.startswith((_OUR_FOLDER, "<frozen importlib"))]


def _last_own_place(places: list[tuple[str, int | None]], root: str) -> tuple[str, int | None] | None:
    """The last line of the bot's own, since the rest is in a library."""
    prefix = os.path.join(root, "")
    for path, line in reversed(places):
        if path.startswith(prefix):
            return path.removeprefix(prefix).replace(os.sep, "/"), line
    return None


def fault_at(kind: FaultKind, file: str, line: int | None, cause: str, detail: str = "") -> BotFault:
    line = line if isinstance(line, int) and line > 0 else 1
    summary = f"{file}, line {line}: {cause}"[:_LONGEST_SUMMARY]
    return BotFault(kind, _encodable(summary), detail, _encodable(file), line)


def _cause(error: BaseException) -> str:
    """Not the exception's own message, which may quote the bot."""
    if isinstance(error, SyntaxError):
        return str(error.msg)
    if isinstance(error, NotGivenError):
        return "it calls something that this game does not give, such as sample"
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"no module named {error.name!r}"
    return type(error).__name__


def _detail(text: str, root: str) -> str:
    detail = text.replace(os.path.join(root, ""), "").rstrip()
    if len(detail) > _LONGEST_DETAIL:
        half = _LONGEST_DETAIL // 2
        detail = f"{detail[:half]}\n[...]\n{detail[-half:]}"
    return _encodable(detail)


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()

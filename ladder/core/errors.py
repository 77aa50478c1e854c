"""Errors that reach the user as a message, never as a traceback."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from traceback import TracebackException

_MAX_SHOWN = 40


class LadderError(Exception):
    """Takes one argument a line, so that a line break in a user's text cannot forge a line.

    A line that is indented belongs to the one before it.
    """

    def __str__(self) -> str:
        return "\n".join(self.args)


class RunError(LadderError, RuntimeError):
    """The request was valid, but the work could not be done. The message gives the cause."""


class UnreadableData(RunError):
    """A value that was stored cannot be decoded. Whoever has the file open says which that is."""


class UsageError(LadderError, ValueError):
    """A config, argument or input file is wrong. The message says what to change."""


class TooFewBots(UsageError):
    """Not enough bots can play. A hosted ladder waits for more."""


class GameFault(RunError):
    """A game's own code failed. The message has its traceback, and the match that shows it."""

    @classmethod
    def of(cls, error: BaseException, what: str, *more: str) -> "GameFault":
        heading = f"{what}. No bot is at fault, so mend the game and run again"
        return cls(heading, *traceback_lines(TracebackException.from_exception(error)), *more)


def labelled_lines(label: str, lines: Iterable[str]) -> list[str]:
    """An error's lines behind a word such as `Error`, apart from those that belong to the line before."""
    return [line if line.startswith("  ") else f"{label}: {line}" for line in lines]


def lines_of(error: Exception) -> list[str]:
    return list(error.args) if isinstance(error, LadderError) else [str(error)]


def warning_lines(error: Exception) -> list[str]:
    """For an error that a server outlives."""
    return labelled_lines("Warning", lines_of(error))


def traceback_lines(trace: TracebackException) -> list[str]:
    return [f"  {line}" for line in "".join(trace.format()).splitlines()]


@contextmanager
def needs_the_learn_extra(what: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        cure = "in ladder's checkout, run `pip install '.[learn]'`; or else `pip install numba pettingzoo`"
        raise ImportError(f"{what} needs {error.name}, which is in the `learn` extra; {cure}") from None


@contextmanager
def needs_extra(extra: str, what: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        cure = f"in ladder's checkout, run `pip install '.[{extra}]'`"
        raise UsageError(f"{what} needs {error.name}, which is in the `{extra}` extra; {cure}") from None


def nearest(word: str, valid: Iterable[str]) -> str | None:
    """The valid spelling that `word` may be a slip for."""
    return next(iter(get_close_matches(word[:100].lower(), list(valid), n=1)), None)


def suggest(word: str, valid: Iterable[str]) -> str:
    """Name the nearest valid spelling, or else the choices."""
    choices = list(valid)
    if meant := nearest(word, choices):
        return f"did you mean {meant}?"
    if not choices:
        return "remove it"
    return f"choose from {listed(choices)}"


def listed(names: Sequence[str], most: int = 20, separator: str = ", ") -> str:
    """The first few, with dots for any more."""
    return separator.join([*names[:most], "..."] if len(names) > most else names)


class Problems:
    """Collects what is wrong, so that the user hears it all at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, where: str, key: str, why: str) -> None:
        self.found.append(f"{where}: {key}: {why}" if key else f"{where}: {why}")

    def check(self) -> None:
        """Raise UsageError if there are any."""
        found = list(dict.fromkeys(self.found))
        if len(found) > _MAX_SHOWN:
            raise UsageError(*found[:_MAX_SHOWN], f"and {len(found) - _MAX_SHOWN} more")
        if found:
            raise UsageError(*found)

"""What the runner tells the web process."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from ladder.core.errors import warning_lines
from ladder.core.progress import ProgressListener


class Notice(Struct, tag=True):
    """For the organiser alone."""

    lines: list[str]


class State(Struct, tag=True):
    value: Literal["well", "too few bots", "failed"]


class NewResults(Struct, tag=True):
    """The store has ratings that someone is waiting for."""


News = Notice | State | NewResults


def warning_of(error: Exception) -> Notice:
    return Notice(warning_lines(error))


class ToOrganiser(ProgressListener):
    def __init__(self, tell: Callable[[News], None]) -> None:
        self._tell = tell

    def notify(self, message: str) -> None:
        self._tell(Notice([message]))

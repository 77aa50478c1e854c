"""Which of a bot's own functions take its time."""

import cProfile
import os
from types import CodeType

from msgspec import Struct

_MOST_FUNCTIONS = 12
_LONGEST_NAME = 200


class FunctionTime(Struct, frozen=True):
    function: str
    file: str  # within the bot
    line: int
    calls: int
    own_time: float  # seconds in its own lines
    total_time: float  # and in all that it calls


class Profiler:
    """Runs inside the bot's process, from the moment that it is made."""

    def __init__(self, root: str) -> None:
        self._prefix = os.path.join(root, "")
        self._profile = cProfile.Profile(builtins=False)  # their time counts as their caller's
        self._profile.enable()

    def slowest(self) -> list[FunctionTime]:
        own = [
            FunctionTime(
                function=entry.code.co_qualname[-_LONGEST_NAME:],
                file=entry.code.co_filename.removeprefix(self._prefix).replace(os.sep, "/")[-_LONGEST_NAME:],
                line=entry.code.co_firstlineno,
                calls=entry.callcount,
                own_time=entry.inlinetime,
                total_time=entry.totaltime,
            )
            for entry in self._profile.getstats()
            if isinstance(entry.code, CodeType) and entry.code.co_filename.startswith(self._prefix)
        ]
        return sorted(own, key=lambda each: -each.total_time)[:_MOST_FUNCTIONS]

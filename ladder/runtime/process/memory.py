"""Hold a bot to its memory limit, and say when a fault was probably that limit's doing."""

import re

from ladder.core.limits import MB
from ladder.core.records import FaultKind
from ladder.runtime.connection import BotFault
from ladder.runtime.process.child import ChildProcess

# Filling memory takes CPU time, so a bot that has used none need not be looked at.
_CPU_BETWEEN_LOOKS = 0.01
_NEARLY_ALL = 0.8
_MOST_THREADS = 256  # more could use up the machine's, and keep another bot from starting one
# How runtimes and libraries put a failed allocation. This only ever adds advice: a fault keeps its kind.
_LAST_WORDS = re.compile(
    r"MemoryError|bad_alloc|out of memory|allocate memory|memory allocation (of|fail|still)"
    r"|insufficient memory|failed to (map segment|allocate)|can't start new thread",
    re.IGNORECASE,
)


class MemoryWatch:
    """For one process. The kernel refuses it private memory past the limit; this catches all the rest."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._last_seen = self._threads = 0
        self.next_look = 0.0  # on the bot's CPU clock
        self.peak: int | None = None

    def look(self, child: ChildProcess) -> int:
        self.next_look = child.cpu() + _CPU_BETWEEN_LOOKS
        if memory := child.memory():
            self._last_seen, self.peak = memory.now, max(self.peak or 0, memory.peak)
            self._threads = memory.threads
        return self._last_seen

    def check(self, child: ChildProcess) -> None:
        if self.look(child) > self._limit:
            raise BotFault(FaultKind.MEMORY, f"used more than {self._named_limit()}")
        if self._threads > _MOST_THREADS:
            raise BotFault(FaultKind.MEMORY, f"had more than the limit of {_MOST_THREADS} threads")

    def explain(self, fault: BotFault, printed: str = "") -> BotFault:
        """Name the limit in a fault that it probably caused."""
        if self.peak is None:  # no limit holds here
            return fault
        died_nearly_full = fault.kind == FaultKind.CRASH and self._last_seen > _NEARLY_ALL * self._limit
        if fault.kind == FaultKind.MEMORY or died_nearly_full or _LAST_WORDS.search(fault.detail + printed):
            fault.summary += f", probably at {self._named_limit()}"
        return fault

    def _named_limit(self) -> str:
        return f"limits.memory ({self._limit / MB:,.0f} MB)"

"""Decide when a bot that has not answered is out of time, and measure how long it idles."""

from time import monotonic

from ladder.core.records import FaultKind
from ladder.runtime.connection import BotFault
from ladder.runtime.process.child import TICK, ChildProcess

# A longer gap between two looks means that we were held up ourselves, as on a paused machine.
_LONGEST_GAP = 0.25


class Idled(BotFault):
    """A timeout that was spent waiting."""


def out_of_cpu(limit: float) -> BotFault:
    return BotFault(FaultKind.TIMEOUT, f"used more than the {limit:.3g} s of CPU time that it had")


class TimeoutWatch:
    """Made only when an answer is slow, so that quick ones pay for none of this."""

    def __init__(self, child: ChildProcess, cpu_before: float, limit: float, grace: float) -> None:
        self._child, self._cpu_before, self._limit, self._grace = child, cpu_before, limit, grace
        self._last_look = monotonic()
        self._wall = 0.0
        self._busy_before: float | None = None

    def check(self) -> None:
        child, now = self._child, monotonic()
        cpu = child.cpu()
        if cpu - self._cpu_before > self._limit + child.clock_slack:
            raise out_of_cpu(self._limit)
        if now - self._last_look < TICK:
            return
        if child.has_exited():
            raise EOFError  # one of its children holds the pipe open
        self._wall += min(now - self._last_look, _LONGEST_GAP)
        self._last_look = now
        # Waiting for a free core is not the bot's doing, so an overloaded machine times nobody out.
        busy = cpu + child.kept_waiting()
        if self._busy_before is None:
            self._busy_before = busy
        idle = self._wall - (busy - self._busy_before)
        if idle > self._limit + self._grace or self._wall > 20 * self._limit + 5:
            raise Idled(FaultKind.TIMEOUT, f"slept or waited past its limit of {self._limit:.3g} s")


class IdleMeter:
    """The time for which a bot neither ran nor waited for a core. Where in doubt, it favours the bot."""

    TICK = 0.004  # a nap of up to three of these can go unseen

    def __init__(self, child: ChildProcess) -> None:
        self._child = child
        self._busy_before = child.cpu() + child.kept_waiting()
        self._last_look = monotonic()
        self._wall = self._last_gap = 0.0

    def note_no_answer(self) -> None:
        """That only proves that there was none at the look before: since then, we may have been held up."""
        now = monotonic()
        self._wall += self._last_gap
        self._last_gap, self._last_look = min(now - self._last_look, _LONGEST_GAP), now

    def seconds(self) -> float:
        busy = self._child.cpu() + self._child.kept_waiting() - self._busy_before
        return max(0.0, self._wall - busy - self._child.clock_slack)

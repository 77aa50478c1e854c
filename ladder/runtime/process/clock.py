"""Decide when a bot that has not answered is out of time, and measure how long it idles."""

from time import monotonic

from ladder.core.records import FaultKind
from ladder.runtime.connection import BotFault
from ladder.runtime.process.child import TICK, ChildProcess

# A longer gap between two looks means that we were held up ourselves, as on a paused machine.
_LONGEST_GAP = 0.25
# For each second of CPU time, the seconds that a bot may have lost to the machine without our seeing it.
_DOUBT, _DOUBT_WHERE_WAITS_ARE_HIDDEN = 0.5, 20


class Idled(BotFault):
    """A timeout that was spent waiting."""


def out_of_cpu(limit: float) -> BotFault:
    return BotFault(FaultKind.TIMEOUT, f"used more than the {limit:.3g} s of CPU time that it had")


def _since(before: dict[str, float], now: dict[str, float]) -> list[float]:
    return [seconds - before.get(thread, 0) for thread, seconds in now.items()]


class TimeoutWatch:
    """Made only when an answer is slow, so that quick ones pay for none of this."""

    def __init__(self, child: ChildProcess, cpu_before: float, limit: float, grace: float) -> None:
        self._child, self._cpu_before, self._limit, self._grace = child, cpu_before, limit, grace
        self._last_look = monotonic()
        self._wall = 0.0
        self._first_look: tuple[float, dict[str, float]] | None = None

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
        waits = child.kept_waiting()
        self._first_look = self._first_look or (cpu, waits)
        cpu_then, waits_then = self._first_look
        waited = _since(waits_then, waits)
        idle = self._wall - (cpu - cpu_then) - sum(waited)
        # A bot's threads can run up their sum by waiting for each other, but not the wait of any one.
        if idle > self._limit + self._grace or self._wall - max(waited, default=0) > 20 * self._limit + 5:
            raise Idled(FaultKind.TIMEOUT, f"slept or waited past its limit of {self._limit:.3g} s")


class IdleMeter:
    """The time for which a bot neither ran nor waited for a core. Where in doubt, it favours the bot."""

    TICK = 0.004  # a nap of up to three of these can go unseen

    def __init__(self, child: ChildProcess) -> None:
        self._child = child
        self._cpu_before, self._waits_before = child.cpu(), child.kept_waiting()
        self._last_look = monotonic()
        self._wall = self._last_gap = 0.0

    def note_no_answer(self) -> None:
        """That only proves that there was none at the look before: since then, we may have been held up."""
        now = monotonic()
        self._wall += self._last_gap
        self._last_gap, self._last_look = min(now - self._last_look, _LONGEST_GAP), now

    def may_exceed(self, seconds: float) -> bool:
        """A quick test, which asks nothing of the system."""
        return self._wall > seconds

    def seconds(self) -> tuple[float, float]:
        """How long it seems to have idled; and how much of that no busy machine could explain."""
        cpu, waits = self._child.cpu() - self._cpu_before, self._child.kept_waiting()
        idle = self._wall - cpu - sum(_since(self._waits_before, waits)) - self._child.clock_slack
        doubt = cpu * (_DOUBT if waits else _DOUBT_WHERE_WAITS_ARE_HIDDEN)
        return max(0.0, idle), max(0.0, idle - doubt)

"""What all bots in a process of their own have in common: the clock, and what their death means."""

import math
import signal
import time
from abc import abstractmethod

from ladder.core.records import FaultKind
from ladder.games.contract import AnyGame
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection, BotFault, ProcessLost
from ladder.runtime.process.child import ChildProcess, Garbled, Launcher
from ladder.runtime.process.clock import TimeoutWatch, out_of_cpu

MOVE_GRACE = 1.0  # seconds that a bot may be idle beyond its limit
LOAD_GRACE = 0.25
_EXIT_WAIT = 0.25
_SIGKILL = 9


class ProcessConnection(BotConnection):
    def __init__(self, snapshot: BotSnapshot, game: AnyGame, launcher: Launcher) -> None:
        super().__init__()
        self._snapshot, self._game, self._launcher = snapshot, game, launcher
        self._limits = launcher.runtime.limits
        self._child: ChildProcess | None = None
        self._cpu = 0.0  # at the last answer: all that it uses from then on is charged to the next
        self._spent = 0.0
        self._match_left = math.inf
        self.slowest = 0.0

    @abstractmethod
    def _is_whole(self, reply: bytes) -> bool:
        """False while more is due. May raise Garbled."""

    @abstractmethod
    def _begin(self, seat: int, seed: int) -> None:
        """Tell the running process about the next match."""

    def start(self, seat: int, seed: int) -> None:
        self._seat, self._match_left = seat, self._limits.match or math.inf
        self._allowance = min(self._limits.move, self._match_left)  # for the next move
        if self._child:
            try:
                return self._begin(seat, seed)
            except BotFault:
                if self._child:
                    raise
                # It broke between matches, which is no fault in this one.
        self.load()
        return self._begin(seat, seed)

    def _charge(self) -> None:
        """Take the last move's time off the match's. A hot path, so it calls neither min nor max."""
        spent = self._spent
        self._match_left -= spent
        if self._match_left < self._allowance:
            self._allowance = self._match_left
        if spent > self.slowest:
            self.slowest = spent

    def _ask(self, request: bytes, limit: float, grace: float) -> bytes:
        """One whole reply within `limit`; or else a BotFault, and the process is gone."""
        child, reply = self._child, b""
        assert child
        try:
            child.send(request)
            reply = child.receive()
            if not self._is_whole(reply):
                watch = TimeoutWatch(child, self._cpu, limit, grace)
                while not self._is_whole(reply := reply + child.receive()):
                    watch.check()
            cpu = child.cpu()
            self._spent, self._cpu = cpu - self._cpu, cpu
            if self._spent > limit:
                raise out_of_cpu(limit)
        except EOFError:
            raise self._death_fault() from None
        except Garbled:
            raise self._garbled_fault(reply) from None
        except BotFault:
            self._kill()
            raise
        return reply

    def _garbled_fault(self, reply: bytes) -> BotFault:
        self._kill()
        return BotFault(FaultKind.ILLEGAL, "sent something other than one answer", f"It sent {reply[:300]!r}")

    def _death_fault(self) -> BotFault:
        exited = self._await_exit()
        status = self._kill()
        if status is None:
            return ProcessLost(FaultKind.CRASH, "lost its parent process")
        if not exited:
            return BotFault(FaultKind.CRASH, "closed its pipes")
        if status >= 0:
            return BotFault(FaultKind.CRASH, f"exited with status {status}")
        names = {each.value: each.name for each in signal.Signals}
        if names.get(-status) == "SIGSYS":
            return BotFault(FaultKind.CRASH, "was killed by SIGSYS, the sandbox's answer to its own SIGKILL")
        fault = ProcessLost if status == -_SIGKILL else BotFault
        return fault(FaultKind.CRASH, f"was killed by {names.get(-status, f'signal {-status}')}")

    def _await_exit(self) -> bool:
        deadline = time.monotonic() + _EXIT_WAIT
        while self._child and not self._child.has_exited():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.002)
        return True

    def _kill(self) -> int | None:
        child, self._child, self._cpu = self._child, None, 0.0
        return child.kill() if child else None

    def printed(self) -> str:
        if self._child:
            self._child.take_printed()
        return self.log.collect()

    def peak_memory(self) -> int | None:
        return self._child.peak_memory() if self._child else None

    def set_paused(self, paused: bool) -> None:
        if self._child:
            self._child.set_paused(paused)

    def close(self) -> None:
        self._kill()

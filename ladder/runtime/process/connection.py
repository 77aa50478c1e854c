"""What all bots in a process of their own have in common: the clock, and what their death means."""

import math
import signal
import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ladder.core.limits import Limits
from ladder.core.records import FaultKind
from ladder.games.contract import AnyGame
from ladder.runtime.connection import BotConnection, BotFault, Footprint, ProcessLost
from ladder.runtime.process.child import TICK, ChildProcess, Garbled, Launch, Launcher, Neighbours
from ladder.runtime.process.clock import Idled, IdleMeter, TimeoutWatch, out_of_cpu
from ladder.runtime.process.memory import MemoryWatch
from ladder.runtime.settings import BotSnapshot

MOVE_GRACE = 1.0  # seconds that a bot may be idle beyond its limit
LOAD_GRACE = 0.25
_EXIT_WAIT = 0.25
_SIGKILL = 9
_CPU_BETWEEN_FOOTPRINTS = 0.02  # seconds; a bot cannot grow without using some


class ProcessConnection(BotConnection):
    _loads_in_begin = False  # True where starting the process cannot be told from starting its first match

    def __init__(
        self, snapshot: BotSnapshot, game: AnyGame, launcher: Launcher, limits: Limits, neighbours: Neighbours
    ) -> None:
        super().__init__()
        self._neighbours = neighbours
        self._snapshot, self._game, self._launcher, self._limits = snapshot, game, launcher, limits
        self._child: ChildProcess | None = None
        self._memory = MemoryWatch(limits.memory)
        self._tick = IdleMeter.TICK if limits.match else TICK
        self._cpu = 0.0  # at the last answer: all that it uses from then on is charged to the next
        self._spent = self._idled = 0.0  # on the last request
        self._match_left = self._idle_left = math.inf
        self._has_played = self._is_single_use = False
        self.load_time = 0.0  # CPU seconds
        self._footprint, self._next_footprint = Footprint(), 0.0

    @abstractmethod
    def _is_whole(self, reply: bytes) -> bool:
        """False while more is due. May raise Garbled."""

    @abstractmethod
    def _begin(self, seat: int, seed: int) -> None:
        """Tell the running process about the next match."""

    def _with_place(self, timeout: BotFault) -> BotFault:
        """Add where the bot is, while its process still runs."""
        return timeout

    def _read_on(self, child: ChildProcess, reply: bytes) -> bytes:
        """The reply so far, with whatever more comes within a tick."""
        return reply + child.receive(self._tick)

    def _launch(self, launch: Launch) -> None:
        self._kill()
        self._child = self._launcher.launch(self.log, launch)
        self._neighbours.awake.add(self._child)
        # Loading may wait for the disk, and when it happens depends on the workers.
        self._idle_left = math.inf
        self._memory, self._next_footprint = MemoryWatch(self._limits.memory), 0.0

    def start(self, seat: int, seed: int) -> None:
        self._match_left = self._limits.match or math.inf
        self._allowance = min(self._limits.move, self._match_left)  # for the next move
        self.start_up = 0.0
        if self._is_single_use:
            self.close()
        if self._child and self._begin_warm(seat, seed):
            return
        began = time.perf_counter()
        try:
            self.load()
            self._begin_match(seat, seed)
        finally:
            self.start_up = time.perf_counter() - began

    def _begin_warm(self, seat: int, seed: int) -> bool:
        """False if the process broke between matches, which is no fault in this one."""
        try:
            self._begin_match(seat, seed)
        except BotFault as fault:
            if self._child:
                raise
            if fault.kind == FaultKind.TIMEOUT and self._has_played:  # it would cost as much every time
                self._is_single_use = True
                what = "was not ready after its last match, so each now has a new process"
                self.lapse = BotFault(fault.kind, f"{what}: it {fault.summary}", fault.detail)
            elif fault.kind == FaultKind.ILLEGAL and self._has_played:
                what = "was started anew, since after its last match it"
                self.lapse = BotFault(fault.kind, f"{what} {fault.summary}", fault.detail)
            return False
        return True

    def _begin_match(self, seat: int, seed: int) -> None:
        self._idle_left = math.inf if self._loads_in_begin else self._limits.idle
        self._begin(seat, seed)
        self._idle_left, self._has_played = min(self._idle_left, self._limits.idle), True

    def _accept_quick_move(self, cpu: float) -> bool:
        """Charge for a whole move that came at once. If it is near a limit, it is left to `_await_move`."""
        spent = cpu - self._cpu
        if spent < self._allowance < self._match_left - spent and cpu < self._memory.next_look:
            self._cpu = cpu
            self._match_left -= spent
            self._move_seconds.append(spent)
            return True
        return False

    def _await_move(self, reply: bytes) -> bytes:
        """The whole reply that begins so. Its time is taken off the match's."""
        self._spent = self._idled = 0.0
        try:
            reply = self._await_reply(reply, self._allowance, MOVE_GRACE)
        except BotFault as fault:
            if fault.kind == FaultKind.TIMEOUT and self._allowance < self._limits.move:
                limit = f"limits.match ({self._limits.match:.3g} s)"
                fault.summary = f"used up {limit}: on its last move it {fault.summary}"
            raise
        finally:
            self._move_seconds.append(self._spent)
        self._match_left -= self._spent + self._idled
        if self._match_left < self._allowance:
            self._allowance = self._match_left if self._match_left > 0 else 0.0
            self._check_match_time()
        return reply

    def _check_match_time(self) -> None:
        assert self._child
        if self._match_left < -self._child.clock_slack:
            self._kill()
            summary = f"used up limits.match ({self._limits.match:.3g} s), in which idling counts"
            raise BotFault(FaultKind.TIMEOUT, summary)

    def _ask(self, request: bytes, limit: float, grace: float) -> bytes:
        assert self._child
        return self._await_reply(self._child.exchange(request)[0], limit, grace)

    def _await_reply(self, reply: bytes, limit: float, grace: float) -> bytes:
        """One whole reply that begins so, within `limit`; or else a BotFault, and the process is gone."""
        child = self._child
        assert child
        try:
            reply = reply or self._read_on(child, reply)
            if not self._is_whole(reply):
                with self._waiting_for(child) as meter:
                    watch = TimeoutWatch(child, self._cpu, limit, grace)
                    while not self._is_whole(reply := self._read_on(child, reply)):
                        self._check_limits(child, meter, watch)
            cpu = child.cpu()
            self._spent, self._cpu = cpu - self._cpu, cpu
            if self._spent > limit and self._spent > limit + child.clock_slack:
                raise out_of_cpu(limit)
            if cpu > self._memory.next_look:
                self._memory.check(child)
        except EOFError:
            raise self._memory.explain(self._death_fault(), self.log.peek()) from None
        except Garbled:
            raise self._garbled_fault(reply) from None
        except BotFault:
            self._kill()
            raise
        return reply

    @contextmanager
    def _waiting_for(self, child: ChildProcess) -> Iterator[IdleMeter]:
        """While an answer is slow to come: the bot has the core to itself, and its idling is counted."""
        with self._neighbours.paused_for(child):
            meter = IdleMeter(child)
            try:
                yield meter
            finally:
                with suppress(EOFError):
                    self._idled, surely_idled = meter.seconds()
                    self._idle_left -= surely_idled
                    self._idle_seconds += surely_idled

    def _check_limits(self, child: ChildProcess, meter: IdleMeter, watch: TimeoutWatch) -> None:
        """After each tick without a whole reply."""
        meter.note_no_answer()
        cpu = child.cpu()
        self._spent = cpu - self._cpu
        if cpu > self._memory.next_look:
            self._memory.check(child)
        try:
            watch.check()
            if meter.may_exceed(self._idle_left) and meter.seconds()[1] > self._idle_left:
                limit = f"limits.idle ({self._limits.idle:.3g} s)"
                raise Idled(FaultKind.TIMEOUT, f"slept or waited for more than {limit} in one match")
        except BotFault as timeout:
            raise self._with_place(timeout) from None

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
        if not child:
            return None
        self._neighbours.awake.discard(child)
        return child.kill()

    def printed(self) -> str:
        if self._child:
            self._child.take_printed()
        return self.log.collect()

    def peak_memory(self) -> int | None:
        """Of its latest process."""
        if self._child:
            with suppress(EOFError):
                self._memory.look(self._child)
        return self._memory.peak

    def footprint(self) -> Footprint:
        if not self._child:
            return Footprint()
        if self._cpu >= self._next_footprint:
            self._footprint = self._child.footprint()
            self._next_footprint = self._cpu + _CPU_BETWEEN_FOOTPRINTS
        return self._footprint

    def set_paused(self, paused: bool) -> None:
        if self._child:
            self._child.set_paused(paused)
            if paused:
                self._neighbours.awake.discard(self._child)
            else:
                self._neighbours.awake.add(self._child)

    def close(self) -> None:
        self._kill()

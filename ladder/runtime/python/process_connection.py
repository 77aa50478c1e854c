"""A Python bot in a process of its own."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from types import NoneType
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from ladder.core.errors import RunError
from ladder.core.limits import Limits
from ladder.core.records import FaultKind
from ladder.games.contract import AnyGame, Move, View
from ladder.games.view_bytes import as_received, view_encoder
from ladder.runtime.connection import BotFault, BotInfo, ProcessLost
from ladder.runtime.process.child import ChildProcess, Garbled, Launch, Launcher, Neighbours
from ladder.runtime.process.connection import LOAD_GRACE, ProcessConnection
from ladder.runtime.python import wire
from ladder.runtime.python.profile import FunctionTime
from ladder.runtime.python.stack import ask_for_stack
from ladder.runtime.settings import BotSnapshot

T = TypeVar("T")

_STARTUP_SECONDS = 120.0  # ours, not the bot's
_PROFILING_SLOWDOWN = 10
_FEW_LISTED_MOVES = 7  # these are quicker to send than to look up


class PythonProcessConnection(ProcessConnection):
    def __init__(
        self, snapshot: BotSnapshot, game: AnyGame, launcher: Launcher, limits: Limits, neighbours: Neighbours
    ) -> None:
        super().__init__(snapshot, game, launcher, limits, neighbours)
        self.isolation = launcher.runtime.isolation
        self._serial = 0
        self._encode_view = view_encoder(game)
        # Unlisted moves go by identity, since equal ones may differ in their fields. Holding them keeps it.
        self._key_of: Callable[[Any], object] = tuple if game.moves else id
        self._few_moves = _FEW_LISTED_MOVES if game.moves else 0
        self._packed_legal: dict[object, tuple[bytes, object]] = {}

    def _is_whole(self, reply: bytes) -> bool:
        return wire.is_whole(reply, self._serial)

    def _ask(self, request: bytes, limit: float, grace: float) -> bytes:
        assert self._child
        if not (slot := self._child.slot):
            return super()._ask(request, limit, grace)
        slot[wire.ANSWER] = 0
        reply, _ = self._child.exchange(request)
        return self._await_reply(wire.from_header(reply, self._serial), limit, grace)

    def _read_on(self, child: ChildProcess, reply: bytes) -> bytes:
        """A move in the slot is returned as the pipe would have had it."""
        if not (slot := child.slot):
            return super()._read_on(child, reply)
        slot[wire.IS_WAITING] = True
        try:
            if not slot[wire.ANSWER]:
                reply = super()._read_on(child, reply)
        except EOFError:
            # A quick move counts even if the bot has closed its pipe, so a slow one must too.
            if not child.has_exited():
                time.sleep(self._tick)
            elif not slot[wire.ANSWER]:
                raise
        slot[wire.IS_WAITING] = False
        if answer := slot[wire.ANSWER]:
            return wire.REPLY.pack(wire.MOVE, self._serial, answer - 1)
        return wire.from_header(reply, self._serial)

    def _request(self, verb: int, body: bytes, limit: float) -> bytes:
        self._serial = self._serial % 0xFFFF + 1  # never wire.UNASKED
        cpu = self._cpu
        return wire.REQUEST.pack(verb, self._serial, len(body), cpu + limit, cpu + self._match_left) + body

    def _call(self, verb: int, value: object, limit: float, wanted: type[T]) -> T:
        reply = self._ask(self._request(verb, msgspec.msgpack.encode(value), limit), limit, LOAD_GRACE)
        try:
            return wire.read_value(reply, wanted)
        except (BotFault, Garbled) as error:
            raise self._reported_fault(error, reply) from None

    def _reported_fault(self, error: Exception, reply: bytes) -> BotFault:
        if not isinstance(error, BotFault):
            return self._garbled_fault(reply)
        if error.kind in (FaultKind.MEMORY, FaultKind.LOAD):
            self._kill()
        return self._memory.explain(error)

    def _with_place(self, timeout: BotFault) -> BotFault:
        assert self._child
        if place := ask_for_stack(self._child, self._snapshot.root):
            timeout.detail, timeout.file, timeout.line = place.detail, place.file, place.line
            if place.file:
                timeout.summary += f", at {place.file[-100:]}, line {place.line}"
        return timeout

    def load(self) -> BotInfo:
        self._launch(Launch(self._limits.memory, self._snapshot.libraries))
        assert self._child
        self._memory.next_look = math.inf  # until it is known how much is ours
        # A step of its own, before any bot code runs, so that no bot can fake this failure.
        try:
            self._call(wire.CONFINE, self._snapshot, _STARTUP_SECONDS, NoneType)
        except ProcessLost:
            raise
        except BotFault as fault:
            self._kill()
            why = (fault.detail or self.log.collect() or fault.summary).splitlines()[-1]
            raise RunError(f"a bot's process could not be set up ({why}); see `ladder doctor`") from None
        self._child.count_memory_from_now()
        with suppress(EOFError):  # asking finds that out
            self._memory.look(self._child)
        try:
            info = self._call(wire.LOAD, None, self._limits.load, BotInfo)
        except BotFault as fault:
            self._kill()
            if fault.kind != FaultKind.LOAD:
                summary = f"{self._snapshot.main}: on import, it {fault.summary}"
                file = fault.file or self._snapshot.main
                raise type(fault)(FaultKind.LOAD, summary, fault.detail, file, fault.line) from None
            raise
        self.load_time = self._spent
        self.wants_end = info.wants_end
        return info

    def _begin(self, seat: int, seed: int) -> None:
        self._call(wire.START, (seat, seed), self._limits.load, NoneType)

    def act(self, view: View) -> int:
        # A hot path.
        child = self._child
        assert child
        self._serial = serial = self._serial % 0xFFFF + 1
        legal, cpu = view.legal, self._cpu
        try:
            packed, rest = b"", view
            if len(legal) > self._few_moves:
                packed, _ = self._packed_legal.get(self._key_of(legal)) or self._pack_legal(legal)
                rest = replace(view, legal=())
            request = self._encode_view((serial, cpu + self._allowance, cpu + self._match_left, packed, rest))
            if slot := child.slot:
                slot[wire.ANSWER] = 0
            try:
                child.send(request)
                # On its worker's core, a quick bot has mostly answered before `send` returns.
                place = slot[wire.ANSWER] - 1 if slot else -1
                if 0 <= place < len(legal) and self._accept_quick_move(child.cpu()):
                    return place
            except EOFError:
                pass  # waiting finds that out
            reply = self._await_move(b"")
            try:
                return wire.read_move(reply, len(legal))
            except (BotFault, Garbled) as error:
                raise self._reported_fault(error, reply) from None
        except Exception:
            self._check_readable(view)
            raise

    def _pack_legal(self, moves: Sequence[Move]) -> tuple[bytes, object]:
        if len(self._packed_legal) == wire.LEGAL_MOVES_KEPT:
            self._packed_legal.clear()
        legal = tuple(moves)
        packed = self._packed_legal[self._key_of(legal)] = self._encode_view(legal), legal
        return packed

    def _check_readable(self, view: View) -> None:
        """Before a bot is blamed. We try it ourselves, since a bot could claim that it was not."""
        as_received(self._game)(view)

    @contextmanager
    def _showing(self, view: View) -> Iterator[bytes]:
        try:
            yield self._encode_view(view)
        except Exception:
            self._check_readable(view)
            raise

    def move_values(self, view: View) -> list[float]:
        with self._showing(view) as encoded:
            values = self._call(wire.VALUES, encoded, self._limits.move, list[wire.ExpectedScore])
        if len(values) != len(view.legal):
            raise self._garbled_fault(b"")
        return values

    def end(self, view: View, ranks: tuple[int, ...]) -> None:
        with self._showing(view) as encoded:
            self._call(wire.END, (encoded, ranks), self._limits.move, NoneType)


class ProfiledConnection(PythonProcessConnection):
    """The bot is told its usual limits but held to looser ones, since profiling slows it."""

    slowest_functions: Sequence[FunctionTime] = ()

    def _await_reply(self, reply: bytes, limit: float, grace: float) -> bytes:
        return super()._await_reply(reply, limit * _PROFILING_SLOWDOWN, grace)

    def _begin(self, seat: int, seed: int) -> None:
        self._fetch_profile()  # the first time, that starts it
        super()._begin(seat, seed)

    def act(self, view: View) -> int:
        choice = super().act(view)
        self._fetch_profile()  # now, since the next move may be the process's last
        return choice

    def _fetch_profile(self) -> None:
        self.slowest_functions = self._call(wire.PROFILE, None, self._limits.load, list[FunctionTime])

"""A Python bot in a process of its own."""

from types import NoneType
from typing import TypeVar

import msgspec

from ladder.core.errors import RunError
from ladder.core.records import FaultKind
from ladder.games.codec import view_encoder
from ladder.games.contract import AnyGame, AnyState, View
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotFault, BotInfo, ProcessLost
from ladder.runtime.process.child import Garbled, Launcher
from ladder.runtime.process.connection import LOAD_GRACE, MOVE_GRACE, ProcessConnection
from ladder.runtime.python import wire

T = TypeVar("T")

_STARTUP_SECONDS = 60.0  # ours, not the bot's


class PythonProcessConnection(ProcessConnection):
    def __init__(self, snapshot: BotSnapshot, game: AnyGame, launcher: Launcher) -> None:
        super().__init__(snapshot, game, launcher)
        self.isolation = launcher.runtime.isolation
        self._serial = 0
        self._encode_view = view_encoder(game)

    def _is_whole(self, reply: bytes) -> bool:
        return wire.is_whole(reply, self._serial)

    def _request(self, verb: int, body: bytes, limit: float) -> bytes:
        self._serial = (self._serial + 1) & 0xFFFF
        return wire.REQUEST.pack(self._serial, verb, len(body), self._cpu + limit) + body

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
        return error

    def load(self) -> BotInfo:
        self._kill()
        self._child = self._launcher.launch(self.log)
        # A step of its own, before any bot code runs, so that no bot can fake this failure.
        try:
            self._call(wire.CONFINE, self._snapshot, _STARTUP_SECONDS, NoneType)
        except ProcessLost:
            raise
        except BotFault as fault:
            self._kill()
            why = (fault.detail or self.log.collect() or fault.summary).splitlines()[-1]
            raise RunError(f"a bot's process could not be set up ({why}); see `ladder doctor`") from None
        try:
            info = self._call(wire.LOAD, None, self._limits.load, BotInfo)
        except BotFault as fault:
            self._kill()
            if fault.kind != FaultKind.LOAD:
                summary = f"{self._snapshot.main}: on import, it {fault.summary}"
                raise type(fault)(FaultKind.LOAD, summary, fault.detail, file=self._snapshot.main) from None
            raise
        self._wants_end = info.wants_end
        return info

    def _begin(self, seat: int, seed: int) -> None:
        self._call(wire.START, (seat, seed), self._limits.load, NoneType)

    def act(self, view: View) -> int:
        limit = self._allowance
        reply = self._ask(self._request(wire.ACT, self._encode_view(view), limit), limit, MOVE_GRACE)
        self._charge()
        try:
            return wire.read_move(reply, len(view.legal))
        except (BotFault, Garbled) as error:
            raise self._reported_fault(error, reply) from None

    def end(self, state: AnyState, ranks: tuple[int, ...]) -> None:
        if self._wants_end:
            view = self._encode_view(state.view(self._seat))
            self._call(wire.END, (view, ranks), self._limits.move, NoneType)

"""A bot in any language, which speaks one JSON object a line. See docs/authors/protocol.md."""

import math
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from ladder.core.limits import Limits
from ladder.core.records import FaultKind
from ladder.games.contract import AnyGame, View
from ladder.runtime.command.launch import launch_for
from ladder.runtime.command.messages import Messages
from ladder.runtime.connection import BotFault, BotInfo
from ladder.runtime.process.child import LONGEST_REPLY, Garbled, Launcher, Neighbours
from ladder.runtime.process.clock import Idled
from ladder.runtime.process.connection import LOAD_GRACE, ProcessConnection
from ladder.runtime.python.bot_calls import move_index
from ladder.runtime.settings import BotSnapshot
from ladder.runtime.toolchains import JAVA_NOTICE

_FLUSH_HINT = "It must flush its output after each answer."
_FUTURE_HINT = "\nIn the sandbox, C++'s std::promise never wakes its std::future; use std::thread and join."
_REFUSED = re.compile(r"denied|permitted|not implemented|fork|EACCES|EPERM", re.IGNORECASE)
_SANDBOX_HINT = (
    "In the sandbox, a bot reads only its own folder and the toolchains, writes no file, and starts no other"
    " process.\nA script must `exec` the real program. `ladder doctor` lists the toolchains."
)

_read_answer = msgspec.json.Decoder(dict[str, Any]).decode
_UNREADABLE = (msgspec.DecodeError, ValueError, KeyError, RecursionError)


@lru_cache(512)  # the same lines come again and again
def _plain_move(reply: bytes) -> Any:
    """The move, if the reply is just one line that names one; and otherwise None."""
    with suppress(*_UNREADABLE):
        if reply.endswith(b"\n") and reply.count(b"\n") == 1:
            return _read_answer(reply)["move"]
    return None


class CommandConnection(ProcessConnection):
    """For the `run` of a ladder-bot.yaml."""

    _loads_in_begin = True

    def __init__(
        self,
        snapshot: BotSnapshot,
        game: AnyGame,
        launcher: Launcher,
        limits: Limits,
        neighbours: Neighbours,
        told: Limits,
    ) -> None:
        """`told` are the limits that it hears of, which under `none` are not those that hold."""
        super().__init__(snapshot, game, launcher, limits, neighbours)
        self._told, self._messages = limits if told == limits else told, Messages(game)
        self._unfinished = b""  # an answer that has yet to end its line
        self.isolation = "sandbox" if launcher.runtime.isolation == "sandbox" else "process"

    def _is_whole(self, reply: bytes) -> bool:
        _, newline, extra = reply.lstrip().partition(b"\n")
        if extra.strip() or len(reply) > LONGEST_REPLY:
            raise Garbled
        self._unfinished = b"" if newline else reply
        return bool(newline)

    def _check_silence(self) -> None:
        assert self._child
        if (unasked := self._child.unread()) and unasked.strip():
            raise self._garbled_fault(unasked)

    def _value(self, reply: bytes, key: str) -> Any:
        try:
            return _read_answer(reply)[key]
        except _UNREADABLE:
            raise self._garbled_fault(reply, f'{{"{key}": ...}}') from None

    def _garbled_fault(self, reply: bytes, wanted: str = "in JSON") -> BotFault:
        fault = super()._garbled_fault(reply)
        fault.detail += f"\nIt must answer one line, {wanted}; its log goes to standard error."
        return fault

    def _with_place(self, timeout: BotFault) -> BotFault:
        if isinstance(timeout, Idled) and self._unfinished.strip():
            timeout.detail = f"It sent {self._unfinished[:300]!r}\nIt must end each answer with a line break."
        elif isinstance(timeout, Idled):
            timeout.detail = _FLUSH_HINT + (_FUTURE_HINT if self.isolation == "sandbox" else "")
        return timeout

    def load(self) -> BotInfo:
        self._launch(
            launch_for(self._snapshot, self._launcher.runtime, self._limits.memory, self._told.memory)
        )
        return BotInfo(games=self._snapshot.games)

    def _begin(self, seat: int, seed: int) -> None:
        is_first = not self._cpu
        request = self._messages.start(seat, seed, self._snapshot.params)
        # A warm program that takes far longer than a new one did is stuck, and is better replaced.
        limit = (
            self._limits.load if is_first else min(self._limits.load, self._limits.move + 2 * self.load_time)
        )
        try:
            self._check_silence()
            if self._value(self._ask(request, limit, LOAD_GRACE), "ready") is not True:
                self._kill()
                raise BotFault(FaultKind.ERROR, "said that it is not ready")
        except BotFault as fault:
            if is_first:
                said = self.log.peek()
                is_suspect = self.isolation == "sandbox" and (not said or _REFUSED.search(said))
                detail = fault.detail or (_SANDBOX_HINT if is_suspect else "")
                raise type(fault)(FaultKind.LOAD, f"at its start, it {fault.summary}", detail) from None
            raise
        if is_first:
            self.load_time = self._spent

    def act(self, view: View) -> int:
        # A hot path.
        assert self._child
        time_left, match_time = self._allowance, self._match_left
        if self._told is not self._limits:
            time_left, match_time = (
                min(time_left, self._told.move),
                min(match_time, self._told.match or math.inf),
            )
        self._check_silence()
        reply, cpu = self._child.exchange(self._messages.act(view, time_left, match_time))
        move = _plain_move(reply)
        if move is None or not self._accept_quick_move(cpu):
            move = self._value(self._await_move(reply), "move")
        try:
            return move_index(move, view.legal)
        except BotFault:
            self._kill()  # the protocol has no word for a forfeit
            raise

    def end(self, view: View, ranks: tuple[int, ...]) -> None:
        assert self._child
        with suppress(EOFError):  # the next start finds that out
            self._child.send(self._messages.end(view, ranks))

    def printed(self) -> str:
        return JAVA_NOTICE.sub("", super().printed())

    def close(self) -> None:
        """`end` has no answer, so give the bot a moment to read the last one."""
        if self._child:
            self._child.set_paused(False)
            self._child.hang_up()
            self._await_exit()
        self._kill()

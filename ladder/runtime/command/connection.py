"""A bot in any language, which speaks one JSON object a line. See docs/authors/protocol.md."""

import json
import os
import shutil
from contextlib import suppress
from typing import Any

import msgspec

from ladder.core.records import FaultKind
from ladder.games.contract import AnyGame, AnyState, View, plain
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.command.working_folder import command_line
from ladder.runtime.connection import BotFault, BotInfo
from ladder.runtime.process.child import LONGEST_REPLY, Garbled, Launcher
from ladder.runtime.process.connection import LOAD_GRACE, MOVE_GRACE, ProcessConnection
from ladder.runtime.python.bot_calls import move_index

PROTOCOL = 1


def _line(**message: object) -> bytes:
    return msgspec.json.encode(message) + b"\n"


class CommandConnection(ProcessConnection):
    isolation = "process"

    def __init__(self, snapshot: BotSnapshot, game: AnyGame, launcher: Launcher, move: float) -> None:
        super().__init__(snapshot, game, launcher)
        self._move = move  # the most that it is told it has, even where no limit holds

    def _is_whole(self, reply: bytes) -> bool:
        _, newline, extra = reply.lstrip().partition(b"\n")
        if extra.strip() or len(reply) > LONGEST_REPLY:
            raise Garbled
        return bool(newline)

    def _answer(self, request: bytes, limit: float, grace: float, key: str) -> Any:
        assert self._child
        with suppress(EOFError):  # asking finds that out
            if (unasked := self._child.receive(0)).strip():
                raise self._garbled_fault(unasked)
        reply = self._ask(request, limit, grace)
        try:
            return msgspec.json.decode(reply, type=dict[str, Any])[key]
        except (msgspec.DecodeError, ValueError, KeyError, RecursionError):
            fault = self._garbled_fault(reply)
            fault.detail += f'\nIt must answer one line, {{"{key}": ...}}; its log goes to standard error.'
            raise fault from None

    def load(self) -> BotInfo:
        self._kill()
        words, folder = command_line(self._snapshot)
        if not shutil.which(os.path.join(folder, words[0]) if os.path.dirname(words[0]) else words[0]):
            raise BotFault(FaultKind.LOAD, f"{words[0]} is not a program that can be run here")
        self._child = self._launcher.launch(self.log, words, folder)
        return BotInfo()

    def _begin(self, seat: int, seed: int) -> None:
        is_first = not self._cpu
        request = _line(
            type="start",
            protocol=PROTOCOL,
            game=self._game.name,
            players=self._game.players,
            rules=plain(self._game.rules),
            seat=seat,
            seed=seed,
            params=json.loads(self._snapshot.params),
        )
        try:
            if self._answer(request, self._limits.load, LOAD_GRACE, "ready") is not True:
                self._kill()
                raise BotFault(FaultKind.ERROR, "said that it is not ready")
        except BotFault as fault:
            if is_first:
                raise type(fault)(FaultKind.LOAD, f"at its start, it {fault.summary}", fault.detail) from None
            raise

    def act(self, view: View) -> int:
        limit = self._allowance
        request = _line(type="act", time_left=min(limit, self._move), view=plain(view))
        move = self._answer(request, limit, MOVE_GRACE, "move")
        self._charge()
        try:
            return move_index(move, view.legal)
        except BotFault:
            self._kill()  # the protocol has no word for a forfeit
            raise

    def end(self, state: AnyState, ranks: tuple[int, ...]) -> None:
        assert self._child
        with suppress(EOFError):  # the next start finds that out
            self._child.send(_line(type="end", ranks=ranks, view=plain(state.view(self._seat))))

    def close(self) -> None:
        """`end` has no answer, so give the bot a moment to read the last one."""
        if self._child:
            self._child.set_paused(False)
            self._child.hang_up()
            self._await_exit()
        self._kill()

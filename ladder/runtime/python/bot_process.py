"""The inside of a Python bot's process: answer requests until the wire closes."""

import json
import logging
import mmap
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec

from ladder.games.codec import view_decoder
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.python import wire
from ladder.runtime.python.bot_calls import describe_exception, move_index, new_bot, seed_globals
from ladder.runtime.python.loading import FolderModules, inspect_bot, load_class
from ladder.runtime.python.output_capture import LOG_FORMAT
from ladder.runtime.settings import RuntimeSettings

_RESERVE_BYTES = 8 * 2**20


class BotProcess:
    """Made before the fork, so that every bot process shares the game's tables."""

    def __init__(self, runtime: RuntimeSettings, confine: Callable[[str], None]) -> None:
        self._confine = confine
        self.game = runtime.make_game()
        self._read_view = view_decoder(self.game)
        self._root = ""
        self._deadline = 0.0

    def serve(self) -> NoReturn:
        """The wire arrives as standard input and output, and the log as standard error."""
        requests, replies = os.dup(0), os.dup(1)
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)
        sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
        sys.stdout = sys.stderr = open(  # noqa: SIM115
            2, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False
        )
        sys.argv[:] = ["bot"]
        logging.basicConfig(level=logging.DEBUG, format=LOG_FORMAT)
        try:
            self._answer(requests, replies)
        finally:
            os._exit(1)

    def _answer(self, requests: int, replies: int) -> None:
        """A hot path, so what it calls is looked up once."""
        reserve = mmap.mmap(-1, _RESERVE_BYTES)  # given up to leave room for reporting a MemoryError
        read, write, flush, read_view = os.read, os.write, sys.stdout.flush, self._read_view
        unpack, pack, head = wire.REQUEST.unpack_from, wire.REPLY.pack, wire.REQUEST.size
        while data := read(requests, 8192):
            serial, verb, length, self._deadline = unpack(data)
            while len(data) < head + length:
                data += read(requests, 2**16) or os._exit(1)
            try:
                if verb == wire.ACT:
                    view = read_view(data[head:])
                    legal = view.legal
                    reply = pack(serial, wire.MOVE, move_index(self._bot.act(view), legal))
                else:
                    reply = wire.pack_reply(serial, wire.DONE, self._handle(verb, data[head:]))
            except BaseException as error:
                if isinstance(error, MemoryError):
                    reserve.close()
                reply = wire.pack_fault(serial, describe_exception(error, self._root, verb == wire.LOAD))
            try:  # noqa: SIM105 (suppress costs more than the rest of this loop)
                flush()
            except ValueError:
                pass  # the bot closed it
            write(replies, reply)

    def _handle(self, verb: int, body: bytes) -> Any:
        if verb == wire.CONFINE:
            self._snapshot = msgspec.msgpack.decode(body, type=BotSnapshot)
            self._root = self._snapshot.root
            os.chdir(self._root)
            self._confine(self._root)
        elif verb == wire.LOAD:
            random.seed(0)
            folder = FolderModules(self._root) if self._snapshot.is_folder else None
            self._class = load_class(self._root, self._snapshot.main, folder)
            return inspect_bot(self._class, json.loads(self._snapshot.params))
        elif verb == wire.START:
            seat, seed = msgspec.msgpack.decode(body)
            seed_globals(seed)
            params = json.loads(self._snapshot.params)
            self._bot = new_bot(self._class, params, self.game, seat, seed, self._time_left)
        else:
            view, ranks = msgspec.msgpack.decode(body, type=tuple[bytes, tuple[int, ...]])
            self._bot.end(self._read_view(view), ranks)
        return None

    def _time_left(self) -> float:
        return max(0.0, self._deadline - time.process_time())

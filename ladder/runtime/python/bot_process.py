"""The inside of a Python bot's process: answer requests until the wire closes."""

import gc
import json
import logging
import mmap
import os
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from time import process_time
from typing import Any, NoReturn

import msgspec
from msgspec.structs import force_setattr

from ladder.games.contract import View
from ladder.games.view_bytes import view_decoder
from ladder.runtime.connection import BotInfo
from ladder.runtime.python import wire
from ladder.runtime.python.bot_calls import (
    describe_exception,
    listed_values,
    match_members,
    move_index,
    new_bot,
)
from ladder.runtime.python.folder_modules import FolderModules
from ladder.runtime.python.global_random import seed_for_import, seed_for_match
from ladder.runtime.python.libraries import disable_caches
from ladder.runtime.python.loading import inspect_bot, load_class
from ladder.runtime.python.output_capture import log_handler
from ladder.runtime.python.profile import Profiler
from ladder.runtime.python.stack import answer_signals
from ladder.runtime.settings import BotSnapshot, RuntimeSettings

_RESERVE_BYTES = 8 * 2**20

_CHEAP_SECONDS = 0.001
_FEW_OBJECTS = 1000
_WORK_PER_SWEEP = 20


class BotProcess:
    """Made before the fork, so that every bot process shares the game's tables."""

    def __init__(self, runtime: RuntimeSettings, set_up: Callable[[BotSnapshot], None]) -> None:
        """`set_up` runs in the bot's process, before any of its code."""
        self._set_up = set_up
        self.game = runtime.make_game()
        self._read_view = view_decoder(self.game)
        self._read_act, self._read_legal = wire.act_decoder(self.game), wire.legal_decoder(self.game)
        self._snapshot = BotSnapshot(name="", version="", root="")
        self._deadline = self._match_deadline = 0.0
        self._bot: Any = None
        self._sweeper = _Sweeper()
        self._profiler: Profiler | None = None

    def serve(self, slot: memoryview | None = None) -> NoReturn:
        """The wire arrives as standard input and output, and the log as standard error."""
        requests, replies = os.dup(0), os.dup(1)
        self._replies = replies
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)
        sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
        sys.stdout = sys.stderr = open(  # noqa: SIM115
            2, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False
        )
        sys.argv[:] = ["bot"]
        if slot:
            os.register_at_fork(after_in_child=slot.release)  # so that a fork of the bot cannot answer too
        logging.basicConfig(level=logging.DEBUG, handlers=[log_handler(sys.stderr)], force=True)
        try:
            self._answer(requests, replies, slot)
        finally:
            os._exit(1)

    def _answer(self, requests: int, replies: int, slot: memoryview | None) -> None:
        """A hot path, so what it calls is looked up once."""
        # Given up to leave room for reporting a MemoryError.
        reserve = mmap.mmap(-1, _RESERVE_BYTES, access=mmap.ACCESS_COPY)
        read, write, flush = os.read, os.write, sys.stdout.flush
        read_act, read_legal, act = self._read_act, self._read_legal, wire.ACT
        asked: Any
        legal: Any
        while True:  # Python 3.11 would never specialise this code if the loop had a condition
            if not (data := read(requests, 8192)):
                return
            verb, serial = data[0], wire.UNASKED
            try:
                if verb == act:
                    try:
                        asked = read_act(data)
                    except msgspec.DecodeError:
                        asked = self._read_long_act(data, requests)
                    serial, self._deadline, self._match_deadline, packed, view = asked
                    if packed:
                        force_setattr(view, "legal", read_legal(packed))
                    legal = view.legal
                    place = move_index(self._bot.act(view), legal)
                    reply = wire.REPLY.pack(wire.MOVE, serial, place) if slot is None else None
                else:
                    asked = view = legal = None  # so that the sweeper finds nothing of ours
                    serial, body = self._read_request(data, requests)
                    reply = wire.pack_reply(serial, wire.DONE, self._handle(verb, body))
            except BaseException as error:
                if isinstance(error, MemoryError):
                    reserve.close()
                reply = wire.pack_fault(serial, describe_exception(error, self._snapshot, verb == wire.LOAD))
            try:  # noqa: SIM105 (suppress costs more than the rest of this loop)
                flush()
            except ValueError:
                pass  # the bot closed it
            if reply:
                write(replies, reply)
            elif slot:
                slot[wire.ANSWER] = place + 1
                if slot[wire.IS_WAITING]:
                    with suppress(OSError):  # the bot closed it
                        write(replies, wire.WAKE_UP)

    def _read_long_act(self, data: bytes, requests: int) -> tuple[int, float, float, bytes, View]:
        while True:
            try:
                return self._read_act(data)
            except msgspec.ValidationError:
                raise
            except msgspec.DecodeError:  # more is to come
                data += os.read(requests, 2**16) or os._exit(1)

    def _read_request(self, data: bytes, requests: int) -> tuple[int, bytes]:
        _, serial, length, self._deadline, self._match_deadline = wire.REQUEST.unpack_from(data)
        while len(data) < wire.REQUEST.size + length:
            data += os.read(requests, 2**16) or os._exit(1)
        return serial, data[wire.REQUEST.size :]

    def _handle(self, verb: int, body: bytes) -> Any:
        if verb == wire.START:
            self._sweeper.sweep(has_garbage=not self._free_bot())
            self._start(*msgspec.msgpack.decode(body))
        elif verb == wire.CONFINE:
            self._prepare(msgspec.msgpack.decode(body, type=BotSnapshot))
        elif verb == wire.LOAD:
            return self._load()
        elif verb == wire.END:
            last_view, ranks = msgspec.msgpack.decode(body, type=tuple[bytes, tuple[int, ...]])
            self._bot.end(self._read_view(last_view), ranks)
        elif verb == wire.VALUES:
            view = self._read_view(msgspec.msgpack.decode(body))
            return listed_values(self._bot.move_values(view), view.legal)
        else:
            self._profiler = self._profiler or Profiler(self._snapshot.root)
            return self._profiler.slowest()
        return None

    def _prepare(self, snapshot: BotSnapshot) -> None:
        self._snapshot = snapshot
        self._set_up(snapshot)
        disable_caches()
        os.chdir(snapshot.root)
        answer_signals(self._replies, snapshot.root)

    def _load(self) -> BotInfo:
        snapshot = self._snapshot
        seed_for_import()
        folder = FolderModules(snapshot.root, snapshot.main) if snapshot.is_folder else None
        self._class = load_class(snapshot, folder)
        # What the import made is set aside, so that sweeping up after a match stays quick.
        gc.collect()
        gc.freeze()
        return inspect_bot(self._class, snapshot)

    def _start(self, seat: int, seed: int) -> None:
        seed_for_match(seed)
        params = {} if self._snapshot.params == "{}" else json.loads(self._snapshot.params)
        members = match_members(self.game, seat, seed, self._time_left, self._match_time_left)
        self._bot = new_bot(self._class, params, members)

    def _free_bot(self) -> bool:
        """False if it may linger: in a reference cycle, or half made by an `__init__` that failed."""
        if self._bot is None:
            return False
        last_bot, self._bot = weakref.ref(self._bot), None
        return last_bot() is None

    def _time_left(self) -> float:
        return max(0.0, self._deadline - time.process_time())

    def _match_time_left(self) -> float:
        return max(0.0, self._match_deadline - time.process_time())


def _collections() -> int:
    young, middle, old = gc.get_stats()
    return int(young["collections"] + middle["collections"] + old["collections"])


class _Sweeper:
    """Frees a match's garbage before the next, or a bot's memory would depend on what it played before.

    A full sweep visits all that a bot keeps, such as a cache. One that was in vain delays the next.
    """

    def __init__(self) -> None:
        self._due, self._collections = 0.0, 0

    def sweep(self, has_garbage: bool) -> None:
        """With `has_garbage`, where some is known to be there, the sweep is always full."""
        # Any collection since then may have moved garbage out of the youngest generation.
        if not (has_garbage or gc.get_objects(0) or _collections() != self._collections):
            return  # nothing that was made since the last sweep is still there
        self._collect(has_garbage)
        self._collections = _collections()

    def _collect(self, has_garbage: bool) -> None:
        began = process_time()
        if began < self._due and not has_garbage:
            gc.collect(1)
            return
        freed = gc.collect()
        took = process_time() - began
        was_in_vain = took > _CHEAP_SECONDS and freed < _FEW_OBJECTS
        self._due = began + _WORK_PER_SWEEP * took if was_in_vain else 0.0

"""Bot processes for systems other than Linux: one interpreter each, with threads to mind its pipes."""

import os
import queue
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any

import msgspec
import psutil

from ladder.core.records import FaultKind
from ladder.runtime.connection import BotFault, Footprint, LogBuffer
from ladder.runtime.process.child import (
    LONGEST_REPLY,
    TICK,
    ChildProcess,
    Launch,
    Launcher,
    fresh_python,
    scrubbed_environment,
)
from ladder.runtime.process.process_group import ProcessGroup
from ladder.runtime.python.bot_process import BotProcess
from ladder.runtime.python.libraries import import_libraries
from ladder.runtime.settings import RuntimeSettings

if sys.platform == "win32":
    from ladder.runtime.process import windows

_LENGTH = struct.Struct("<I")
_OUR_THREADS = 3  # one for each pipe


def main() -> None:
    """The child's side."""
    (length,) = _LENGTH.unpack(os.read(0, _LENGTH.size))
    runtime = b""
    while len(runtime) < length:
        more = os.read(0, length - len(runtime))
        if not more:
            sys.exit(1)
        runtime += more
    settings = msgspec.msgpack.decode(runtime, type=RuntimeSettings)
    BotProcess(settings, set_up=lambda snapshot: import_libraries(snapshot.libraries)).serve()


class PortableLauncher(Launcher):
    def launch(self, log: LogBuffer, launch: Launch) -> ChildProcess:
        if not launch.command:
            child = _PortableChild(fresh_python(__name__), launch, log)
            runtime = msgspec.msgpack.encode(self.runtime)
            child.send(_LENGTH.pack(len(runtime)) + runtime)
            return child
        try:
            return _PortableChild(launch.command, launch, log)
        except OSError as error:
            cure = "It must be a program for this system. Name a script after its interpreter: python bot.py"
            raise BotFault(FaultKind.LOAD, f"cannot be started ({error.strerror})", cure) from None


class _PortableChild(ChildProcess):
    clock_slack = 0.021  # Windows counts CPU time in ticks of 16 ms, and others in two counters of 10

    def __init__(self, command: Sequence[str], launch: Launch, log: LogBuffer) -> None:
        self._group = ProcessGroup(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=launch.folder,
            env=scrubbed_environment() | launch.environment,
        )
        self._process: Any = self._group.leader
        self._clock: psutil.Process | None = None
        with suppress(psutil.Error):  # it may be gone already
            self._clock = psutil.Process(self._process.pid)
        self._requests: queue.Queue[bytes] = queue.Queue()
        self._replies: queue.Queue[bytes] = queue.Queue(maxsize=4)
        self._killed = False
        self._logger = threading.Thread(target=_pump, args=(self._process.stderr, log.add), daemon=True)
        self._logger.start()
        threading.Thread(target=_pump, args=(self._process.stdout, self._pass_on), daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    def _pass_on(self, data: bytes) -> None:
        while not self._killed:
            with suppress(queue.Full):
                return self._replies.put(data, timeout=TICK)
        return None

    def _write(self) -> None:
        with suppress(OSError), self._process.stdin as pipe:
            while request := self._requests.get():
                while request:
                    request = request[pipe.write(request) :]

    def send(self, request: bytes) -> None:
        self._requests.put(request)

    def receive(self, seconds: float = TICK) -> bytes:
        try:
            data = self._replies.get(timeout=seconds)
        except queue.Empty:
            return b""
        if not data:
            raise EOFError
        return data

    def cpu(self) -> float:
        with suppress(psutil.Error):
            if self._clock:
                return float(sum(self._clock.cpu_times()[:2]))
        raise EOFError

    def footprint(self) -> Footprint:
        with suppress(psutil.Error):
            if self._clock:
                return Footprint(1, self._clock.num_threads() + _OUR_THREADS, self._clock.memory_info().rss)
        return Footprint(1)

    def signal(self, number: int) -> None:
        if sys.platform == "win32":
            windows.send_signal(self._process.pid)
        else:
            with suppress(OSError):
                self._process.send_signal(number)

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def hang_up(self) -> None:
        self._requests.put(b"")

    def kill(self) -> int:
        self._killed = True
        self._group.kill()
        self.hang_up()
        self._logger.join(TICK * 10)
        return int(self._process.wait() or 0)


def _pump(pipe: IO[bytes], deliver: Callable[[bytes], None]) -> None:
    with suppress(OSError), pipe:
        while data := pipe.read(LONGEST_REPLY):
            deliver(data)
    deliver(b"")

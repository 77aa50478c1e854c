"""Bot processes for systems other than Linux: one interpreter each, with threads to mind its pipes."""

import os
import queue
import signal
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any

import msgspec
import psutil

from ladder.runtime.connection import LogBuffer
from ladder.runtime.process.child import (
    LONGEST_REPLY,
    TICK,
    ChildProcess,
    Launcher,
    fresh_python,
    scrubbed_environment,
)
from ladder.runtime.python.bot_process import BotProcess
from ladder.runtime.settings import RuntimeSettings

_LENGTH = struct.Struct("<I")


def main() -> None:
    """The child's side."""
    (length,) = _LENGTH.unpack(os.read(0, _LENGTH.size))
    runtime = b""
    while len(runtime) < length:
        more = os.read(0, length - len(runtime))
        if not more:
            sys.exit(1)
        runtime += more
    BotProcess(msgspec.msgpack.decode(runtime, type=RuntimeSettings), lambda root: None).serve()


class PortableLauncher(Launcher):
    def launch(self, log: LogBuffer, command: Sequence[str] = (), folder: str | None = None) -> ChildProcess:
        child = _PortableChild(command or fresh_python(__name__), folder, log)
        if not command:
            runtime = msgspec.msgpack.encode(self.runtime)
            child.send(_LENGTH.pack(len(runtime)) + runtime)
        return child


class _PortableChild(ChildProcess):
    def __init__(self, command: Sequence[str], folder: str | None, log: LogBuffer) -> None:
        self._process: Any = psutil.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=scrubbed_environment(),
            start_new_session=True,
        )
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
        try:
            return float(sum(self._process.cpu_times()[:2]))
        except psutil.Error:
            raise EOFError from None

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def hang_up(self) -> None:
        self._requests.put(b"")

    def kill(self) -> int:
        self._killed = True
        with suppress(OSError, psutil.Error):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self.hang_up()
        self._logger.join(TICK * 10)
        return int(self._process.wait() or 0)


def _pump(pipe: IO[bytes], deliver: Callable[[bytes], None]) -> None:
    with suppress(OSError), pipe:
        while data := pipe.read(LONGEST_REPLY):
            deliver(data)
    deliver(b"")

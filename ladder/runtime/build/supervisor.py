"""The process that runs one build, holds it to its limits, and leaves nothing of it running.

Its order comes as a line on standard input. When that closes, whoever wanted the build is gone, so it stops.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import IO

import msgspec
import psutil

from ladder.core.limits import MB
from ladder.runtime import machine
from ladder.runtime.build.build_folder import MAX_BYTES, TooLarge, check_size, remove_folder
from ladder.runtime.connection import LogBuffer
from ladder.runtime.process.process_group import ProcessGroup

MAX_MEMORY = 2048 * MB
_MAX_THREADS = 256  # in all its processes
_MAX_PRINTED = 10 * MB
_TICK = 0.05


class Order(msgspec.Struct):
    script: str
    scratch: str  # all that it may write
    folder: str  # in that, the bot's copy
    environment: dict[str, str]
    sandbox: tuple[str, ...] | None
    seconds: float


class BuildResult(msgspec.Struct):
    failure: str | None  # it may be published, so it never quotes the build
    printed: str


def main() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=Order)
    build = _Build(order)
    is_abandoned = threading.Event()

    def await_hang_up() -> None:
        os.read(0, 1)
        is_abandoned.set()

    threading.Thread(target=await_hang_up, daemon=True).start()
    try:
        failure = build.wait(is_abandoned)
    finally:
        build.kill()
    if is_abandoned.is_set():
        remove_folder(Path(order.scratch))
    else:
        with suppress(OSError):
            sys.stdout.buffer.write(msgspec.json.encode(BuildResult(failure, build.printed())))
            sys.stdout.flush()
    os._exit(0)


class _Build:
    def __init__(self, order: Order) -> None:
        self._order = order
        self._log, self._bytes_printed = LogBuffer(), 0
        self._group = machine.start_build(self._spawn, order.sandbox, order.scratch, MAX_MEMORY, MAX_BYTES)
        self._reader = threading.Thread(target=self._read, args=(self._group.leader.stdout,), daemon=True)
        self._reader.start()

    def _spawn(self, confine: Callable[[], None] | None) -> ProcessGroup:
        script, is_windows = self._order.script, sys.platform == "win32"
        return ProcessGroup(
            " && ".join(filter(str.strip, script.splitlines())) if is_windows else ["/bin/sh", "-ec", script],
            shell=is_windows,
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self._order.folder,
            env=os.environ | self._order.environment,
            preexec_fn=confine,
        )

    def _read(self, pipe: IO[bytes]) -> None:
        while data := pipe.read(2**16):
            self._log.add(data)
            self._bytes_printed += len(data)

    def wait(self, is_abandoned: threading.Event) -> str | None:
        """Why it failed, if it did."""
        deadline, status = monotonic() + self._order.seconds, None
        while status is None and not is_abandoned.is_set():
            with suppress(subprocess.TimeoutExpired):
                status = self._group.leader.wait(_TICK)
            if excess := self._excess():
                return excess
            if status is None and monotonic() > deadline:
                return f"took longer than limits.build ({self._order.seconds:.3g} s)"
        return f"failed with status {status}" if status else None

    def _excess(self) -> str | None:
        threads = memory = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                threads += process.num_threads()
                memory += process.memory_info().rss
        if threads > _MAX_THREADS:
            return f"had more than the limit of {_MAX_THREADS} processes and threads"
        if memory > MAX_MEMORY:
            return f"used more than the limit of {MAX_MEMORY // MB:,} MB of memory"
        if self._bytes_printed > _MAX_PRINTED:
            return f"printed more than the limit of {_MAX_PRINTED // MB} MB"
        try:
            check_size(self._order.scratch)
        except TooLarge as too_large:
            return str(too_large)
        return None

    def kill(self) -> None:
        self._group.kill()
        # Without the sandbox, some may have left the group.
        while stragglers := [each for each in psutil.Process().children(recursive=True) if _is_alive(each)]:
            for process in stragglers:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            sleep(_TICK / 10)

    def printed(self) -> str:
        self._reader.join(1)
        return self._log.collect()


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False

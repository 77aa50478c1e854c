"""Start bot processes through a fork server, and watch them through pipes and /proc."""

import io
import math
import os
import select
import signal
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from ladder.core.errors import RunError
from ladder.runtime.connection import Footprint, LogBuffer
from ladder.runtime.linux import kernel, memory
from ladder.runtime.process import fork_server
from ladder.runtime.process.child import (
    SLOT_BYTES,
    TICK,
    ChildProcess,
    Launch,
    Launcher,
    Memory,
    fresh_python,
    scrubbed_environment,
)
from ladder.runtime.python.libraries import shareable
from ladder.runtime.settings import RuntimeSettings

_PIPE_BYTES = 2**16
_SHORT_REPLY = 256  # bytes; Python finds room for so few without calling malloc
_PF_EXITING = 0x4
_ORDER_SECONDS = 300  # the first waits for the libraries, perhaps from a cold disk
_MAX_IDLE_SERVERS = 4


class _ServerHandle:
    """Started with Popen: a fork of ours would hold the seed, and Dask's workers refuse multiprocessing."""

    def __init__(self, runtime: RuntimeSettings, libraries: tuple[str, ...]) -> None:
        self.children = 0
        self.has_answered = False
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._orders.settimeout(_ORDER_SECONDS)
        # Python 3.11 hashes None by its address, which would reorder a bot's sets from run to run.
        with theirs, kernel.fixed_addresses():
            self._process = subprocess.Popen(
                fresh_python(fork_server.__name__),
                stdin=subprocess.PIPE,
                stdout=theirs.fileno(),
                cwd="/",
                env=scrubbed_environment(),
                start_new_session=True,
            )
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as pipe:
            pipe.write(msgspec.msgpack.encode(fork_server.Setup(runtime, libraries)))

    def ask(self, order: Launch | fork_server.Reap, pipes: Sequence[int] = ()) -> int | None:
        """None if the server is gone."""
        try:
            socket.send_fds(self._orders, [msgspec.msgpack.encode(order)], pipes)
            answer = msgspec.msgpack.decode(self._orders.recv(64), type=int)
        except (OSError, msgspec.DecodeError):
            self._process.kill()
            self.close()
            return None
        self.has_answered = True
        self.children += 1 if isinstance(order, Launch) else -1
        return answer

    def close(self) -> None:
        self._orders.close()
        if not self.has_answered:  # it may be deep in an import, and has no children yet
            self._process.kill()
        self._process.wait()


class ForkLauncher(Launcher):
    """With a server for each set of libraries, what a bot finds loaded never depends on its rivals."""

    def __init__(self, runtime: RuntimeSettings) -> None:
        super().__init__(runtime)
        self._servers: dict[tuple[str, ...], _ServerHandle] = {}  # least recently used first
        self._unshareable: set[tuple[str, ...]] = set()

    def launch(self, log: LogBuffer, launch: Launch) -> ChildProcess:
        their_input, requests = os.pipe()
        replies, their_output = os.pipe()
        printed, their_log = os.pipe()
        theirs, slot = [their_input, their_output, their_log], None
        # Each process has its own file, since with mremap a bot could reach the other slots in a common one.
        if not launch.command and (shared := kernel.shared_memory(SLOT_BYTES)):
            file, slot = shared
            theirs.append(file)
        parent, pid = self._fork(launch, theirs)
        for descriptor in theirs:
            os.close(descriptor)
        child = _Forked(pid, requests, replies, printed, log, launch, parent)
        child.slot = slot
        return child

    def _fork(self, launch: Launch, pipes: Sequence[int]) -> tuple[_ServerHandle, int]:
        """A server that has died is replaced."""
        for _ in range(4):
            libraries = shareable(launch.libraries)
            if libraries in self._unshareable:
                libraries = ()
            server = self._servers.pop(libraries, None) or self._start_server(libraries)
            self._servers[libraries] = server
            if pid := server.ask(launch, pipes):
                return server, pid
            del self._servers[libraries]
            if not server.has_answered:
                self._unshareable.add(libraries)
        raise RunError("no process could be started for a bot; check the machine's memory and `ulimit -u`")

    def _start_server(self, libraries: tuple[str, ...]) -> _ServerHandle:
        idle = [key for key, server in self._servers.items() if not server.children]
        for key in idle[:-_MAX_IDLE_SERVERS]:
            self._servers.pop(key).close()
        return _ServerHandle(self.runtime, libraries)

    def close(self) -> None:
        while self._servers:
            _, server = self._servers.popitem()
            server.close()


class _Forked(ChildProcess):
    def __init__(
        self,
        pid: int,
        requests: int,
        replies: int,
        printed: int,
        log: LogBuffer,
        launch: Launch,
        parent: _ServerHandle,
    ) -> None:
        self._pid, self._log, self._launch, self._parent = pid, log, launch, parent
        self._ours = memory.Usage()
        self._requests, self._replies, self._printed = requests, replies, printed
        self._cpu_clock = (~pid << 3) | 2  # what clock_getcpuclockid gives
        self._unsent = b""
        self._pipes = select.poll()
        # These give None where os.read would raise, which is slow.
        self._reader, self._log_reader = io.FileIO(replies), io.FileIO(printed)
        for pipe in (requests, replies, printed):
            os.set_blocking(pipe, False)
        for pipe in (printed, replies):
            self._pipes.register(pipe, select.POLLIN)

    def send(self, request: bytes) -> None:
        request = self._unsent + request
        try:
            self._unsent = request[os.write(self._requests, request) :]
        except BlockingIOError:
            self._unsent = request
        except BrokenPipeError:
            raise EOFError from None

    def unread(self) -> bytes | None:
        """A hot path. Asking whether there is anything is quicker than a read that finds nothing."""
        return self._reader.read(_SHORT_REPLY) if self._pipes.poll(0) else None

    def exchange(self, request: bytes) -> tuple[bytes, float]:
        """A hot path. On its worker's core, a quick bot has mostly answered before `write` returns."""
        try:
            sent = 0 if self._unsent else os.write(self._requests, request)
        except OSError:
            sent = 0
        if sent < len(request):
            self._unsent += request[sent:]
            return b"", math.inf
        reply = self._reader.read(_SHORT_REPLY)
        try:
            return (reply, time.clock_gettime(self._cpu_clock)) if reply else (b"", math.inf)
        except OSError:
            return reply, math.inf

    def receive(self, seconds: float = TICK) -> bytes:
        if reply := self._reader.read(4096):
            return reply
        if self._unsent:
            self.send(b"")
        reply = b""
        for pipe, _ in self._pipes.poll(1 if self._unsent else seconds * 1000):
            if pipe != self._replies:
                self._read_printed()
            elif not (reply := self._reader.read(4096)):
                raise EOFError
        return reply

    def take_printed(self) -> None:
        if self._pipes.poll(0):
            self._read_printed()

    def _read_printed(self) -> None:
        if data := self._log_reader.read(_PIPE_BYTES):
            self._log.add(data)
        elif data is not None:
            with suppress(KeyError):
                self._pipes.unregister(self._printed)

    def cpu(self) -> float:
        try:
            return time.clock_gettime(self._cpu_clock)
        except OSError:
            raise EOFError from None

    def _proc(self, name: str) -> bytes:
        try:
            with open(f"/proc/{self._pid}/{name}", "rb") as file:
                return file.read()
        except OSError:
            return b""

    def has_exited(self) -> bool:
        fields = self._proc("stat").rpartition(b")")[2].split()  # after its name, which may hold anything
        if not fields:
            return True
        state, flags = fields[0], int(fields[6])
        return state == b"Z" or bool(flags & _PF_EXITING)

    def _threads(self) -> list[str]:
        try:
            return os.listdir(f"/proc/{self._pid}/task")
        except OSError:
            return []

    def footprint(self) -> Footprint:
        return Footprint(1, len(self._threads()), memory.private(self._pid))

    def kept_waiting(self) -> dict[str, float]:
        waits = {}
        for thread in self._threads():
            if times := self._proc(f"task/{thread}/schedstat").split():  # running, waiting, and its turns
                waits[thread] = int(times[1]) / 1e9
        return waits

    def count_memory_from_now(self) -> None:
        self._ours = memory.usage(self._pid) or self._ours

    def memory(self) -> Memory | None:
        if not (usage := memory.usage(self._pid)):
            return None
        if self._launch.command:  # its runtime may map far more than it ever touches
            return Memory(usage.filled, max(usage.filled, usage.most_filled), usage.threads)
        allocated = usage.allocated - self._ours.allocated
        now = max(0, allocated, usage.filled - self._ours.filled)
        peak = max(now, usage.most_filled - self._ours.filled)
        # The kernel keeps no peak of allocations. In Python, address space that was given back mostly
        # was one, unless it is more than the limit would have allowed.
        most_allocated = allocated + usage.most_address_space - usage.address_space
        if most_allocated <= self._launch.memory:
            peak = max(peak, most_allocated)
        return Memory(now, peak, usage.threads)

    def signal(self, number: int) -> None:
        with suppress(OSError):
            os.kill(self._pid, number)

    def set_paused(self, paused: bool) -> None:
        with suppress(OSError):
            os.killpg(self._pid, signal.SIGSTOP if paused else signal.SIGCONT)

    def hang_up(self) -> None:
        if self._requests >= 0:
            os.close(self._requests)
        self._requests = -1

    def kill(self) -> int | None:
        fork_server.kill_group(self._pid)
        status = self._parent.ask(fork_server.Reap(self._pid))
        self.take_printed()
        self.hang_up()
        self._reader.close()
        self._log_reader.close()
        slot, self.slot = self.slot, None
        if slot:
            slot.release()  # a fault's traceback would keep it mapped
        return status

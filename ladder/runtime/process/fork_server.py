"""The process that bots are forked from. It never holds a seed, a game state or a bot's code."""

import gc
import os
import resource
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

import msgspec

from ladder.core.errors import LadderError
from ladder.core.limits import MB
from ladder.core.records import FaultKind
from ladder.runtime.connection import BotFault
from ladder.runtime.linux import kernel, memory
from ladder.runtime.process.child import Launch
from ladder.runtime.python.bot_process import BotProcess
from ladder.runtime.python.libraries import import_libraries
from ladder.runtime.sandbox import confinement
from ladder.runtime.sandbox.readable_paths import library_paths, shared_paths
from ladder.runtime.settings import BotSnapshot, RuntimeSettings

_LONGEST_ORDER = 2**17
_MOST_DESCRIPTORS = 2**16
_UNTOUCHED = 1024 * MB  # that a program may map beyond its limit; Node.js 24 maps half that for its code


class Setup(msgspec.Struct):
    runtime: RuntimeSettings
    libraries: tuple[str, ...]  # to import before any fork


class Reap(msgspec.Struct, tag=True):
    """Answered with the status. Reaping waits for this order, since it ends the CPU clock."""

    pid: int


def kill_group(pid: int) -> None:
    for kill in (os.killpg, os.kill):  # it may not have made its group yet
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


def main() -> None:
    """The setup comes on standard input. Standard output is the socket for orders.

    A Launch comes with three pipes and perhaps the file of a slot, and is answered with the pid.
    """
    try:
        setup = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Setup)
    except msgspec.DecodeError:  # the worker was stopped before it had sent it all
        os._exit(1)
    orders = socket.socket(fileno=os.dup(1))
    os.dup2(2, 1)
    try:
        setup.runtime.game_type()  # first, so that `ladder.fast` finds its kernel
    except LadderError as error:
        sys.exit(f"Error: {error}")
    if setup.libraries:
        _share_libraries(setup.libraries)
    server = _ForkServer(setup.runtime, orders)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    memory.be_killed_first()
    kernel.wake_promptly()  # so that a quick answer is there before the referee has to wait for it
    gc.freeze()  # or each child's first collection would copy these pages
    with suppress(OSError):  # the worker is gone
        server.serve()
    server.kill_children()
    os._exit(0)


def _share_libraries(libraries: tuple[str, ...]) -> None:
    """Exit if they cannot safely be shared. Each bot then imports them for itself."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(nowhere, stream)  # their warnings would land in the organiser's terminal
    gc.disable()  # an import makes little garbage, and looking for it takes a tenth of the time
    import_libraries(libraries)
    gc.freeze()
    gc.enable()
    # A thread's locks would stay held in every fork, and shared memory would carry notes between seats.
    if len(os.listdir("/proc/self/task")) > 1 or memory.has_writable_shared_mapping():
        os._exit(1)


class _ForkServer:
    def __init__(self, runtime: RuntimeSettings, orders: socket.socket) -> None:
        self._runtime = runtime
        self._orders = orders
        self._pid = os.getpid()
        self._children: set[int] = set()
        self._memory_limit = 0  # in a fork, that of its bot
        self._bot_process = BotProcess(runtime, self._confine)
        self._readable = shared_paths(type(self._bot_process.game).__module__)

    def serve(self) -> None:
        while True:
            data, pipes, _, _ = socket.recv_fds(self._orders, _LONGEST_ORDER, 4)
            if not data:
                return
            order = msgspec.msgpack.decode(data, type=Launch | Reap)
            answer = self._reap(order.pid) if isinstance(order, Reap) else self._fork(order, pipes)
            for pipe in pipes:
                os.close(pipe)
            self._orders.send(msgspec.msgpack.encode(answer))

    def kill_children(self) -> None:
        for pid in self._children:
            kill_group(pid)
        for pid in self._children:
            os.waitpid(pid, 0)

    def _reap(self, pid: int) -> int:
        self._children.discard(pid)
        _, status = os.waitpid(pid, 0)
        return os.waitstatus_to_exitcode(status)

    def _fork(self, order: Launch, pipes: list[int]) -> int:
        pid = os.fork()
        if pid == 0:
            self._become_bot(order, pipes)
        self._children.add(pid)
        return pid

    def _become_bot(self, order: Launch, pipes: list[int]) -> NoReturn:
        try:
            self._orders.detach()
            os.setsid()
            kernel.die_with_parent()
            if os.getppid() != self._pid:  # it died before that took effect
                os._exit(1)
            slot = kernel.shared_words(pipes[3]) if pipes[3:] else None
            for standard, pipe in enumerate(pipes[:3]):
                os.dup2(pipe, standard)
            os.closerange(3, _MOST_DESCRIPTORS)
            if not order.command:
                self._memory_limit = order.memory
                self._bot_process.serve(slot)
            _become_command(order)
        except OSError as error:
            os.write(2, f"cannot start: {error}\n".encode(errors="replace"))
        finally:
            os._exit(127)

    def _confine(self, snapshot: BotSnapshot) -> None:
        ours = memory.usage(os.getpid())  # the interpreter, and the libraries that it shares
        if not ours:
            raise BotFault(FaultKind.LOAD, "its memory cannot be measured, since /proc is missing")
        if why := memory.shortfall(self._memory_limit, ours):
            raise BotFault(FaultKind.LOAD, why)
        memory.limit_own(ours.allocated + self._memory_limit)
        if self._runtime.isolation == "sandbox":
            needed = library_paths(snapshot.libraries)
            # Making an optimiser looks for this folder, and would fail to create one.
            os.environ["TORCHINDUCTOR_CACHE_DIR"] = snapshot.root
            confinement.enter_as_python([snapshot.root, *self._readable, *needed])


def _become_command(order: Launch) -> NoReturn:
    os.chdir(order.folder or "")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    environment = os.environ | order.environment
    memory.limit_own(order.memory + _UNTOUCHED)
    if order.sandbox is not None:
        confinement.enter_as_program(order.sandbox, order.is_java)
    os.execvpe(order.command[0], order.command, environment)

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

from ladder.runtime.linux import kernel
from ladder.runtime.python.bot_process import BotProcess
from ladder.runtime.sandbox import confinement
from ladder.runtime.sandbox.readable_paths import shared_paths
from ladder.runtime.settings import RuntimeSettings

_LONGEST_ORDER = 2**17


class Launch(msgspec.Struct, tag=True):
    """Comes with three descriptors, and is answered with the pid."""

    command: list[str]
    folder: str | None


class Reap(msgspec.Struct, tag=True):
    """Answered with the status. Reaping waits for this order, since it ends the CPU clock."""

    pid: int


def kill_group(pid: int) -> None:
    for kill in (os.killpg, os.kill):  # it may not have made its group yet
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


def main() -> None:
    """The settings come on standard input; standard output is the socket for orders."""
    runtime = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=RuntimeSettings)
    orders = socket.socket(fileno=os.dup(1))
    os.dup2(2, 1)
    server = _ForkServer(runtime, orders)
    _limit(resource.RLIMIT_CORE, 0)
    kernel.wake_promptly()  # so that a quick answer is there before the referee has to wait for it
    gc.freeze()  # or each child's first collection would copy these pages
    with suppress(OSError):  # the worker is gone
        server.serve()
    server.kill_children()
    os._exit(0)


class _ForkServer:
    def __init__(self, runtime: RuntimeSettings, orders: socket.socket) -> None:
        self._runtime = runtime
        self._orders = orders
        self._pid = os.getpid()
        self._children: set[int] = set()
        self._bot_process = BotProcess(runtime, self._confine)
        self._readable = shared_paths(type(self._bot_process.game).__module__)

    def serve(self) -> None:
        while True:
            data, pipes, _, _ = socket.recv_fds(self._orders, _LONGEST_ORDER, 3)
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
            for standard, pipe in enumerate(pipes):
                os.dup2(pipe, standard)
            os.closerange(3, max(pipes) + 1)
            if not order.command:
                self._bot_process.serve()
            os.chdir(order.folder or "")
            # Node and Java reserve far more address space than they use.
            _limit(resource.RLIMIT_DATA, self._runtime.limits.memory)
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            os.execvp(order.command[0], order.command)
        except OSError as error:
            os.write(2, f"cannot start: {error}\n".encode(errors="replace"))
        finally:
            os._exit(127)

    def _confine(self, root: str) -> None:
        _limit(resource.RLIMIT_AS, self._runtime.limits.memory)
        if self._runtime.isolation == "sandbox":
            confinement.enter([root, *self._readable])


def _limit(what: int, most: int) -> None:
    _, ceiling = resource.getrlimit(what)
    allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
    resource.setrlimit(what, (allowed, allowed))

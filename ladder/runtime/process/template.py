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

LONGEST_ORDER = 2**17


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
    """The setup comes on standard input; standard output is the socket for orders."""
    runtime = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=RuntimeSettings)
    orders = socket.socket(fileno=os.dup(1))
    os.dup2(2, 1)

    def confine(root: str) -> None:
        _limit(resource.RLIMIT_AS, runtime.limits.memory)
        if runtime.isolation == "sandbox":
            confinement.enter([root, *shared])

    host = BotProcess(runtime, confine)
    shared = shared_paths(type(host.game).__module__)
    _limit(resource.RLIMIT_CORE, 0)
    kernel.wake_promptly()  # so that a quick answer is there before its seat has to wait for it
    gc.freeze()  # or each child's first collection would copy these pages
    template, children = os.getpid(), set()
    with suppress(OSError):
        while True:
            data, pipes, _, _ = socket.recv_fds(orders, LONGEST_ORDER, 3)
            if not data:
                break
            order = msgspec.msgpack.decode(data, type=Launch | Reap)
            if isinstance(order, Reap):
                children.discard(order.pid)
                answer = os.waitstatus_to_exitcode(os.waitpid(order.pid, 0)[1])
            elif answer := os.fork():
                children.add(answer)
            else:
                orders.detach()
                _become_bot(order, pipes, template, host, runtime)
            for pipe in pipes:
                os.close(pipe)
            orders.send(msgspec.msgpack.encode(answer))
    for pid in children:
        kill_group(pid)
    for pid in children:
        os.waitpid(pid, 0)
    os._exit(0)


def _become_bot(
    order: Launch, pipes: list[int], template: int, host: BotProcess, runtime: RuntimeSettings
) -> NoReturn:
    try:
        os.setsid()
        kernel.die_with_parent()
        if os.getppid() != template:
            os._exit(1)
        for standard, pipe in enumerate(pipes):
            os.dup2(pipe, standard)
        os.closerange(3, max(pipes) + 1)
        if not order.command:
            host.serve()
        os.chdir(order.folder or "")
        # Node and Java reserve far more address space than they use.
        _limit(resource.RLIMIT_DATA, runtime.limits.memory)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp(order.command[0], order.command)
    except OSError as error:
        os.write(2, f"cannot start: {error}\n".encode(errors="replace"))
    finally:
        os._exit(127)


def _limit(what: int, most: int) -> None:
    ceiling = resource.getrlimit(what)[1]
    allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
    resource.setrlimit(what, (allowed, allowed))

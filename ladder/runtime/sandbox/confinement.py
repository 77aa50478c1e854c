"""Confine a bot or a build: Landlock for the files that it may reach, seccomp for all the rest.

Only the calling thread and its later ones are bound, so enter while there is no other.
"""

import errno
import os
import resource
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from ladder.runtime.linux import kernel, memory
from ladder.runtime.linux.kernel import Architecture, prctl, this_architecture
from ladder.runtime.sandbox import file_attributes, landlock, seccomp

_PR_SET_NO_NEW_PRIVS = 38

T = TypeVar("T")


def enter_as_python(readable: Iterable[str]) -> None:
    architecture = _restrict_files(dict.fromkeys(readable, landlock.READ))
    seccomp.install(seccomp.for_python(architecture, os.getpid()))


def enter_as_program(runnable: Iterable[str], is_java: bool) -> None:
    architecture = _restrict_files(dict.fromkeys(runnable, landlock.RUN))
    seccomp.install(seccomp.for_program(architecture, os.getpid(), is_java))


def _enter_as_build(runnable: Iterable[str], folder: str, supervisor: socket.socket) -> None:
    """The supervisor is sent the descriptor for `file_attributes.supervise`, where there can be one."""
    writable = dict.fromkeys([folder, os.devnull], landlock.CHANGE)
    architecture = _restrict_files(dict.fromkeys(runnable, landlock.RUN) | writable)
    if (listener := _listener(architecture)) is None:
        seccomp.install_pretence(architecture)
        supervisor.send(b".")
    else:
        socket.send_fds(supervisor, [b"."], [listener])
        os.close(listener)
    seccomp.install(seccomp.for_build(architecture))


def _listener(architecture: Architecture) -> int | None:
    """None where a parent holds the only one that the kernel allows, as on WSL 2 with mirrored networking."""
    try:
        return seccomp.install_supervision(architecture)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        return None


def can_read(folders: Iterable[str], file: str) -> bool:
    """Whether a bot that is allowed these folders can open this file in them. Some file systems deny it."""

    def attempt() -> bool:
        _restrict_files(dict.fromkeys(folders, landlock.READ))
        with suppress(PermissionError), open(file, "rb"):
            return True
        return False

    return _in_a_spare_thread(attempt)


def why_a_build_failed(printed: str) -> str | None:
    """The cause, if it looks as if what this machine's sandbox lacks made a build print this."""
    if "cross-device" in printed and landlock.version() < 2:
        return "before Linux 5.19 the sandbox lets no file move to another folder; use a later kernel"
    if "Permission denied" in printed and not _in_a_spare_thread(_can_supervise):
        why = (
            "a build cannot run a program that it has made, since another program holds the seccomp listener"
        )
        return f"{why}; on WSL 2, turn mirrored networking off"
    return None


def _can_supervise() -> bool:
    if (listener := _listener(_restrict_files({}))) is not None:
        os.close(listener)
    return listener is not None


def _in_a_spare_thread(attempt: Callable[[], bool]) -> bool:
    """What confines it ends with that thread."""
    with ThreadPoolExecutor(1) as spare:
        return spare.submit(attempt).result()


def _restrict_files(allowed: dict[str, int]) -> Architecture:
    architecture = this_architecture()
    assert architecture
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    landlock.restrict(allowed)
    return architecture


def findings() -> Iterator[tuple[str, bool, str]]:
    system = os.uname()
    yield "Linux", True, system.release
    known = this_architecture() is not None
    yield "processor", known, system.machine + ("" if known else "; only 64-bit x86 and arm have a filter")
    try:
        abi = landlock.version()
        lacks = (
            "; Cargo cannot build a bot that has a `path =` dependency before Linux 5.19" if abi < 2 else ""
        )
        yield "Landlock", True, f"ABI {abi}{lacks}"
    except OSError as error:
        needs = "it needs Linux 5.13 with landlock in lsm=, and a container that passes its calls"
        yield "Landlock", False, f"{error.strerror}; {needs}"
    try:
        seccomp.probe()
        yield "seccomp", True, "filters can be installed"
    except OSError as error:
        yield "seccomp", False, f"{error.strerror}; it needs a kernel with CONFIG_SECCOMP_FILTER"


def start_build(
    spawn: Callable[[Callable[[], None] | None], T],
    sandbox: Sequence[str] | None,
    folder: str,
    most_memory: int,
    largest_file: int,
) -> T:
    """Start a build's shell under its limits, and in the sandbox if one is given.

    `spawn` is given what to call between fork and exec. Call this while there is only one thread.
    """
    kernel.adopt_orphans()
    ours, theirs = socket.socketpair()

    def confine() -> None:
        kernel.die_with_parent()
        memory.limit_own(most_memory)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
        if sandbox is not None:
            _enter_as_build(sandbox, folder, theirs)

    with ours, theirs:
        started = spawn(confine)
        if sandbox is not None:
            for listener in socket.recv_fds(ours, 1, 1)[1]:
                threading.Thread(
                    target=file_attributes.supervise, args=(listener, folder), daemon=True
                ).start()
    return started

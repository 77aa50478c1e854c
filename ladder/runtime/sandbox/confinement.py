"""Confine a bot or a build: Landlock for the files that it may reach, seccomp for all the rest.

Only the calling thread and its later ones are bound, so enter while there is no other.
"""

import os
import socket
from collections.abc import Iterable, Iterator

from ladder.runtime.linux.architectures import Architecture, this_architecture
from ladder.runtime.linux.kernel import prctl
from ladder.runtime.sandbox import landlock, seccomp

_PR_SET_NO_NEW_PRIVS = 38


def enter_as_python(readable: Iterable[str]) -> None:
    architecture = _restrict_files(dict.fromkeys(readable, landlock.READ))
    seccomp.install(seccomp.for_python(architecture, os.getpid()))


def enter_as_program(runnable: Iterable[str], is_java: bool) -> None:
    architecture = _restrict_files(dict.fromkeys(runnable, landlock.RUN))
    seccomp.install(seccomp.for_program(architecture, os.getpid(), is_java))


def enter_as_build(runnable: Iterable[str], folder: str, supervisor: socket.socket) -> None:
    """The supervisor is sent the descriptor for `file_attributes.supervise`."""
    writable = dict.fromkeys([folder, os.devnull], landlock.CHANGE)
    architecture = _restrict_files(dict.fromkeys(runnable, landlock.RUN) | writable)
    listener = seccomp.install_supervision(architecture)
    socket.send_fds(supervisor, [b"."], [listener])
    os.close(listener)
    seccomp.install(seccomp.for_build(architecture))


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
        yield "Landlock", True, f"ABI {landlock.version()}"
    except OSError as error:
        needs = "it needs Linux 5.13 with landlock in lsm=, and a container that passes its calls"
        yield "Landlock", False, f"{error.strerror}; {needs}"
    try:
        seccomp.probe()
        yield "seccomp", True, "filters can be installed"
    except OSError as error:
        yield "seccomp", False, f"{error.strerror}; it needs a kernel with CONFIG_SECCOMP_FILTER"

"""Confine a bot's process: Landlock for what it may read, seccomp for all the rest."""

import os
from collections.abc import Iterator

from ladder.runtime.linux.architectures import this_architecture
from ladder.runtime.linux.kernel import prctl
from ladder.runtime.sandbox import landlock, seccomp

_PR_SET_NO_NEW_PRIVS = 38


def enter(readable: list[str]) -> None:
    """Only the calling thread and its later ones are bound, so call this while there is no other."""
    architecture = this_architecture()
    assert architecture
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    landlock.restrict(readable)
    seccomp.install(seccomp.program(architecture, os.getpid()))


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

"""Confine a bot's process: Landlock for what it may read, seccomp for all the rest."""

import os
import sys
from collections.abc import Iterator

from ladder.seats.linux import landlock, seccomp
from ladder.seats.linux.architectures import this_architecture
from ladder.seats.linux.kernel import prctl

_PR_SET_NO_NEW_PRIVS = 38
_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")
_DEVICES = ("/dev/null", "/dev/urandom")


def shared_paths(game_module: str) -> list[str]:
    """What every bot may read. Not all of `sys.path`: an editable install puts rival bots on it."""
    packages = [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
    for name in ("ladder", game_module.partition(".")[0]):
        module = sys.modules[name]
        packages += getattr(module, "__path__", None) or [module.__file__ or ""]
    interpreter = [os.path.dirname(os.__file__), os.path.join(sys.base_exec_prefix, sys.platlibdir)]
    return [*interpreter, *packages, *_SYSTEM, *_DEVICES]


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

"""Start a build's shell on Linux: under its limits, and if asked in the sandbox."""

import resource
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from ladder.runtime.linux import kernel, memory
from ladder.runtime.sandbox import confinement, file_attributes

T = TypeVar("T")


def start(
    spawn: Callable[[Callable[[], None] | None], T],
    sandbox: Sequence[str] | None,
    folder: str,
    most_memory: int,
    largest_file: int,
) -> T:
    """`spawn` is given what to call between fork and exec. Call this while there is only one thread."""
    kernel.adopt_orphans()
    ours, theirs = socket.socketpair()

    def confine() -> None:
        kernel.die_with_parent()
        memory.limit_own(most_memory)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
        if sandbox is not None:
            confinement.enter_as_build(sandbox, folder, theirs)

    with ours, theirs:
        started = spawn(confine)
        if sandbox is not None:
            for listener in socket.recv_fds(ours, 1, 1)[1]:
                threading.Thread(
                    target=file_attributes.supervise, args=(listener, folder), daemon=True
                ).start()
    return started

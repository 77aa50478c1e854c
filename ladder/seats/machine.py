"""The one seam between ladder and what only Linux has."""

import os
import sys
from typing import NamedTuple

from ladder.seats.child import Launcher
from ladder.seats.contract import Setup

# The variable lets the tests run the other systems' code on Linux.
IS_LINUX = sys.platform == "linux" and not os.environ.get("LADDER_PORTABLE")


class Finding(NamedTuple):
    subject: str
    holds: bool
    detail: str


def launcher(setup: Setup) -> Launcher:
    if IS_LINUX:
        from ladder.seats.linux.launcher import TemplateLauncher

        return TemplateLauncher(setup)
    from ladder.seats.portable import PortableLauncher

    return PortableLauncher(setup)


def sandbox_findings() -> list[Finding]:
    """What the sandbox needs of this machine, and whether it is there."""
    if not IS_LINUX:
        return [Finding("Linux", False, "the sandbox, the memory limit and pinning to cores need Linux")]
    from ladder.seats.linux import sandbox

    return [Finding(*finding) for finding in sandbox.findings()]


def readable_in_sandbox(game_module: str) -> list[str]:
    from ladder.seats.linux import sandbox

    return sandbox.shared_paths(game_module)


def usable_cpus() -> int:
    if not IS_LINUX:
        return os.cpu_count() or 1
    from ladder.seats.linux import cores

    return cores.usable()


def cores_for(workers: int) -> list[int | None]:
    """A core for each worker, or None where they cannot be pinned."""
    if not IS_LINUX:
        return [None] * workers
    from ladder.seats.linux import cores

    return [*cores.spread(workers)]


def bind_worker(core: int | None) -> None:
    """Die with the parent process, and keep this one and its bots on `core`."""
    if core is not None:
        from ladder.seats.linux import cores, kernel

        kernel.die_with_parent()
        cores.pin(core)

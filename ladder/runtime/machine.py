"""The one seam between ladder and what only Linux has."""

import os
import sys
from typing import NamedTuple

from ladder.runtime.process.child import Launcher
from ladder.runtime.settings import RuntimeSettings

# The variable lets the tests run the other systems' code on Linux.
IS_LINUX = sys.platform == "linux" and not os.environ.get("LADDER_PORTABLE")


class Finding(NamedTuple):
    subject: str
    holds: bool
    detail: str


def launcher(runtime: RuntimeSettings) -> Launcher:
    if IS_LINUX:
        from ladder.runtime.process.linux_launcher import TemplateLauncher

        return TemplateLauncher(runtime)
    from ladder.runtime.process.portable_launcher import PortableLauncher

    return PortableLauncher(runtime)


def sandbox_findings() -> list[Finding]:
    """What the sandbox needs of this machine, and whether it is there."""
    if not IS_LINUX:
        return [Finding("Linux", False, "the sandbox, the memory limit and pinning to cores need Linux")]
    from ladder.runtime.sandbox import confinement

    return [Finding(*finding) for finding in confinement.findings()]


def readable_in_sandbox(game_module: str) -> list[str]:
    from ladder.runtime.sandbox.readable_paths import shared_paths

    return shared_paths(game_module)


def usable_cpus() -> int:
    if not IS_LINUX:
        return os.cpu_count() or 1
    from ladder.runtime.linux import cores

    return cores.usable()


def cores_for(workers: int) -> list[int | None]:
    """A core for each worker, or None where they cannot be pinned."""
    if not IS_LINUX:
        return [None] * workers
    from ladder.runtime.linux import cores

    return [*cores.spread(workers)]


def bind_worker(core: int | None) -> None:
    """Die with the parent process, and keep this one and its bots on `core`."""
    if core is not None:
        from ladder.runtime.linux import cores, kernel

        kernel.die_with_parent()
        cores.pin(core)

"""What this machine offers. It is the only way from the rest of ladder to what Linux alone has."""

import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

from ladder.runtime.process.child import Launcher
from ladder.runtime.settings import RuntimeSettings

# The variable lets the tests run the other systems' code on Linux.
IS_LINUX = sys.platform == "linux" and not os.environ.get("LADDER_PORTABLE")

if IS_LINUX:
    from ladder.runtime.linux import cores, kernel
    from ladder.runtime.process.linux_launcher import ForkLauncher
    from ladder.runtime.sandbox import confinement, readable_paths
else:
    from ladder.runtime.process.portable_launcher import PortableLauncher


class Finding(NamedTuple):
    subject: str
    holds: bool
    detail: str


def launcher(runtime: RuntimeSettings) -> Launcher:
    return ForkLauncher(runtime) if IS_LINUX else PortableLauncher(runtime)


def sandbox_findings() -> list[Finding]:
    """What the sandbox needs of this machine, and whether it is there."""
    if not IS_LINUX:
        return [Finding("Linux", False, "the sandbox, the memory limit and pinning to cores need Linux")]
    return [Finding(subject, holds, detail) for subject, holds, detail in confinement.findings()]


def readable_in_sandbox(game_module: str) -> list[str]:
    return readable_paths.shared_paths(game_module)


def usable_cpus() -> int:
    return cores.usable() if IS_LINUX else os.cpu_count() or 1


def cores_for(workers: int) -> Sequence[int | None]:
    """A core for each worker, or None where they cannot be pinned."""
    return cores.spread(workers) if IS_LINUX else [None] * workers


def bind_worker(core: int | None) -> None:
    """Die with the parent process, and keep this one and its bots on `core`."""
    if core is not None:
        kernel.die_with_parent()
        cores.pin(core)

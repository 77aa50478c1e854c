"""What this machine offers. It is the only way from the rest of ladder to what Linux alone has."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from ladder.runtime.build.build_folder import temporary_folder
from ladder.runtime.process.child import Launcher
from ladder.runtime.settings import RuntimeSettings

# The variable lets the tests run the other systems' code on Linux.
IS_LINUX = sys.platform == "linux" and not os.environ.get("LADDER_PORTABLE")

if IS_LINUX:
    from ladder.runtime.linux import kernel, memory, resources
    from ladder.runtime.process.linux_launcher import ForkLauncher
    from ladder.runtime.sandbox import confinement, readable_paths
else:
    import psutil

    from ladder.runtime.process.portable_launcher import PortableLauncher

T = TypeVar("T")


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


def has_sandbox() -> bool:
    return all(finding.holds for finding in sandbox_findings())


def sandbox_can_read(folder: Path) -> bool:
    """Whether bots that are copied to this folder could read their own files."""
    with temporary_folder(folder, ".probe-") as bot:
        (file := bot / "bot.py").touch()
        return confinement.can_read([str(bot)], str(file))


def programs_can_run_in(folder: Path) -> bool:
    return not (IS_LINUX and os.statvfs(folder).f_flag & os.ST_NOEXEC)


def unreadable_installation(game_module: str) -> str | None:
    """A folder of Python's or ours that the sandbox denies, though it is told to allow it."""
    allowed = readable_paths.shared_paths(game_module)
    files = (os.__file__, msgspec.__file__, __file__)
    inside = [file for file in files if any(Path(file).is_relative_to(folder) for folder in allowed)]
    return next((os.path.dirname(file) for file in inside if not confinement.can_read(allowed, file)), None)


def why_a_sandboxed_build_failed(printed: str) -> str | None:
    return confinement.why_a_build_failed(printed)


def runnable_in_sandbox(game_module: str) -> list[str]:
    return readable_paths.program_paths(game_module)


def memory_shortfall(limit: int) -> str | None:
    """Why a bot could not have that much here, with the cure."""
    return memory.shortfall(limit) if IS_LINUX else None


def spare_memory() -> int:
    return resources.spare_memory() if IS_LINUX else psutil.virtual_memory().available


def spare_threads() -> int:
    return resources.spare_threads() if IS_LINUX else sys.maxsize


def kills_for_memory() -> int:
    """It rises when the system kills a process for want of memory. Only Linux tells."""
    return resources.kills_for_memory() if IS_LINUX else 0


def start_build(
    spawn: Callable[[Callable[[], None] | None], T],
    sandbox: Sequence[str] | None,
    folder: str,
    most_memory: int,
    largest_file: int,
) -> T:
    """`spawn` is given what to call between fork and exec, where there is any such thing."""
    return (
        confinement.start_build(spawn, sandbox, folder, most_memory, largest_file)
        if IS_LINUX
        else spawn(None)
    )


def swap_paths(one: Path, other: Path) -> bool:
    """In one step; or else not at all, where the system, its C library or the file system cannot."""
    if IS_LINUX:
        with suppress(OSError, AttributeError):
            kernel.swap_paths(str(one), str(other))
            return True
    return False


def share_one_heap() -> None:
    """For a process whose many threads run for weeks. Call this before it starts them."""
    if IS_LINUX:
        kernel.share_one_heap()


def usable_cpus() -> int:
    return resources.usable_cpus() if IS_LINUX else os.cpu_count() or 1


def cores_for(workers: int) -> Sequence[int | None]:
    """A core for each worker, or None where they cannot be pinned."""
    return resources.spread_over_cores(workers) if IS_LINUX else [None] * workers


def die_with_parent() -> None:
    """With the thread that started this process, to be exact. Only Linux can."""
    if IS_LINUX:
        kernel.die_with_parent()


def bind_worker(core: int | None) -> None:
    """Die with the parent process, and keep this one and its bots on `core`."""
    if core is not None:
        kernel.die_with_parent()
        resources.pin_to_core(core)

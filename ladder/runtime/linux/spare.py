"""What the machine has to spare, within the limits of any container that we are in."""

import re
from contextlib import suppress
from itertools import product
from pathlib import Path

from ladder.runtime.linux import cgroups

_MEMORY_LIMITS = ("memory.max", "memory.high", "memory.limit_in_bytes")
_IN_USE = ("anon", "shmem"), ("total_rss", "total_shmem")  # cached files are left out, since they give way


def _figures(file: Path) -> dict[str, int]:
    return {
        name: int(value) for name, value in re.findall(r"^(\w+):? +(\d+)", file.read_text(), re.MULTILINE)
    }


def memory() -> int:
    """In bytes."""
    spare = [_figures(Path("/proc/meminfo"))["MemAvailable"] * 1024]
    for group, limit, in_use in product(cgroups.folders("memory"), _MEMORY_LIMITS, _IN_USE):
        with suppress(OSError, ValueError, KeyError):  # no such file in this version, or "max"
            most, figures = int((group / limit).read_text()), _figures(group / "memory.stat")
            spare.append(most - sum(figures[name] for name in in_use))
    return min(spare)


def threads() -> int:
    spare = [2**15]  # process ids, on a machine that has the fewest
    for group in cgroups.folders("pids"):
        with suppress(OSError, ValueError):
            spare.append(int((group / "pids.max").read_text()) - int((group / "pids.current").read_text()))
    return min(spare)


def kills_for_memory() -> int:
    """How many processes the kernel has killed because a machine or a container ran out."""
    with suppress(OSError):
        return _figures(Path("/proc/vmstat")).get("oom_kill", 0)
    return 0

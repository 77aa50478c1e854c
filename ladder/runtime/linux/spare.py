"""What the machine has to spare, within the limits of any container that we are in."""

import os
import re
from contextlib import suppress
from functools import cache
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
    spare = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    with suppress(OSError, KeyError):
        spare.append(_figures(Path("/proc/meminfo"))["MemAvailable"] * 1024)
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
    """How many processes the kernel has killed for want of memory: in our group, or else on the machine."""
    for file in _kill_counters():
        with suppress(OSError, KeyError):
            return _figures(file)["oom_kill"]
    return 0


@cache
def _kill_counters() -> list[Path]:
    innermost_first = sorted(cgroups.folders("memory"), key=lambda group: -len(group.parts))
    files = (
        group / name for group, name in product(innermost_first, ("memory.events", "memory.oom_control"))
    )
    return [*filter(Path.exists, files), Path("/proc/vmstat")]

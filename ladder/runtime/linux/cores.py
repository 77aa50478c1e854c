"""Count the cores that may really be used, and share them out."""

import math
import os
from contextlib import suppress
from itertools import product
from pathlib import Path

from ladder.runtime.linux import cgroups

_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))  # in version 2, and in 1
_LAST_CORE_FIELD = 36  # in /proc/PID/stat, counting from after the name


def usable() -> int:
    """The affinity mask, cut down by a container's CPU quota."""
    quotas = [len(os.sched_getaffinity(0))]
    for group, files in product(cgroups.folders("cpu"), _QUOTA_FILES):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((group / file).read_text() for file in files).split())
            if quota > 0:
                quotas.append(math.ceil(quota / period))
    return min(quotas)


def spread(workers: int) -> list[int]:
    """Begin at the core that we were given, so that two small runs tend to keep apart."""
    cores = sorted(os.sched_getaffinity(0))
    first = 0
    with suppress(OSError, ValueError, IndexError):
        fields = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
        first = cores.index(int(fields[_LAST_CORE_FIELD]))
    return [cores[(first + worker) % len(cores)] for worker in range(workers)]


def pin(core: int) -> None:
    """A worker and its bots take turns, and waking another core for each turn costs more than the turn."""
    with suppress(OSError):
        os.sched_setaffinity(0, {core})

"""The cores, memory and threads that we may use, within the limits of any container that we are in."""

import math
import os
import re
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path

_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))  # in version 2, and in 1
_LAST_CORE_FIELD = 36  # in /proc/PID/stat, counting from after the name

_MEMORY_LIMITS = ("memory.max", "memory.high", "memory.limit_in_bytes")
_IN_USE = ("anon", "shmem"), ("total_rss", "total_shmem")  # cached files are left out, since they give way

_TOP = Path("/sys/fs/cgroup")


def usable_cpus() -> int:
    """The affinity mask, cut down by a container's CPU quota."""
    quotas = [len(os.sched_getaffinity(0))]
    for group, files in product(_cgroups("cpu"), _QUOTA_FILES):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((group / file).read_text() for file in files).split())
            if quota > 0:
                quotas.append(math.ceil(quota / period))
    return min(quotas)


def spread_over_cores(workers: int) -> list[int]:
    """Begin at the core that we were given, so that two small runs tend to keep apart."""
    cores = sorted(os.sched_getaffinity(0))
    first = 0
    with suppress(OSError, ValueError, IndexError):
        fields = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
        first = cores.index(int(fields[_LAST_CORE_FIELD]))
    return [cores[(first + worker) % len(cores)] for worker in range(workers)]


def pin_to_core(core: int) -> None:
    """A worker and its bots take turns, and waking another core for each turn costs more than the turn."""
    with suppress(OSError):
        os.sched_setaffinity(0, {core})


def _figures(file: Path) -> dict[str, int]:
    return {
        name: int(value) for name, value in re.findall(r"^(\w+):? +(\d+)", file.read_text(), re.MULTILINE)
    }


def spare_memory() -> int:
    """In bytes."""
    spare = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    with suppress(OSError, KeyError):
        spare.append(_figures(Path("/proc/meminfo"))["MemAvailable"] * 1024)
    for group, limit, in_use in product(_cgroups("memory"), _MEMORY_LIMITS, _IN_USE):
        with suppress(OSError, ValueError, KeyError):  # no such file in this version, or "max"
            most, figures = int((group / limit).read_text()), _figures(group / "memory.stat")
            spare.append(most - sum(figures[name] for name in in_use))
    return min(spare)


def spare_threads() -> int:
    spare = [2**15]  # process ids, on a machine that has the fewest
    for group in _cgroups("pids"):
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
    innermost_first = sorted(_cgroups("memory"), key=lambda group: -len(group.parts))
    files = (
        group / name for group, name in product(innermost_first, ("memory.events", "memory.oom_control"))
    )
    return [*filter(Path.exists, files), Path("/proc/vmstat")]


def _cgroups(controller: str) -> list[Path]:
    """This process's control groups and all above them, of both versions. A container may have only one."""
    found = [_TOP, _TOP / controller]
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):  # version 2 names none
                top, own = _TOP / controller if controllers else _TOP, Path(path.lstrip("/"))
                found += [top / group for group in (own, *own.parents)]
    return found

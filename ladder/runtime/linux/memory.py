"""What a process's memory amounts to, and the kernel's limit on it.

A Python bot is charged the larger of two figures: the private memory that it has allocated, and all that it
has filled. A program is charged the second. Code, mapped files and reserved address space are in neither.
"""

import os
import re
import resource
from contextlib import suppress
from typing import NamedTuple

from ladder.core.limits import MB

_SIZE = re.compile(rb"\n([VRPS]\w+):\s+(\d+) kB")
_THREADS = re.compile(rb"\nThreads:\s+(\d+)")
_KERNELS_OWN = MB // 2  # for a process's page tables, stack and pipes


class Usage(NamedTuple):
    """In bytes, but for the threads."""

    allocated: int = 0
    filled: int = 0
    most_filled: int = 0
    address_space: int = 0
    most_address_space: int = 0
    threads: int = 1


def usage(pid: int) -> Usage | None:
    """None once the process is gone. Any thread will do, and the first may have ended before the rest."""
    with suppress(OSError, KeyError):
        return _read_usage(f"/proc/{pid}/status")
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError, KeyError):
                return _read_usage(f"/proc/{pid}/task/{thread}/status")
    return None


def _read_usage(path: str) -> Usage:
    """gVisor gives only VmSize, VmRSS and VmData."""
    status = _read(path)
    size, threads = _sizes(status), _THREADS.search(status)
    filled = (
        size[b"RssAnon"] + size[b"RssShmem"] + size.get(b"VmSwap", 0)
        if b"RssAnon" in size
        else size[b"VmRSS"]
    )
    return Usage(
        allocated=size[b"VmData"],
        filled=filled,
        most_filled=size.get(b"VmHWM", filled) - size.get(b"RssFile", 0),
        address_space=size[b"VmSize"],
        most_address_space=size.get(b"VmPeak", size[b"VmSize"]),
        threads=int(threads[1]) if threads else 1,
    )


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def _sizes(text: bytes) -> dict[bytes, int]:
    return {name: 1024 * int(number) for name, number in _SIZE.findall(text)}


def private(pid: int) -> int:
    """The bytes that would be freed if it ended; or, where that is hidden, all that it has filled."""
    with suppress(OSError, KeyError):
        size = _sizes(_read(f"/proc/{pid}/smaps_rollup"))
        return size[b"Private_Dirty"] + size[b"Swap"] + _KERNELS_OWN
    return (usage(pid) or Usage()).filled


def be_killed_first() -> None:
    """If the machine runs out, let it take this process or its children, and spare the runner."""
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")


def shortfall(limit: int, held: Usage = Usage()) -> str | None:
    """Why this process, or one that it starts, could not take `limit` more bytes than it holds."""
    for flag, kind, used in (
        ("-v", resource.RLIMIT_AS, held.address_space),
        ("-d", resource.RLIMIT_DATA, held.allocated),
    ):
        _, ceiling = resource.getrlimit(kind)
        if ceiling != resource.RLIM_INFINITY and ceiling < used + limit:
            room = f"leaves a bot {max(0, ceiling - used) // MB:,} MB"
            cure = "raise the one or lower the other"
            return f"`ulimit {flag}` {room}, less than limits.memory ({limit // MB:,} MB); {cure}"
    return None


def limit_own(most: int) -> None:
    """From now on, an allocation that would take this process past so many bytes fails."""
    _, address_space = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space))
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
    resource.setrlimit(resource.RLIMIT_DATA, (allowed, allowed))


def has_writable_shared_mapping() -> bool:
    with open("/proc/self/maps", "rb") as maps:
        return any(re.fullmatch(rb".w.s", line.split()[1]) for line in maps)

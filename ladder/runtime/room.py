"""How much of the machine one worker's bots may hold while they wait for their next match."""

import os
import sys
from contextlib import suppress
from typing import NamedTuple

from ladder.runtime import machine
from ladder.runtime.connection import Footprint

if sys.platform != "win32":
    import resource

_SHARE = 0.5  # of the spare memory and threads, for all the workers on a machine together
_MOST_PROCESSES = 1024
_FILES_PER_PROCESS = 3
_FILES_FOR_THE_REST = 40  # fork servers, builds, and a match that is played again


class Sharing(NamedTuple):
    """How many play matches, this one included."""

    on_machine: int = 1
    in_process: int = 1


def measure_room(sharing: Sharing) -> Footprint:
    wanted = _MOST_PROCESSES * _FILES_PER_PROCESS + _FILES_FOR_THE_REST
    files, threads = _within_ulimits(wanted * sharing.in_process)
    processes = min(
        _MOST_PROCESSES, (files // sharing.in_process - _FILES_FOR_THE_REST) // _FILES_PER_PROCESS
    )
    threads = min(threads, machine.spare_threads())
    share = _SHARE / sharing.on_machine
    return Footprint(processes, int(threads * share), int(machine.spare_memory() * share))


def spare_files(wanted: int) -> int:
    """Return how many more files this process may open, having raised its limit as far as it can."""
    return _within_ulimits(wanted)[0]


def _within_ulimits(wanted_files: int) -> tuple[int, int]:
    """Return how many more files this process may open, and how many threads its user may have.

    The limit on files is first raised, as far as is wanted and allowed.
    """
    if sys.platform == "win32":
        return sys.maxsize, sys.maxsize

    def number(limit: int) -> int:
        return sys.maxsize if limit == resource.RLIM_INFINITY else limit

    in_use = len(os.listdir("/dev/fd"))
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if number(soft) < in_use + wanted_files:
        with suppress(OSError, ValueError):  # macOS has a ceiling of its own
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(in_use + wanted_files, number(hard)), hard))
    files, threads = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC))
    return number(files) - in_use, number(threads)

"""How much of the machine one worker's bots may hold while they wait for their next match."""

import sys
from typing import NamedTuple

from ladder.runtime import machine
from ladder.runtime.connection import Footprint

if sys.platform != "win32":
    from ladder.runtime import ulimits

_SHARE = 0.5  # of the spare memory and threads, for all the workers on a machine together
_MOST_PROCESSES = 1024
_FILES_PER_PROCESS = 3
_FILES_FOR_THE_REST = 40  # fork servers, builds, and a match that is played again


class Sharing(NamedTuple):
    """How many play matches, this one included."""

    on_machine: int = 1
    in_process: int = 1


def measure_room(sharing: Sharing) -> Footprint:
    processes, threads = _MOST_PROCESSES, machine.spare_threads()
    if sys.platform != "win32":
        wanted = _MOST_PROCESSES * _FILES_PER_PROCESS + _FILES_FOR_THE_REST
        files = ulimits.spare_files(wanted * sharing.in_process) // sharing.in_process
        processes = min(processes, (files - _FILES_FOR_THE_REST) // _FILES_PER_PROCESS)
        threads = min(threads, ulimits.most_threads())
    share = _SHARE / sharing.on_machine
    return Footprint(processes, int(threads * share), int(machine.spare_memory() * share))

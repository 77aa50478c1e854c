"""The processors whose system call numbers we know."""

import os
import struct
from typing import NamedTuple


class Architecture(NamedTuple):
    audit_code: int
    column: int  # in the tables of numbers


ARCHITECTURES = {"x86_64": Architecture(0xC000003E, 0), "aarch64": Architecture(0xC00000B7, 1)}


def this_architecture() -> Architecture | None:
    return ARCHITECTURES.get(os.uname().machine) if struct.calcsize("P") == 8 else None

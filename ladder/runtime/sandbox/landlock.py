"""Let this process read, run or change what is under some paths, and do nothing else with any file."""

import os
import struct
from collections.abc import Mapping

from ladder.runtime.linux.kernel import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = (1 << bit for bit in range(4))
_REMOVE, _MAKE_DIR, _MAKE_FILE, _MAKE_LINK = 0b11 << 4, 1 << 7, 1 << 8, 1 << 12
_MOVE = 1 << 13  # from one folder to another. Before ABI 2, that cannot be allowed.
_RIGHTS_OF_ABI_1 = (1 << 13) - 1  # what else later versions add, seccomp refuses here anyway
_RIGHTS_ON_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE

READ = _READ_FILE | _READ_DIR
RUN = READ | _EXECUTE
CHANGE = RUN | _WRITE_FILE | _REMOVE | _MAKE_DIR | _MAKE_FILE | _MAKE_LINK | _MOVE


def version() -> int:
    return syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)


def restrict(allowed: Mapping[str, int]) -> None:
    """`allowed` gives READ, RUN or CHANGE by path. A path that is not there is passed over."""
    handled = _RIGHTS_OF_ABI_1 | _MOVE if version() >= 2 else _RIGHTS_OF_ABI_1
    ruleset = syscall(_CREATE_RULESET, struct.pack("=Q", handled), 8, 0)
    for path, rights in allowed.items():
        try:
            handle = os.open(path, os.O_PATH)
        except OSError:
            continue
        rights &= handled if os.path.isdir(path) else _RIGHTS_ON_A_FILE
        syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
        os.close(handle)
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)

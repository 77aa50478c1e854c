"""Let this process read some paths, and do nothing else with any file."""

import os
import struct
from collections.abc import Iterable

from ladder.runtime.linux.kernel import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_ASK_VERSION = _PATH_BENEATH = 1
_READ_FILE, _READ_DIR = 1 << 2, 1 << 3
_RIGHTS_OF_ABI_1 = (1 << 13) - 1  # what later versions add, seccomp refuses here anyway


def version() -> int:
    return syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)


def restrict(readable: Iterable[str]) -> None:
    ruleset = syscall(_CREATE_RULESET, struct.pack("=Q", _RIGHTS_OF_ABI_1), 8, 0)
    for path in readable:
        try:
            handle = os.open(path, os.O_PATH)
        except OSError:
            continue
        rights = _READ_FILE | _READ_DIR if os.path.isdir(path) else _READ_FILE
        syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
        os.close(handle)
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)

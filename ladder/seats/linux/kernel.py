"""The two kernel calls that Python has no wrapper for."""

import ctypes
import os
import signal

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None, use_errno=True)

Argument = int | bytes | None


def _call(name: str, *arguments: Argument) -> int:
    result: int = getattr(_libc, name)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def syscall(number: int, *arguments: Argument) -> int:
    return _call("syscall", number, *arguments)


def prctl(option: int, first: Argument, second: Argument = 0) -> None:
    _call("prctl", option, first, second, 0, 0)


def die_with_parent() -> None:
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

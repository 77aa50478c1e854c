"""The kernel calls that Python has no wrapper for."""

import ctypes
import fcntl
import mmap
import os
import signal
import struct
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_M_ARENA_MAX = -8
_MFD_CLOEXEC, _MFD_ALLOW_SEALING = 1, 2
_F_ADD_SEALS, _SEAL_SEALS_AND_SIZE = 1033, 0b111
_ASK_PERSONALITY, _ADDR_NO_RANDOMIZE = 0xFFFFFFFF, 0x0040000
_SCHED_SETATTR = 314, 274  # by an architecture's column
_SCHED_ATTR = struct.Struct("=IIQiIQQQ")  # size, policy, flags, nice, priority, slice, and two for deadlines
_SHORTEST_SLICE = 100_000  # nanoseconds
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_ssize_t

Argument = int | bytes | None


def _call(name: str, *arguments: Argument) -> int:
    result: int = getattr(_libc, name)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def syscall(number: int, *arguments: Argument) -> int:
    return _call("syscall", number, *arguments)


def prctl(option: int, first: Argument, second: Argument = 0) -> None:
    _call("prctl", option, first, second, 0, 0)


def die_with_parent() -> None:
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def adopt_orphans() -> None:
    """So that no descendant can get out of sight by losing its parent. gVisor lacks this, and a sandbox."""
    with suppress(OSError):
        prctl(_PR_SET_CHILD_SUBREAPER, 1)


def share_one_heap() -> None:
    """glibc gives threads heaps of their own, each of which grows to its worst case. musl has only one."""
    with suppress(AttributeError):
        _libc.mallopt(_M_ARENA_MAX, 1)


def set_file_times(path: str, times: bytes | None) -> None:
    """`times` are two C timespecs, which unlike `os.utime` can say "now" or "as it is" for each."""
    _call("utimensat", _AT_FDCWD, os.fsencode(path), times, 0)


def swap_paths(one: str, other: str) -> None:
    _call("renameat2", _AT_FDCWD, os.fsencode(one), _AT_FDCWD, os.fsencode(other), _RENAME_EXCHANGE)


def shared_memory(size: int) -> tuple[int, memoryview] | None:
    """An anonymous file of `size` zero bytes, and its words; or None where the system refuses.

    Its size is sealed, since whoever reads a mapping past a file's end is killed.
    """
    with suppress(AttributeError, OSError):
        file = _call("memfd_create", b"ladder", _MFD_CLOEXEC | _MFD_ALLOW_SEALING)
        with suppress(OSError):
            os.write(file, bytes(size))
            fcntl.fcntl(file, _F_ADD_SEALS, _SEAL_SEALS_AND_SIZE)
            return file, shared_words(file)
        os.close(file)
    return None


def shared_words(file: int) -> memoryview:
    """The file's memory as 32-bit words. Python's own `mmap` would hold a descriptor open for it."""
    size = os.fstat(file).st_size
    address = _call("mmap", None, size, mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED, file, 0)
    mapped = (ctypes.c_char * size).from_address(address)
    weakref.finalize(mapped, _call, "munmap", address, size).atexit = False
    return memoryview(mapped).cast("B").cast("I")


def wake_promptly() -> None:
    """Ask for short turns: from Linux 6.12, a woken process then runs at once. Its share is the same."""
    with suppress(OSError):
        if (architecture := this_architecture()) and os.sched_getscheduler(0) == os.SCHED_OTHER:
            wish = _SCHED_ATTR.size, os.SCHED_OTHER, 0, os.getpriority(os.PRIO_PROCESS, 0), 0, _SHORTEST_SLICE
            syscall(_SCHED_SETATTR[architecture.column], 0, _SCHED_ATTR.pack(*wish, 0, 0), 0)


@contextmanager
def fixed_addresses() -> Iterator[None]:
    """For programs that this thread starts. Some containers refuse, which is no reason to stop."""
    before = _libc.personality(ctypes.c_ulong(_ASK_PERSONALITY))
    is_set = before >= 0 and _libc.personality(before | _ADDR_NO_RANDOMIZE) >= 0
    try:
        yield
    finally:
        if is_set:
            _libc.personality(before)


class Architecture(NamedTuple):
    audit_code: int
    column: int  # in the tables of numbers


ARCHITECTURES = {"x86_64": Architecture(0xC000003E, 0), "aarch64": Architecture(0xC00000B7, 1)}


def this_architecture() -> Architecture | None:
    return ARCHITECTURES.get(os.uname().machine) if struct.calcsize("P") == 8 else None

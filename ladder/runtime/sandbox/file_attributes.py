"""Change modes and times for a build, on its own files only.

A linker must be able to make its output executable, but Landlock has no right for that: with `chmod`, a build
could change any file of the user's. So those calls come here. We open the file that is meant, see where it
lies, and change that very file, which the build cannot swap for another in between.
"""

import ctypes
import errno
import fcntl
import os
import select
import stat
import struct
from contextlib import ExitStack, suppress
from typing import NamedTuple

from ladder.runtime.linux import kernel
from ladder.runtime.linux.kernel import this_architecture
from ladder.runtime.sandbox.allowed_syscalls import SUPERVISED

_RECEIVE, _SEND = 0xC0502100, 0xC0182101  # SECCOMP_IOCTL_NOTIF_RECV and _SEND
_REQUEST = struct.Struct("=QIIiIQ6Q")  # id, thread, flags, call, architecture, address, arguments
_ANSWER = struct.Struct("=QqiI")  # id, result, negative errno, flags
_WORKING_FOLDER, _NO_FOLLOW = -100, 0x100  # AT_FDCWD, AT_SYMLINK_NOFOLLOW
_LONGEST_PATH, _TWO_TIMES = 4096, 32  # bytes


class _Call(NamedTuple):
    descriptor: int  # of the file, or of the folder that its path starts from
    path_at: int  # an address, or 0
    mode: int | None = None
    times_at: int = 0  # an address, or 0 for now
    flags: int = 0


def supervise(listener: int, folder: str) -> None:
    """Answer the build's calls for as long as it makes any."""
    architecture = this_architecture()
    assert architecture
    names = {numbers[architecture.column]: name for name, numbers in SUPERVISED.items()}
    inside = os.path.join(os.path.realpath(folder), "")
    while True:
        request = bytearray(_REQUEST.size)
        try:
            fcntl.ioctl(listener, _RECEIVE, request)
        except FileNotFoundError:  # that caller has died
            if _has_hung_up(listener):
                return
            continue
        identity, thread, _, number, _, _, *arguments = _REQUEST.unpack(request)
        failure = 0
        try:
            _carry_out(_read_call(names[number], arguments), thread, inside)
        except (OSError, OverflowError) as error:
            failure = getattr(error, "errno", None) or errno.EFAULT
        with suppress(FileNotFoundError):
            fcntl.ioctl(listener, _SEND, _ANSWER.pack(identity, 0, -failure, 0))


def _has_hung_up(listener: int) -> bool:
    watched = select.poll()
    watched.register(listener)
    return any(events & select.POLLHUP for _, events in watched.poll(0))


def _read_call(name: str, arguments: list[int]) -> _Call:
    first, second, third, fourth, *_ = arguments
    descriptor = ctypes.c_int(first).value
    match name:
        case "chmod":
            return _Call(_WORKING_FOLDER, path_at=first, mode=second)
        case "fchmod":
            return _Call(descriptor, path_at=0, mode=second)
        case "fchmodat":
            return _Call(descriptor, path_at=second, mode=third)
    return _Call(descriptor, path_at=second, times_at=third, flags=fourth)


def _carry_out(call: _Call, thread: int, inside: str) -> None:
    with ExitStack() as stack:

        def opened(path: str | bytes, flags: int, folder: int | None = None) -> int:
            descriptor = os.open(path, flags, dir_fd=folder)
            stack.callback(os.close, descriptor)
            return descriptor

        def read_memory(size: int, address: int) -> bytes:
            return os.pread(opened(f"/proc/{thread}/mem", os.O_RDONLY), size, address)

        start = "cwd" if call.descriptor == _WORKING_FOLDER else f"fd/{call.descriptor}"
        file = opened(f"/proc/{thread}/{start}", os.O_PATH)
        if call.path_at:
            path = read_memory(_LONGEST_PATH, call.path_at).partition(b"\0")[0]
            file = opened(path, os.O_PATH | (os.O_NOFOLLOW if call.flags & _NO_FOLLOW else 0), file)
        handle = f"/proc/self/fd/{file}"
        if not os.readlink(handle).startswith(inside):
            raise PermissionError(errno.EPERM, "")
        if call.mode is not None:
            owners = stat.S_IRWXU if os.path.isdir(handle) else stat.S_IRUSR  # so that we can measure it
            os.chmod(handle, call.mode & 0o755 | owners)
        elif not stat.S_ISLNK(os.fstat(file).st_mode):
            times = read_memory(_TWO_TIMES, call.times_at).ljust(_TWO_TIMES, b"\0") if call.times_at else None
            kernel.set_file_times(handle, times)

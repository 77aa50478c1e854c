"""Build and install the filters that allow only the calls in allowed_syscalls.py."""

import ctypes
import errno
import signal
import struct
from collections.abc import Iterable
from typing import NamedTuple

from ladder.runtime.linux.kernel import Architecture, prctl, syscall
from ladder.runtime.sandbox.allowed_syscalls import (
    FOR_BUILDS,
    FOR_PROGRAMS,
    FREE,
    GUARDED,
    SECCOMP,
    SOCKET_PAIRS,
    SUPERVISED,
    Numbers,
)

_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_ALLOW, _FAIL_WITH, _KILL, _ASK_SUPERVISOR = 0x7FFF0000, 0x00050000, 0x80000000, 0x7FC00000
_PRETEND = _FAIL_WITH | 0  # the call does nothing, and seems to succeed
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16

_WRITING = 0o3 | 0o100 | 0o1000 | 0o20000000  # O_ACCMODE, O_CREAT, O_TRUNC, O_TMPFILE
_ACCESS, _TRUNCATE = 0o3, 0o1000
_CLONE_THREAD, _CLONE_PARENT, _NEW_NAMESPACES = 0x10000, 0x8000, 0x7E020000
_DESCRIPTOR_COMMANDS = (0, 1, 2, 3, 1030)  # copying and flags: no locks, leases or owners
_HARMLESS_IOCTLS = (0x5401, 0x5413, 0x5450, 0x5451)  # isatty, window size, close-on-exec
_SET_FLAGS, _PIPE_IOCTLS = 4, (0x5421, 0x541B)  # F_SETFL; FIONBIO and FIONREAD
_UNIX, _STREAM, _SEQPACKET = 1, 1, 5
_OWN_MEMORY_ADVICE = (0, 1, 2, 3, 4, 8, 14, 15)
# A shared futex on any file would carry notes between seats. Joining a thread needs the two shared waits.
_OWN_FUTEXES, _FUTEX_CLOCK = (0, 9, *range(128, 142)), 0x100
# A SIGKILL is taken for the machine's doing, and would earn a losing bot a second try.
_OWN_SIGNALS = [number for number in range(65) if number != signal.SIGKILL]


class _Test(NamedTuple):
    """Half of an argument, under a mask, must be one of `values`."""

    argument: int
    values: Iterable[int]
    mask: int = 0xFFFFFFFF
    upper_half: bool = False
    otherwise: int = _FAIL_WITH | errno.EPERM


_Guards = dict[str, list[_Test]]


def _python_guards(pid: int) -> _Guards:
    return {
        "open": [_Test(1, [0], _WRITING)],
        "openat": [_Test(2, [0], _WRITING)],
        "fcntl": [_Test(1, _DESCRIPTOR_COMMANDS)],
        "ioctl": [_Test(1, _HARMLESS_IOCTLS)],
        "clone": [_Test(0, [_CLONE_THREAD], _CLONE_THREAD | _NEW_NAMESPACES)],
        "futex": [_Test(1, _OWN_FUTEXES, 0xFFFFFFFF ^ _FUTEX_CLOCK)],
        "kill": [_Test(0, [pid]), _Test(1, _OWN_SIGNALS, otherwise=_KILL)],
        "tgkill": [_Test(0, [pid]), _Test(2, _OWN_SIGNALS, otherwise=_KILL)],
        "prlimit64": [_Test(0, [0]), _Test(2, [0]), _Test(2, [0], upper_half=True)],
        "madvise": [_Test(2, _OWN_MEMORY_ADVICE)],
    }


def _program_guards(pid: int) -> _Guards:
    return _python_guards(pid) | {
        "fcntl": [_Test(1, (*_DESCRIPTOR_COMMANDS, _SET_FLAGS))],
        "ioctl": [_Test(1, (*_HARMLESS_IOCTLS, *_PIPE_IOCTLS))],
        "socketpair": [_Test(0, [_UNIX]), _Test(1, [_STREAM, _SEQPACKET], 0xF)],
    }


def _build_guards() -> _Guards:
    # Before Linux 6.2, Landlock lets a file be emptied by opening it to read.
    truncates_only_to_write = (0, 1, 2, _TRUNCATE | 1, _TRUNCATE | 2)
    return _program_guards(pid=0) | {
        "open": [_Test(1, truncates_only_to_write, _ACCESS | _TRUNCATE)],
        "openat": [_Test(2, truncates_only_to_write, _ACCESS | _TRUNCATE)],
        "clone": [_Test(0, [0], _NEW_NAMESPACES | _CLONE_PARENT)],
        "futex": [],  # a threaded compiler hangs without the shared wake, and a build knows no secret
        "kill": [_Test(0, [])],  # a filter cannot tell its own processes from others
        "tgkill": [_Test(0, [])],
        "setpgid": [_Test(0, [], otherwise=_PRETEND)],  # Ninja starts no command if this fails
    }


def _step(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("=HBBI", code, skip_if_so, skip_if_not, value)


def _checked(test: _Test) -> list[bytes]:
    values = list(test.values)
    return [
        _step(_LOAD, _ARGUMENTS_AT + 8 * test.argument + 4 * test.upper_half),
        _step(_AND, test.mask),
        *(_step(_JUMP_IF_EQUAL, value, len(values) - at) for at, value in enumerate(values)),
        _step(_RETURN, test.otherwise),
    ]


def for_python(architecture: Architecture, pid: int) -> bytes:
    return _filter(architecture, FREE | GUARDED, _python_guards(pid))


def for_program(architecture: Architecture, pid: int, is_java: bool) -> bytes:
    calls = FREE | GUARDED | FOR_PROGRAMS | (SOCKET_PAIRS if is_java else {})
    return _filter(architecture, calls, _program_guards(pid))


def for_build(architecture: Architecture) -> bytes:
    """Neither setsid nor setpgid does anything, so that all of a build's processes stay in one group."""
    calls = FREE | GUARDED | FOR_PROGRAMS | SOCKET_PAIRS | FOR_BUILDS | SUPERVISED
    return _filter(architecture, calls, _build_guards())


# ENOSYS makes a library fall back on older calls, as from clone3, whose flags a filter cannot read.
def _filter(
    architecture: Architecture,
    calls: Numbers,
    guards: _Guards,
    listed: int = _ALLOW,
    unlisted: int = _FAIL_WITH | errno.ENOSYS,
) -> bytes:
    steps = [
        _step(_LOAD, _ARCHITECTURE_AT),
        _step(_JUMP_IF_EQUAL, architecture.audit_code, skip_if_so=1),
        _step(_RETURN, unlisted),
        _step(_LOAD, _NUMBER_AT),
    ]
    for name, numbers in calls.items():
        number = numbers[architecture.column]
        if number is None:
            continue
        tests = guards[name] if name in GUARDED else guards.get(name, [])
        body = [*(step for test in tests for step in _checked(test)), _step(_RETURN, listed)]
        steps += [_step(_JUMP_IF_EQUAL, number, skip_if_not=len(body)), *body]
    return b"".join([*steps, _step(_RETURN, unlisted)])


def install(steps: bytes) -> None:
    buffer = ctypes.create_string_buffer(steps)
    prctl(_PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(steps) // 8, ctypes.addressof(buffer)))


def install_supervision(architecture: Architecture) -> int:
    """From now on, the SUPERVISED calls wait for an answer through the descriptor that this gives."""
    steps = _filter(architecture, SUPERVISED, {}, listed=_ASK_SUPERVISOR, unlisted=_ALLOW)
    buffer = ctypes.create_string_buffer(steps)
    program = struct.pack("HP", len(steps) // 8, ctypes.addressof(buffer))
    return syscall(SECCOMP[architecture.column], _SET_MODE_FILTER, _NEW_LISTENER, program)


def install_pretence(architecture: Architecture) -> None:
    """From now on, the SUPERVISED calls succeed, and do nothing."""
    install(_filter(architecture, SUPERVISED, {}, listed=_PRETEND, unlisted=_ALLOW))


def probe() -> None:
    """Raise OSError where filters cannot be installed. A kernel that has them trips over the null one."""
    try:
        prctl(_PR_SET_SECCOMP, _MODE_FILTER, None)
    except OSError as error:
        if error.errno != errno.EFAULT:
            raise

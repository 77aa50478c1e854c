"""A Windows job object. Its processes die when it is closed, and so also when we are killed."""

import ctypes
import struct
import sys

assert sys.platform == "win32"

_EXTENDED_LIMITS, _KILL_ON_CLOSE, _NO_CRASH_DIALOG = 9, 0x2000, 0x400
_LIMITS_SIZE = 144 if struct.calcsize("P") == 8 else 112  # of JOBOBJECT_EXTENDED_LIMIT_INFORMATION
_FLAGS_AT = 16
_SET_QUOTA_AND_TERMINATE = 0x101

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p


class Job:
    """It holds that process and all that it starts from now on, unless the process is gone already."""

    def __init__(self, pid: int) -> None:
        self._handle = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        limits = ctypes.create_string_buffer(_LIMITS_SIZE)
        struct.pack_into("=I", limits, _FLAGS_AT, _KILL_ON_CLOSE | _NO_CRASH_DIALOG)
        _kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, limits, _LIMITS_SIZE)
        process = ctypes.c_void_p(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        _kernel.AssignProcessToJobObject(self._handle, process)
        _kernel.CloseHandle(process)

    def close(self) -> None:
        handle, self._handle = self._handle, ctypes.c_void_p()
        if handle:
            _kernel.CloseHandle(handle)

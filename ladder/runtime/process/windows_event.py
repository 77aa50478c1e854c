"""What stands in for a signal on Windows. Ctrl-Break would need a console, and may reach all who share it."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from types import FrameType

assert sys.platform == "win32"

_FOREVER = -1

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateEventW.restype = ctypes.c_void_p


def _event_of(pid: int) -> ctypes.c_void_p:
    return ctypes.c_void_p(_kernel.CreateEventW(None, False, False, f"ladder-signal-{pid}"))


def send(pid: int) -> None:
    event = _event_of(pid)
    _kernel.SetEvent(event)
    _kernel.CloseHandle(event)


def on_receiving(handler: Callable[[FrameType], None]) -> None:
    """Another thread calls it, once, with the frame that this one is in by then."""
    event, caller = _event_of(os.getpid()), threading.get_ident()

    def wait() -> None:
        if _kernel.WaitForSingleObject(event, _FOREVER) == 0:
            handler(sys._current_frames()[caller])

    threading.Thread(target=wait, daemon=True).start()

"""What Windows has in place of process groups and signals."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

import pywintypes
import win32api
import win32con
import win32event
import win32job

assert sys.platform == "win32"


class JobObject:
    """Holds a process and all that it starts from now on. They die when it is closed, or we are killed."""

    def __init__(self, pid: int) -> None:
        self._handle = win32job.CreateJobObject(None, "")
        kind = win32job.JobObjectExtendedLimitInformation
        limits = win32job.QueryInformationJobObject(self._handle, kind)
        limits["BasicLimitInformation"]["LimitFlags"] = (
            win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        )
        win32job.SetInformationJobObject(self._handle, kind, limits)
        with suppress(pywintypes.error):  # the process is gone already
            rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
            win32job.AssignProcessToJobObject(self._handle, win32api.OpenProcess(rights, False, pid))

    def close(self) -> None:
        self._handle.Close()


def _event_of(pid: int) -> Any:
    """An event stands in for a signal. Ctrl-Break would need a console, and may reach all who share it."""
    return win32event.CreateEvent(None, False, False, f"ladder-signal-{pid}")


def send_signal(pid: int) -> None:
    win32event.SetEvent(_event_of(pid))


def on_signal(handler: Callable[[FrameType], None]) -> None:
    """Have another thread call the handler, once, with the frame that this thread is in by then."""
    event, caller = _event_of(os.getpid()), threading.get_ident()

    def wait() -> None:
        win32event.WaitForSingleObject(event, win32event.INFINITE)
        handler(sys._current_frames()[caller])

    threading.Thread(target=wait, daemon=True).start()

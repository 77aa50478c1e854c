"""Start a process so that Ctrl-C does not reach it, and so that it can be killed with all that it starts."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    from ladder.runtime.process.windows import JobObject


class ProcessGroup:
    """`options` are those of Popen."""

    def __init__(self, command: Sequence[str] | str, **options: Any) -> None:
        if sys.platform == "win32":
            options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        else:
            options["start_new_session"] = True
        self.leader: subprocess.Popen[bytes] = subprocess.Popen(command, **options)
        if sys.platform == "win32":
            self._job = JobObject(self.leader.pid)

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._job.close()
                self.leader.kill()
            else:
                os.killpg(self.leader.pid, signal.SIGKILL)

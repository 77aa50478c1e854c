"""A bot's process as its connection sees it, whatever the operating system."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence

import ladder
from ladder.runtime.connection import LogBuffer
from ladder.runtime.settings import RuntimeSettings

TICK = 0.02  # seconds between looks at the clock while an answer is due
LONGEST_REPLY = 2**16

_KEPT_VARIABLES = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "SYSTEMROOT", "TEMP", "JAVA_HOME"),
    *("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"),
)
_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Garbled(Exception):
    """What came back is not one answer to the question asked."""


class ChildProcess(ABC):
    """No method blocks for long, whatever the bot does. They raise EOFError once it is gone."""

    @abstractmethod
    def send(self, request: bytes) -> None:
        """What the pipe has no room for goes later."""

    @abstractmethod
    def receive(self, seconds: float = TICK) -> bytes:
        """Whatever comes within that time, which may be nothing. Printing never keeps it waiting."""

    @abstractmethod
    def cpu(self) -> float:
        """Seconds used by all its threads."""

    @abstractmethod
    def has_exited(self) -> bool: ...

    @abstractmethod
    def hang_up(self) -> None:
        """Close its standard input."""

    @abstractmethod
    def kill(self) -> int | None:
        """Also its group. Gives its status, negative for a signal, or None where that was lost."""

    def take_printed(self) -> None:
        """Bring its log up to date."""
        return

    def kept_waiting(self) -> float:
        """Seconds for which it was ready to run, but the machine was busy."""
        return 0.0

    def peak_memory(self) -> int | None:
        """Bytes, counted as its limit counts them."""
        return None

    def set_paused(self, paused: bool) -> None:
        return


class Launcher(ABC):
    def __init__(self, runtime: RuntimeSettings) -> None:
        self.runtime = runtime

    @abstractmethod
    def launch(self, log: LogBuffer, command: Sequence[str] = (), folder: str | None = None) -> ChildProcess:
        """Start `command` in `folder`, or else a process that is ready to load a Python bot."""

    def close(self) -> None:
        return


def scrubbed_environment() -> dict[str, str]:
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    # Every malloc arena and library thread takes address space, which the memory limit counts.
    return kept | dict.fromkeys((*_THREAD_VARIABLES, "MALLOC_ARENA_MAX"), "1") | {"PYTHONHASHSEED": "0"}


def fresh_python(module: str) -> list[str]:
    """The command for `module.main()` in a new interpreter that finds our packages, but no script's."""
    # A virtual environment's python.exe is only a launcher, whose CPU clock would stand still.
    python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
    home = os.path.dirname(os.path.dirname(ladder.__file__))
    beside_script = {os.getcwd(), os.path.dirname(os.path.abspath(sys.argv[0]))} - {home}
    path = [os.path.abspath(entry) for entry in sys.path]
    if path[0] in beside_script:  # Python put it there, and it may hold rival bots
        del path[0]
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
    # Not -I, which would ignore PYTHONHASHSEED.
    return [python, "-s", "-P", "-B", "-X", "utf8", "-c", code, *path]

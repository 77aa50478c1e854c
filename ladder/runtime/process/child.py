"""A bot's process as its connection sees it, whatever the operating system."""

import math
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from msgspec import Struct

import ladder
from ladder.runtime.connection import Footprint, LogBuffer
from ladder.runtime.settings import RuntimeSettings

TICK = 0.02  # seconds between looks at the clock while an answer is due
LONGEST_REPLY = 2**16
SLOT_BYTES = 8

_KEPT_VARIABLES = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "JAVA_HOME", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"),
    # What Windows programs need to find a home folder, a shell and each other.
    *("SYSTEMROOT", "SYSTEMDRIVE", "TEMP", "TMP", "USERPROFILE", "USERNAME", "COMSPEC", "PATHEXT"),
)
_THREAD_VARIABLES = (
    *("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
    *("NUMBA_NUM_THREADS", "ORT_INTRA_OP_NUM_THREADS", "ORT_INTER_OP_NUM_THREADS", "MALLOC_ARENA_MAX"),
)
_FIXED_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "JOBLIB_MULTIPROCESSING": "0",  # or it tries for a semaphore, and warns that it got none
    "ORT_DISABLE_TELEMETRY": "1",
}


class Garbled(Exception):
    """What came back is not one answer to the question asked."""


class Launch(Struct, frozen=True, tag=True):
    """What to start: `command`, or else a process that is ready to load a Python bot."""

    memory: int
    libraries: tuple[str, ...] = ()  # that a Python bot will import
    command: tuple[str, ...] = ()
    folder: str | None = None
    environment: dict[str, str] = {}  # beside the scrubbed one
    sandbox: tuple[str, ...] | None = None  # what a command may read and run; None leaves it unconfined
    is_java: bool = False


class Memory(NamedTuple):
    """Bytes, counted as the limit counts them; and the threads that hold them."""

    now: int
    peak: int
    threads: int


class ChildProcess(ABC):
    """No method blocks for long, whatever the bot does. They raise EOFError once it is gone."""

    clock_slack = 0.0  # seconds by which `cpu` may overstate what a move took
    slot: memoryview | None = None  # words that we share with a Python bot, for its moves; see python/wire.py

    @abstractmethod
    def send(self, request: bytes) -> None:
        """What the pipe has no room for goes later."""

    @abstractmethod
    def receive(self, seconds: float = TICK) -> bytes:
        """Whatever comes within that time, which may be nothing. Printing never keeps it waiting."""

    def unread(self) -> bytes | None:
        """What it has sent and we have not read, if anything. This never waits, and never raises."""
        with suppress(EOFError):
            return self.receive(0)
        return None

    def exchange(self, request: bytes) -> tuple[bytes, float]:
        """Send a request, and return any reply that is there at once, with the CPU clock after it.

        This never raises. Where it has no such reply, the clock is infinite, and `receive` must go on.
        """
        with suppress(EOFError):
            self.send(request)
        return b"", math.inf

    @abstractmethod
    def cpu(self) -> float:
        """Seconds used by all its threads."""

    @abstractmethod
    def footprint(self) -> Footprint: ...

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

    def kept_waiting(self) -> dict[str, float]:
        """By thread, the seconds for which it waited for a core. Empty where the system hides that."""
        return {}

    def memory(self) -> Memory | None:
        """None where it cannot be measured."""
        return None

    def count_memory_from_now(self) -> None:
        """What it holds so far is ours, and not the bot's."""
        return

    @abstractmethod
    def signal(self, number: int) -> None:
        """On Windows, any number sets the event that `windows.on_signal` waits for."""

    def set_paused(self, paused: bool) -> None:
        return


class Launcher(ABC):
    def __init__(self, runtime: RuntimeSettings) -> None:
        self.runtime = runtime

    @abstractmethod
    def launch(self, log: LogBuffer, launch: Launch) -> ChildProcess:
        """Raises BotFault if its command cannot be started."""

    def close(self) -> None:
        return


def scrubbed_environment() -> dict[str, str]:
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    # A bot has one core, and every malloc arena and library thread takes memory.
    return kept | dict.fromkeys(_THREAD_VARIABLES, "1") | _FIXED_VARIABLES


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


class Neighbours:
    """Keeps the bots that share a worker's core from taking it while another is thinking."""

    def __init__(self) -> None:
        self.awake: set[ChildProcess] = set()

    @contextmanager
    def paused_for(self, thinker: ChildProcess) -> Iterator[None]:
        """Only for an answer that is slow to come, since pausing costs more than a quick move does."""
        others = self.awake - {thinker}
        for child in others:
            child.set_paused(True)
        try:
            yield
        finally:
            for child in others & self.awake:
                child.set_paused(False)

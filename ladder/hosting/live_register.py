"""The register for a process that asks about it all the time, from many threads, and never reads a bot."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple, TypeVar

from ladder.config.model import Config
from ladder.core.errors import LadderError, RunError, lines_of
from ladder.core.progress import ProgressListener
from ladder.entrants.entries_folder import EntriesFolder, register_folder
from ladder.store.database import Stamp, stamp_of
from ladder.submissions.adjustments import Adjustment
from ladder.submissions.register import Register, open_register

T = TypeVar("T")

_COARSEST_CLOCK = 50_000_000  # nanoseconds: two writes as close as that may leave the same stamp
_MOST_WAITING, _SECONDS_TO_QUEUE = 16, 3
_LONGEST_WAIT = 40  # seconds
_BUSY = "The server is busy, so nothing has changed. Try again in a moment."


class Busy(RunError):
    """Another command has held the register for too long."""


class NotStored(RunError):
    """A change could not be written, as on a full disk, so none of it was made."""


class _Reading(NamedTuple):
    stamp: Stamp
    folder: EntriesFolder
    good_until: float


class LiveRegister:
    def __init__(self, config: Config, organiser: ProgressListener) -> None:
        place = register_folder(config)
        assert place
        self._config, self._place, self._organiser = config, place, organiser
        self._queue, self._turn_to_write = threading.Semaphore(_MOST_WAITING), threading.Semaphore()
        self._database = threading.Lock()  # since closing a file drops all its process's locks on it
        self._latest: _Reading | None = None
        self._adjustments: list[Adjustment] = []
        self._warned_of = ""

    def read(self) -> EntriesFolder:
        """As it is now. The same one is given until something changes, so it must not be changed."""
        if folder := self._unchanged():
            return folder
        with self._database:
            if folder := self._unchanged():  # another thread has just read it
                return folder
            stamp, began = self._stamp(), time.time_ns()
            with open_register(self._place, writing=False) as register:
                folder = self._folder(register)
            is_settled = all(abs(began - modified) > _COARSEST_CLOCK for modified, *_ in stamp)
            self._latest = _Reading(stamp, folder, math.inf if is_settled else began + _COARSEST_CLOCK)
            return folder

    def _unchanged(self) -> EntriesFolder | None:
        latest = self._latest
        is_good = latest and time.time_ns() < latest.good_until and latest.stamp == self._stamp()
        return latest.folder if latest and is_good else None

    def change(self, edit: Callable[[EntriesFolder], T]) -> T:
        """All of `edit`'s changes are on the disk when this returns. The runner then changes the entries."""
        stored: list[T] = []
        try:
            self._place.create()
            with self._turn(), self._database, open_register(self._place, writing=True) as register:
                self._latest = None
                with register.step():
                    result = edit(self._folder(register))
                stored.append(result)
        except Busy:
            raise
        except (RunError, OSError) as error:
            if not stored:  # or else only the tidying up failed
                raise NotStored(*lines_of(error)) from None
        return stored[0]

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """While another command has the register for long, only so many threads wait for it."""
        with ExitStack() as stack:
            for lock, seconds in ((self._queue, _SECONDS_TO_QUEUE), (self._turn_to_write, _LONGEST_WAIT)):
                if not lock.acquire(timeout=seconds):
                    raise Busy(_BUSY)
                stack.callback(lock.release)
            try:
                stack.enter_context(self._place.locked(_LONGEST_WAIT))
            except TimeoutError:
                raise Busy(_BUSY) from None
            yield

    def _stamp(self) -> Stamp:
        extensions = stamp_of(self._config.adjustments) if self._config.adjustments else ()
        return stamp_of(self._place.database) + extensions

    def _folder(self, register: Register) -> EntriesFolder:
        """A slip in the file of extensions must not turn uploads away, so its last good state stands."""
        folder = EntriesFolder(self._config, register)
        try:
            self._adjustments, self._warned_of = folder.adjustments, ""
        except (LadderError, OSError) as error:
            folder.adjustments = self._adjustments
            if self._warned_of != str(error):
                self._warned_of = str(error)
                self._organiser.warn_of(error)
        return folder

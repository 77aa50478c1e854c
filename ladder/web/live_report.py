"""Keep a store's pages up to date while a run writes to it, without taking the run's processor."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from time import monotonic, thread_time
from typing import NamedTuple

from ladder.core import formatting
from ladder.core.errors import LadderError
from ladder.core.hashing import digest
from ladder.core.progress import ProgressListener
from ladder.core.standings import is_open_ended
from ladder.store.database import Stamp, stamp_of
from ladder.store.store import open_store
from ladder.web.pages import ReportPages

_TICK = 0.5
_MANY_MATCHES = 20_000
_REST_AFTER_COUNTING, _REST_AFTER_RATING = 100, 30  # times the CPU time that each took
_REST_IN_A_HURRY = 2


class Progress(NamedTuple):
    edition: str  # changes with the pages
    matches: int
    planned: int
    words: str  # empty where there is nothing to tell


class Edition(NamedTuple):
    name: str
    pages: ReportPages | None  # None before the first run. Their store is open only within `with_store`.


@dataclass
class _Chore:
    work: Callable[[], None]
    rest: int
    done_for: Stamp
    ended_at: float = 0.0
    cost: float = 0.0  # CPU seconds
    failure: str = ""

    def has_rested(self, times_its_cost: int) -> bool:
        return monotonic() >= self.ended_at + times_its_cost * self.cost


class LiveReport:
    def __init__(self, store: Path, organiser: ProgressListener, is_hosted: bool = False) -> None:
        """A hosted ladder's runs follow each other closely, so its report rests between them too."""
        self._path, self._organiser, self._is_hosted = store, organiser, is_hosted
        self._lock = threading.Lock()  # for the pages' copy of the store, which is one connection
        self.latest = Edition("", None)
        self._open = ExitStack()
        self._is_awaited = threading.Event()
        self._counted = 0, 0
        self._is_stuck = False
        self._is_closed = threading.Event()

    def start(self) -> None:
        """Raises LadderError if the store is there, and cannot be read."""
        import_module("ladder.rating.ranking")  # now, or its time would count as an update's
        stamp = stamp_of(self._path)
        if stamp:
            self._count()
            if self._counted[0] > _MANY_MATCHES:
                self._organiser.notify(f"Reading {formatting.matches(self._counted[0])}.")
            self._rebuild()
            if self._is_hosted and self._counted[0] and not self.latest.pages:
                old = formatting.matches(self._counted[0])
                self._organiser.notify(f"The game has changed, so new matches will replace the {old} so far.")
        threading.Thread(target=self._follow, args=(stamp,), daemon=True).start()

    def close(self) -> None:
        self._is_closed.set()

    @contextmanager
    def with_store(self) -> Iterator[Edition]:
        with self._lock:
            yield self.latest

    def hurry(self) -> None:
        """Make the next edition after only a short rest."""
        self._is_awaited.set()

    def progress(self, edition: Edition) -> Progress:
        pages, (matches, planned) = edition.pages, self._counted
        rated = pages.standings if pages else None
        planned = max(planned, matches, rated.planned if rated and rated.rounds else 0)
        is_ceiling = bool(rated and is_open_ended(rated))
        words = f"{formatting.so_far(matches, planned, is_ceiling)} played." if planned else ""
        if rated and rated.matches != matches:
            words += f" The figures are from the first {rated.matches:,}."
        elif rated and rated.complete:
            words = ""
        if self._is_stuck:
            words = "The store cannot be read just now, so these pages may be out of date."
        return Progress(edition.name, matches, planned, words)

    def _follow(self, stamp: Stamp) -> None:
        """One thread does all the reading, since closing a file drops all its process's locks on it."""
        chores = [
            _Chore(self._count, _REST_AFTER_COUNTING, stamp),
            _Chore(self._rebuild, _REST_AFTER_RATING, stamp),
        ]
        while not self._is_closed.wait(_TICK):
            is_hurried = self._is_awaited.is_set() and all(one.has_rested(_REST_IN_A_HURRY) for one in chores)
            if is_hurried:
                self._is_awaited.clear()
            for chore in chores:
                stamp = stamp_of(self._path)
                must_rest = (self._is_hosted or len(stamp) > 1 or chore.failure) and not is_hurried
                if stamp and stamp != chore.done_for and (not must_rest or chore.has_rested(chore.rest)):
                    self._do(chore, stamp)
            self._is_stuck = any(chore.failure for chore in chores)

    def _do(self, chore: _Chore, stamp: Stamp) -> None:
        began = thread_time()
        try:
            chore.work()
            chore.done_for, chore.failure = stamp, ""
        except (LadderError, OSError) as error:
            # Not if the store has changed meanwhile, as when --fresh removes it.
            if stamp == stamp_of(self._path) and chore.failure != str(error):
                chore.failure = str(error)
                self._organiser.warn_of(error)
        chore.ended_at, chore.cost = monotonic(), thread_time() - began

    def _count(self) -> None:
        with open_store(self._path, briefly=True) as store:
            if manifest := store.last_manifest():
                self._counted = store.count(), manifest.planned

    def _rebuild(self) -> None:
        with ExitStack() as stack:
            store = stack.enter_context(open_store(self._path))
            if not (manifest := store.last_manifest()):
                return
            if self._is_hosted and not self.latest.pages and not manifest.conditions.can_be_replayed():
                return  # the game has changed, and the runner is about to play it anew
            pages = ReportPages(store)
            self._counted = store.count(), pages.manifest.planned
            edition = f"{store.plan_digest()}-{pages.standings.matches}-{store.history.count()}"
            edition += f"-{digest([one.bot for one in pages.manifest.excluded])}"
            with self._lock:
                old = self._open
                self.latest, self._open = Edition(edition, pages), stack.pop_all()
            old.close()

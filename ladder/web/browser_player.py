"""The server's side of a person's match: what has happened so far, and the check of their moves."""

import threading
from collections.abc import Sequence
from time import monotonic
from typing import Any

from ladder.authoring.human_match import names_by_seat
from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.core.records import Fault
from ladder.entrants.find import Entry
from ladder.runtime.helper_process import HelperProcess
from ladder.web import match_process
from ladder.web.guard import Refused
from ladder.web.match_process import Asked, BrokenOff, Finished, MatchNews, Order, Stepped

IDLE_MINUTES: float = 15


class BrowserPlayer:
    """A thread of its own hears from the referee, while the server's threads call `state` and `move`."""

    def __init__(
        self, owner: str, config: Config, rivals: Sequence[Entry], seat: int, organiser: ProgressListener
    ) -> None:
        self.owner, self.seat, self.names = owner, seat, names_by_seat(rivals, seat)
        self.last_seen = monotonic()
        self._organiser = organiser
        self._lock = threading.Lock()
        self._steps: list[dict[str, Any]] = []
        self._legal: list[dict[str, Any]] = []  # empty unless the person is being asked
        self._faults: tuple[Fault, ...] = ()
        self._ranks: tuple[int, ...] | None = None
        self._ended_by = ""
        order = Order(config, rivals, seat, IDLE_MINUTES)
        self._referee = HelperProcess[MatchNews](match_process.__name__, order, MatchNews)
        self.thread = threading.Thread(target=self._follow, daemon=True)
        self.thread.start()

    def _follow(self) -> None:
        for news in self._referee.news():
            with self._lock:
                self._hear(news)
        if not self._ranks:
            self._end_with("This match broke off.")

    def _hear(self, news: MatchNews) -> None:
        match news:
            case Stepped(step, faults):
                self._steps.append(step)
                self._faults = faults
            case Asked(legal):
                self._legal = legal
            case Finished(ranks, faults):
                self._ranks, self._faults = ranks, faults
            case BrokenOff(why, lines):
                self._end_with(why)
                for line in lines:
                    self._organiser.notify(line)

    def state(self, first_step: int) -> dict[str, Any]:
        with self._lock:
            self._note_visit()
            return {
                "steps": self._steps[first_step:],
                "legal": self._legal,
                "faults": self._faults,
                "ranks": self._ranks,
            }

    def move(self, step: int, notation: str) -> None:
        with self._lock:
            self._note_visit()
            legal = [move["notation"] for move in self._legal]
            if step != len(self._steps) - 1 or notation not in legal:
                raise Refused(409, "That move is not legal now; load the page again.")
            self._referee.send(b"%d\n" % legal.index(notation))
            self._legal = []

    def leave(self) -> None:
        self._end_with("This match was left.")
        self._referee.stop()

    def is_in_play(self) -> bool:
        return not (self._ended_by or self._ranks)

    def _note_visit(self) -> None:
        self.last_seen = monotonic()
        if self._ended_by:
            raise Refused(410, self._ended_by)

    def _end_with(self, why: str) -> None:
        self._ended_by = self._ended_by or why

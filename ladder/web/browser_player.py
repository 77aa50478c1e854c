"""A person at a browser, in a bot's place. All that leaves here is what their seat may know."""

import queue
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from ladder.authoring.human_match import names_by_seat, play_with_human
from ladder.config.model import Config
from ladder.core.errors import LadderError
from ladder.core.progress import ProgressListener
from ladder.core.records import Fault
from ladder.entrants.find import Entry
from ladder.games.contract import AnyGame, AnyState, View, plain
from ladder.runtime.connection import BotConnection
from ladder.web.board_pages import has_art
from ladder.web.guard import Refused
from ladder.web.replay_frames import seat_picture

IDLE_MINUTES = 15


class _Left(Exception):
    """The person has gone."""


class BrowserPlayer(BotConnection):
    """Its match is refereed in a thread of its own, while the server's threads call `state` and `move`."""

    isolation = "none"

    def __init__(
        self, game: AnyGame, config: Config, rivals: Sequence[Entry], seat: int, organiser: ProgressListener
    ) -> None:
        super().__init__()
        self.game, self.seat, self.names = game, seat, names_by_seat(rivals, seat)
        self.last_seen = monotonic()
        self._organiser = organiser
        self._answers = queue.SimpleQueue[int | None]()
        self._lock = threading.Lock()
        self._steps: list[dict[str, Any]] = []
        self._legal: tuple[Any, ...] = ()  # empty unless the person is being asked
        self._faults: tuple[Fault, ...] = ()
        self._ranks: tuple[int, ...] | None = None
        self._ended_by = ""
        self.thread = threading.Thread(target=self._referee_match, args=(config, rivals), daemon=True)
        self.thread.start()

    # In the referee's thread

    def _referee_match(self, config: Config, rivals: Sequence[Entry]) -> None:
        seed = secrets.randbits(64)  # never the config's, and never shown
        try:
            record = play_with_human(
                rivals, config, self.seat, seed, lambda *_: self, ProgressListener(), self._add_step
            ).record
            with self._lock:
                self._faults, self._ranks = record.faults, record.ranks
        except _Left:
            self._end_with(f"This match was ended after {IDLE_MINUTES} minutes without a move.")
        except (LadderError, OSError) as error:
            for line in error.args:  # it may name a student's files
                self._organiser.notify(f"Warning: {line}")
            self._end_with(
                "A bot could not be started, or is for another game. The server's terminal says which."
            )
        finally:
            if not self._ranks:
                self._end_with("This match broke off.")

    def start(self, seat: int, seed: int) -> None:
        return

    def act(self, view: View) -> int:
        with self._lock:
            self._legal = view.legal
        with suppress(queue.Empty):
            if (choice := self._answers.get(timeout=IDLE_MINUTES * 60)) is not None:
                return choice
        raise _Left

    def _add_step(self, state: AnyState, faults: Sequence[Fault]) -> None:
        view = state.view(self.seat)
        event = view.events[-1] if self._steps else None
        picture = plain(seat_picture(self.game, view, has_art(self.game)))
        with self._lock:
            self._steps.append(
                {"view": picture, "event": plain(event), "say": event and self.game.narrate(event)}
            )
            self._faults = tuple(faults)

    # In the server's threads

    def state(self, first_step: int) -> dict[str, Any]:
        with self._lock:
            self._note_visit()
            return {
                "steps": self._steps[first_step:],
                "legal": plain([{"notation": str(move), **vars(move)} for move in self._legal]),
                "faults": self._faults,
                "ranks": self._ranks,
            }

    def move(self, step: int, notation: str) -> None:
        with self._lock:
            self._note_visit()
            if step != len(self._steps) - 1 or notation not in self._legal:
                raise Refused(409, "That move is not legal now; load the page again.")
            self._answers.put(self._legal.index(notation))
            self._legal = ()

    def leave(self) -> None:
        self._end_with("This match was left.")
        self._answers.put(None)

    def is_left(self) -> bool:
        return bool(self._ended_by)

    def _note_visit(self) -> None:
        self.last_seen = monotonic()
        if self._ended_by:
            raise Refused(410, self._ended_by)

    def _end_with(self, why: str) -> None:
        self._ended_by = self._ended_by or why

"""One person's match, which a referee plays in a thread. All that leaves here is that seat's view."""

import queue
import secrets
import threading
from collections.abc import Sequence
from time import monotonic
from typing import Any

from ladder.authoring.human_match import play_with_human, with_distinct_names
from ladder.config.model import Config
from ladder.core.errors import LadderError
from ladder.core.progress import ProgressListener
from ladder.entrants.find import Entry
from ladder.games.contract import AnyGame, AnyState, View, plain
from ladder.play.referee import Referee
from ladder.runtime.connection import BotConnection
from ladder.web.board_pages import has_art
from ladder.web.refused import Refused
from ladder.web.replay_frames import seat_picture

IDLE_MINUTES = 15


class _Left(Exception):
    """The person has gone."""


class _Person(BotConnection):
    isolation = "none"

    def __init__(self) -> None:
        super().__init__()
        self.answers = queue.SimpleQueue[int | None]()

    def start(self, seat: int, seed: int) -> None:
        return

    def act(self, view: View) -> int:
        try:
            choice = self.answers.get(timeout=IDLE_MINUTES * 60)
        except queue.Empty:
            raise _Left from None
        if choice is None:
            raise _Left
        return choice


class HumanMatch:
    def __init__(
        self, game: AnyGame, config: Config, rivals: Sequence[Entry], seat: int, organiser: ProgressListener
    ) -> None:
        self.game, self.seat, self._organiser = game, seat, organiser
        self.names = [rival.name for rival in with_distinct_names(rivals)]
        self.names.insert(seat, "human")
        self.last_seen = monotonic()
        self._person = _Person()
        self._lock = threading.Lock()
        self._referee: Referee | None = None
        self._state: AnyState | None = None  # follows the referee's own, which is another thread's
        self._steps: list[dict[str, Any]] = []
        self._answered_at = -1
        self._has_a_rival = True
        self._ranks: tuple[int, ...] | None = None
        self._ended_by = ""
        self.thread = threading.Thread(target=self._play, args=(config, rivals), daemon=True)
        self.thread.start()

    def _play(self, config: Config, rivals: Sequence[Entry]) -> None:
        def watch(referee: Referee) -> None:
            self._referee = referee

        seed = secrets.randbits(64)  # never the config's, and never shown
        try:
            result = play_with_human(
                rivals, config, self.seat, seed, lambda *_: self._person, ProgressListener(), watch
            )
            self._ranks = result.record.ranks
        except _Left:
            self._ended_by = (
                self._ended_by or f"This match was ended after {IDLE_MINUTES} minutes without a move."
            )
        except (LadderError, OSError) as error:
            for line in error.args:  # it may name a student's files
                self._organiser.notify(f"Warning: {line}")
            self._ended_by = (
                "A bot could not be started, or is for another game. The server's terminal says which."
            )
        finally:
            self._ended_by = self._ended_by or ("" if self._ranks else "This match broke off.")

    def leave(self) -> None:
        self._ended_by = self._ended_by or "This match was left."
        self._person.answers.put(None)

    def is_left(self) -> bool:
        return bool(self._ended_by)

    def state(self, first_step: int) -> dict[str, Any]:
        with self._lock:
            ranks = self._ranks  # first, or the last moves could be missing
            faults = self._catch_up()
            legal = [{"notation": str(move), **vars(move)} for move in self._legal()]
            return {
                "steps": self._steps[first_step:],
                "legal": plain(legal),
                "faults": faults,
                "ranks": ranks,
            }

    def move(self, step: int, notation: str) -> None:
        with self._lock:
            self._catch_up()
            if step != len(self._steps) - 1 or notation not in (legal := self._legal()):
                raise Refused(409, "That move is not legal now; load the page again.")
            self._answered_at = step
            self._person.answers.put(legal.index(notation))

    def _legal(self) -> tuple[Any, ...]:
        """Empty unless the person is to be asked."""
        state = self._state
        is_asked = state and state.seat == self.seat and len(state.legal) > 1 and self._has_a_rival
        return state.legal if state and is_asked and self._answered_at < len(self._steps) - 1 else ()

    def _catch_up(self) -> list[Any]:
        """Gives the forfeits."""
        self.last_seen = monotonic()
        if self._ended_by:
            raise Refused(410, self._ended_by)
        if not self._referee:
            return []
        choices, faults = self._referee.so_far()
        self._has_a_rival = len(faults) < self.game.players - 1
        if not self._state:
            self._state = self._referee.first_state()
            self._add_step(self._state.view(self.seat))
        for choice in choices[len(self._steps) - 1 :]:
            self._state.play(self._state.legal[choice])
            self._add_step(self._state.view(self.seat))
        return faults

    def _add_step(self, view: View) -> None:
        event = view.events[-1] if self._steps else None
        picture = plain(seat_picture(self.game, view, has_art(self.game)))
        self._steps.append(
            {"view": picture, "event": plain(event), "say": event and self.game.narrate(event)}
        )

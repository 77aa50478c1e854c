"""Referee a person's match, in a process apart from the server. It tells only what their seat may know."""

import _thread
import queue
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ladder.authoring.human_match import play_with_human
from ladder.config.model import Config
from ladder.core.errors import GameFault, LadderError, warning_lines
from ladder.core.progress import ProgressListener
from ladder.core.records import Fault
from ladder.core.signals import ignore_stop_signals
from ladder.entrants.find import Entry
from ladder.games.contract import AnyState, Event, View, events_between, fields_of, plain
from ladder.runtime.connection import BotConnection
from ladder.runtime.helper_process import ServerLink
from ladder.web.board_pages import has_art
from ladder.web.replay_frames import seat_picture


class Order(NamedTuple):
    config: Config
    rivals: Sequence[Entry]
    seat: int
    idle_minutes: float


class Stepped(Struct, tag=True):
    step: dict[str, Any]
    faults: tuple[Fault, ...]


class Asked(Struct, tag=True):
    """The answer is a line with the chosen move's place among these."""

    legal: list[dict[str, Any]]


class Finished(Struct, tag=True):
    ranks: tuple[int, ...]
    faults: tuple[Fault, ...]


class BrokenOff(Struct, tag=True):
    why: str
    for_organiser: Sequence[str] = ()  # it may name a student's files


MatchNews = Stepped | Asked | Finished | BrokenOff


class _Idle(Exception):
    pass


class _Person(BotConnection):
    isolation = "none"

    def __init__(self, link: ServerLink) -> None:
        super().__init__()
        self._link, self._order = link, link.order
        self._game = self._order.config.make_game()
        self._answers = queue.SimpleQueue[int | None]()
        self._view: View | None = None
        # A game may hide even how many moves were made, so the page counts only the steps that it is told of.
        self._told = 0
        self._told_by_step: list[int] = []
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        for line in self._link.input:
            self._answers.put(int(line))
        _thread.interrupt_main()  # they have left, perhaps while a bot is thinking
        self._answers.put(None)

    def start(self, seat: int, seed: int) -> None:
        return

    def act(self, view: View) -> int:
        self._link.tell(Asked(plain([{"notation": str(move), **fields_of(move)} for move in view.legal])))
        with suppress(queue.Empty):
            if (choice := self._answers.get(timeout=self._order.idle_minutes * 60)) is not None:
                return choice
        raise _Idle

    def watch(self, state: AnyState, faults: Sequence[Fault]) -> None:
        before, view = self._view, state.view(self._order.seat)
        events: Sequence[Event | None] = events_between(before, view) if before else [None]
        if not events and (len(view.legal) > 1 or not state.legal):
            events = [None]
        self._view, self._told = view, self._told + len(events)
        self._told_by_step.append(self._told - 1)
        for event in events:
            picture = plain(seat_picture(self._game, view, has_art(self._game)))
            step = {"view": picture, "event": plain(event), "say": event and self._game.narrate(event)}
            self._link.tell(Stepped(step, self.as_told(faults)))

    def as_told(self, faults: Sequence[Fault]) -> tuple[Fault, ...]:
        return tuple(replace(one, step=one.step and self._told_by_step[one.step]) for one in faults)


def _play(link: ServerLink) -> MatchNews:
    order: Order = link.order
    seed = secrets.randbits(64)  # never the config's, and never shown
    try:
        person = _Person(link)
        record = play_with_human(
            order.rivals, order.config, order.seat, seed, lambda *_: person, ProgressListener(), person.watch
        ).record
    except _Idle:
        return BrokenOff(f"This match was ended after {order.idle_minutes:g} minutes without a move.")
    except GameFault as error:
        return BrokenOff("The game itself failed. The server's terminal says how.", warning_lines(error))
    except (LadderError, OSError) as error:
        why = "The game or a bot could not be started. The server's terminal says why."
        return BrokenOff(why, warning_lines(error))
    return Finished(record.ranks, person.as_told(record.faults))


def main() -> None:
    with suppress(KeyboardInterrupt):
        link = ServerLink()
        link.tell(_play(link))
        ignore_stop_signals()

"""Seats in this very process, with no limits."""

import io
import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from random import Random
from time import perf_counter
from typing import Any

from ladder.bot import Bot
from ladder.games.contract import AnyGame, AnyState, View
from ladder.seats.contract import BotFault, Log, Profile, Program, Seat
from ladder.seats.hosting import fault_of, new_bot, place_of
from ladder.seats.loading import Folder, load_class, profile_of

LOG_FORMAT = "%(levelname)s %(message)s"


class StandIn(Seat):
    """Plays at random: for a bot that has forfeited, and against one on trial."""

    isolation = "sandbox"  # no bot code runs here, so it weakens no match

    def start(self, seat: int, seed: int) -> None:
        self._random = Random(seed).random

    def act(self, view: View) -> int:
        return int(self._random() * len(view.legal))


class _Router(io.RawIOBase):
    """Sends what is printed to the log of the bot that is running."""

    log = Log()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.log.add(data)
        return len(data)

    def close(self) -> None:
        """Stays open for the other bots."""


_router = _Router()


@contextmanager
def output_to_logs() -> Iterator[None]:
    """Route `print` and `logging` to the seats' logs, and give `input` an end of file."""
    stream = io.TextIOWrapper(_router, "utf-8", "backslashreplace", write_through=True)  # type: ignore[type-var]
    handler, root = logging.StreamHandler(stream), logging.getLogger()
    handler.setFormatter(logging.Formatter(LOG_FORMAT))
    before = root.handlers, root.level, sys.stdin
    root.handlers, sys.stdin = [handler], io.StringIO()
    root.setLevel(logging.DEBUG)
    try:
        with redirect_stdout(stream), redirect_stderr(stream):
            yield
    finally:
        root.handlers, level, sys.stdin = before
        root.setLevel(level)


class InlineSeat(Seat):
    """`time_left` counts down from `move` by the wall clock, for bots that pace themselves by it."""

    isolation = "none"

    def __init__(self, program: Program, game: AnyGame, move: float) -> None:
        super().__init__()
        self._program, self._game, self._move = program, game, move
        self._class: type[Bot] | None = None
        self._folder: Folder | None = None

    def _blame(self, error: BaseException, loading: bool = False) -> BaseException:
        return fault_of(error, self._program.root, loading)

    def _enter(self) -> None:
        _router.log = self.log
        if self._folder is not Folder.active:
            Folder.activate(self._folder)
        self._asked_at = perf_counter()

    def _time_left(self) -> float:
        return max(0.0, self._move - (perf_counter() - self._asked_at))

    def load(self) -> Profile:
        program = self._program
        self._enter()
        try:
            self._folder = Folder(program.root) if program.is_folder else None
            self._class = load_class(program.root, program.main, self._folder)
            return profile_of(self._class, json.loads(program.params))
        except BaseException as error:
            raise self._blame(error, loading=True) from error.__cause__

    def start(self, seat: int, seed: int) -> None:
        if not self._class:
            self.load()
        assert self._class
        self._enter()
        self._seat, params = seat, json.loads(self._program.params)
        try:
            self._bot = new_bot(self._class, params, self._game, seat, seed, self._time_left)
            self._decide: Callable[[View], object] = self._bot.act
        except BaseException as error:
            raise self._blame(error) from error.__cause__

    def act(self, view: View) -> int:
        # As _enter, without the cost of a call.
        _router.log, self._asked_at = self.log, perf_counter()
        if self._folder is not Folder.active:
            Folder.activate(self._folder)
        try:
            return place_of(self._decide(view), view.legal)
        except BaseException as error:
            raise self._blame(error) from error.__cause__

    def end(self, state: AnyState, ranks: tuple[int, ...]) -> None:
        self._enter()
        try:
            self._bot.end(state.view(self._seat), ranks)
        except BaseException as error:
            raise self._blame(error) from error.__cause__

    def close(self) -> None:
        Folder.activate(None)
        self._class = None


class OpenSeat(InlineSeat):
    """For tests and debuggers: a bot's exceptions pass, and its mistakes are ValueErrors."""

    def __init__(self, program: Program, game: AnyGame, move: float, known: type[Bot] | None = None) -> None:
        super().__init__(program, game, move)
        self._class = known

    def _blame(self, error: BaseException, loading: bool = False) -> BaseException:
        if isinstance(error, BotFault):
            return ValueError(f"{self._program.name}: {error.summary}\n{error.detail}".strip())
        return error

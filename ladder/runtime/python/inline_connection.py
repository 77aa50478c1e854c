"""A Python bot in this very process, with no limits."""

import json
from collections.abc import Callable
from time import perf_counter

from ladder.bot import Bot
from ladder.games.contract import AnyGame, AnyState, View
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection, BotFault, BotInfo
from ladder.runtime.python.bot_calls import describe_exception, move_index, new_bot
from ladder.runtime.python.loading import FolderModules, inspect_bot, load_class
from ladder.runtime.python.output_capture import log_router


class InlineConnection(BotConnection):
    """`time_left` counts down from `move` by the wall clock, for bots that pace themselves by it."""

    isolation = "none"

    def __init__(self, snapshot: BotSnapshot, game: AnyGame, move: float) -> None:
        super().__init__()
        self._snapshot, self._game, self._move = snapshot, game, move
        self._class: type[Bot] | None = None
        self._folder: FolderModules | None = None

    def _as_fault(self, error: BaseException, loading: bool = False) -> BaseException:
        return describe_exception(error, self._snapshot.root, loading)

    def _enter(self) -> None:
        log_router.log = self.log
        if self._folder is not FolderModules.active:
            FolderModules.activate(self._folder)
        self._asked_at = perf_counter()

    def _time_left(self) -> float:
        return max(0.0, self._move - (perf_counter() - self._asked_at))

    def load(self) -> BotInfo:
        snapshot = self._snapshot
        self._enter()
        try:
            self._folder = FolderModules(snapshot.root) if snapshot.is_folder else None
            self._class = load_class(snapshot.root, snapshot.main, self._folder)
            return inspect_bot(self._class, json.loads(snapshot.params))
        except BaseException as error:
            raise self._as_fault(error, loading=True) from error.__cause__

    def start(self, seat: int, seed: int) -> None:
        if not self._class:
            self.load()
        assert self._class
        self._enter()
        self._seat, params = seat, json.loads(self._snapshot.params)
        try:
            self._bot = new_bot(self._class, params, self._game, seat, seed, self._time_left)
            self._decide: Callable[[View], object] = self._bot.act
        except BaseException as error:
            raise self._as_fault(error) from error.__cause__

    def act(self, view: View) -> int:
        # A hot path: as _enter, without the cost of a call.
        log_router.log, self._asked_at = self.log, perf_counter()
        if self._folder is not FolderModules.active:
            FolderModules.activate(self._folder)
        try:
            return move_index(self._decide(view), view.legal)
        except BaseException as error:
            raise self._as_fault(error) from error.__cause__

    def end(self, state: AnyState, ranks: tuple[int, ...]) -> None:
        self._enter()
        try:
            self._bot.end(state.view(self._seat), ranks)
        except BaseException as error:
            raise self._as_fault(error) from error.__cause__

    def close(self) -> None:
        FolderModules.activate(None)
        self._class = None


class UnguardedConnection(InlineConnection):
    """For tests and debuggers: a bot's exceptions pass, and its mistakes are ValueErrors."""

    def __init__(
        self, snapshot: BotSnapshot, game: AnyGame, move: float, bot_class: type[Bot] | None = None
    ) -> None:
        super().__init__(snapshot, game, move)
        self._class = bot_class

    def _as_fault(self, error: BaseException, loading: bool = False) -> BaseException:
        if isinstance(error, BotFault):
            return ValueError(f"{self._snapshot.name}: {error.summary}\n{error.detail}".strip())
        return error

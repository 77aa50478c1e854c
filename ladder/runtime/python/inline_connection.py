"""A Python bot in this very process, with no limits."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from time import perf_counter

from ladder.bot import Bot
from ladder.core.limits import Limits
from ladder.games.contract import AnyGame, View
from ladder.runtime.connection import BotConnection, BotFault, BotInfo
from ladder.runtime.python.bot_calls import describe_exception, match_members, move_index, new_bot
from ladder.runtime.python.folder_modules import FolderModules
from ladder.runtime.python.global_random import GlobalRandom, seed_for_import, seed_for_match
from ladder.runtime.python.libraries import import_libraries
from ladder.runtime.python.loading import inspect_bot, load_class
from ladder.runtime.python.output_capture import log_router
from ladder.runtime.settings import BotSnapshot

_LENDING = RLock()


def restore_caller() -> None:
    """Give this process its own modules, working folder and generators back."""
    FolderModules.activate(None)
    GlobalRandom.callers.activate()


class InlineConnection(BotConnection):
    """The time left counts down from the limits by the wall clock, for bots that pace themselves by it."""

    isolation = "none"

    def __init__(self, snapshot: BotSnapshot, game: AnyGame, limits: Limits) -> None:
        super().__init__()
        self._snapshot, self._game, self._limits = snapshot, game, limits
        self._class: type[Bot] | None = None
        self._folder: FolderModules | None = None
        # Changing over takes longer than a quick move, so only a bot that may notice pays for it.
        self._random = GlobalRandom() if snapshot.may_use_global_random else None
        self._asked_at = 0.0

    def _as_fault(self, error: BaseException, loading: bool = False) -> BaseException:
        return describe_exception(error, self._snapshot, loading)

    def _enter(self) -> None:
        log_router.log = self.log
        if self._folder is not FolderModules.active:
            FolderModules.activate(self._folder)
        if self._random:
            self._random.activate()
        self._asked_at = perf_counter()

    def _time_left(self) -> float:
        return max(0.0, self._limits.move - (perf_counter() - self._asked_at))

    def _match_time_left(self) -> float:
        used = sum(self._move_seconds) + perf_counter() - self._asked_at
        return max(0.0, (self._limits.match or math.inf) - used)

    def load(self) -> BotInfo:
        snapshot = self._snapshot
        restore_caller()
        import_libraries(snapshot.libraries)
        self._enter()
        try:
            if self._random:
                seed_for_import()
            self._folder = FolderModules(snapshot.root, snapshot.main) if snapshot.is_folder else None
            self._class = load_class(snapshot, self._folder)
            return inspect_bot(self._class, snapshot)
        except BaseException as error:
            raise self._as_fault(error, loading=True) from error.__cause__

    def start(self, seat: int, seed: int) -> None:
        self.start_up = 0.0
        if not self._class:
            began = perf_counter()
            self.load()
            self.start_up = perf_counter() - began
        self._enter()
        self._move_seconds.clear()
        try:
            if self._random:
                seed_for_match(seed)
            members = match_members(self._game, seat, seed, self._time_left, self._match_time_left)
            self._bot = self._make_bot(members)
            self._decide: Callable[[View], object] = self._bot.act
            self.wants_end = getattr(self._bot.end, "__func__", None) is not Bot.end
        except BaseException as error:
            raise self._as_fault(error) from error.__cause__

    def _make_bot(self, members: dict[str, object]) -> Bot:
        assert self._class
        return new_bot(self._class, json.loads(self._snapshot.params), members)

    def act(self, view: View) -> int:
        # A hot path: as _enter, without the cost of the call.
        log_router.log = self.log
        if self._random or self._folder is not FolderModules.active:
            self._enter()
        self._asked_at = asked_at = perf_counter()
        try:
            return move_index(self._decide(view), view.legal)
        except BaseException as error:
            raise self._as_fault(error) from error.__cause__
        finally:
            self._move_seconds.append(perf_counter() - asked_at)

    def end(self, view: View, ranks: tuple[int, ...]) -> None:
        self._enter()
        try:
            self._bot.end(view, ranks)
        except BaseException as error:
            raise self._as_fault(error) from error.__cause__

    def close(self) -> None:
        restore_caller()
        self._class = None


class UnguardedConnection(InlineConnection):
    """For tests and debuggers: a bot's exceptions pass, and its mistakes are ValueErrors."""

    def __init__(
        self, snapshot: BotSnapshot, game: AnyGame, limits: Limits, bot_class: type[Bot] | None = None
    ) -> None:
        super().__init__(snapshot, game, limits)
        self._class = self._given_class = bot_class

    def load(self) -> BotInfo:
        self._class = self._given_class
        return inspect_bot(self._class, self._snapshot) if self._class else super().load()

    def _as_fault(self, error: BaseException, loading: bool = False) -> BaseException:
        if isinstance(error, BotFault):
            return ValueError(f"{self._snapshot.name}: {error.summary}\n{error.detail}".strip())
        return error


class ReadyMadeConnection(UnguardedConnection):
    """For a bot that its author has made, or a function that makes one for each match."""

    def __init__(
        self, snapshot: BotSnapshot, game: AnyGame, limits: Limits, source: Bot | Callable[[], Bot]
    ) -> None:
        super().__init__(snapshot, game, limits, type(source) if isinstance(source, Bot) else Bot)
        self._source = source

    def _make_bot(self, members: dict[str, object]) -> Bot:
        bot = self._source
        if not isinstance(bot, Bot):
            with _lent_to_every_bot(members):  # so that its __init__ can use them
                bot = bot()
        if not isinstance(bot, Bot):
            raise TypeError(f"{self._snapshot.name} must return a Bot, not {bot!r}")
        # What it set for itself stands, as in a ladder. What it was given for its last match does not.
        given = vars(bot).get("_given_members", {})
        own = {
            name: value for name, value in vars(bot).items() if name not in given or given[name] is not value
        }
        vars(bot).update(members | own, _given_members=members)
        return bot


@contextmanager
def _lent_to_every_bot(members: dict[str, object]) -> Iterator[None]:
    public = {name: value for name, value in members.items() if not name.startswith("_")}
    with _LENDING:
        for name, value in public.items():
            setattr(Bot, name, value)
        try:
            yield
        finally:
            for name in public:
                delattr(Bot, name)

"""Run a bot again, on the views of a recorded match."""

import os
import pdb
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ladder.authoring.own_bots import confined_bot, own_bot
from ladder.config.bot_description import DESCRIPTION_FILE, read_description
from ladder.config.load import glance_at_config, load_config
from ladder.config.model import Config, Settings
from ladder.core.errors import UsageError
from ladder.core.escaping import quoted_lines
from ladder.core.ids import seat_seed
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.entrants.admission import is_unchanged_house_bot
from ladder.entrants.bot_argument import find_bot
from ladder.entrants.entries_folder import has_register
from ladder.entrants.find import Entry, find_entries, is_at, read_entry
from ladder.entrants.place import entries_folder
from ladder.games.contract import AnyGame, View
from ladder.games.registry import origin_of
from ladder.play.replay import Decision, decisions_of
from ladder.runtime.bot_files import UnusableFiles
from ladder.runtime.connection import BotConnection, BotFault
from ladder.runtime.python.inline_connection import InlineConnection
from ladder.store.folder import OutputFolder
from ladder.store.locate import is_config
from ladder.store.schema import Manifest, MatchConditions


class Rerun(NamedTuple):
    same: int  # moves
    stopped_at: Decision | None = None
    chosen: str | None = None
    fault: BotFault | None = None

    @property
    def is_same(self) -> bool:
        return not (self.chosen or self.fault)


def config_for(where: Path, stored: Settings, conditions: MatchConditions) -> Config:
    """What a match was played under, with the bots and the isolation of WHERE if that is a config."""
    # A store may come from anywhere, so it has no say in how bots are confined here.
    game = origin_of(conditions.game_type())
    config = replace(load_config({"game": "thieves"}), settings=replace(stored, isolation="auto"))
    if is_config(where):
        with suppress(UsageError):
            config = load_config(where)
    settings = replace(
        config.settings,
        game=conditions.game,
        players=conditions.players,
        rules=conditions.rules,
        limits=conditions.limits or stored.limits,
    )
    return replace(config, settings=settings, game=game)


def bot_and_seat(text: str, config: Config, record: Record, seat: int | None) -> tuple[Entry, int]:
    """A BOT argument and its seat. Where a config entered that bot in this match, it has the same params."""
    entered = find_entries(config).entries
    entry = find_bot(text, entered)
    names = record.bots if seat is None else [record.bots[seat]]
    same_file = [one for one in entered if one.name in names and is_at(one, entry.path)]
    has_typed_params = entry.params and not os.path.lexists(text)
    if same_file and entry.is_given_by_path and not has_typed_params:
        namesakes = [one for one in same_file if one.name == entry.name]
        entry = replace((namesakes or same_file)[0], is_given_by_path=True)
    if seat is not None:
        return entry, seat
    if entry.name not in record.bots:
        raise UsageError(f"say which seat {entry.name} takes, with --seat 0 to {len(record.bots) - 1}")
    return entry, record.bots.index(entry.name)


def check_may_debug(entry: Entry, config: Config, manifest: Manifest, output: OutputFolder) -> None:
    """The debugger needs the bot in this process, from where a student's could read the roster."""
    if not config.bots and (own := output.own_config()):
        with suppress(UsageError):
            config = glance_at_config(own)
    names = {*manifest.lineup, *(one.bot for one in manifest.excluded)}
    is_in_the_config = any(is_at(one, entry.path) for one in find_entries(config).entries)
    is_a_students = (config.roster or manifest.is_anonymous) and (entry.name in names or is_in_the_config)
    folder = entries_folder(config) if has_register(config) else None
    is_an_entrants = folder and is_in_the_config and entry.path.resolve().parent == folder.resolve()
    if (is_a_students or is_an_entrants) and not is_unchanged_house_bot(entry):
        whose = "a student's entry" if is_a_students else "an entrant's bot"
        why = f"--break would run {entry.name}, {whose}, with no sandbox"
        raise UsageError(f"{why}; leave out --break, or read its code and add --trust")


def is_program(entry: Entry) -> bool:
    """By its files, without running it."""
    with suppress(UnusableFiles, UsageError):
        if description := read_entry(entry).files.get(DESCRIPTION_FILE):
            return bool(read_description(description.content).run)
    return False


def rerun(
    entry: Entry,
    config: Config,
    game: AnyGame,
    record: Record,
    seat: int,
    break_at: int | None,
    progress: ProgressListener,
) -> Rerun:
    """Up to its first different move, or its first fault. It goes on as far as `break_at`, though."""
    decisions = decisions_of(game, record, seat)
    steps = [decision.step for decision in decisions]
    if break_at is not None and break_at not in steps:
        nearest = sorted(sorted(steps, key=lambda step: abs(step - break_at))[:3])
        raise UsageError(
            f"seat {seat} was not asked at step {break_at}; the nearest such steps are {nearest}"
        )
    connect = partial(_Debuggable, game=game, limits=replace(config.settings.limits, **entry.limits))
    seated = (
        confined_bot(entry, config, seat, progress)
        if break_at is None
        else own_bot(entry, config, seat, connect, progress)
    )
    try:
        with seated as player:
            if break_at is not None and not isinstance(player, _Debuggable):
                why = f"--break opens Python's debugger, and {entry.name} is a program"
                raise UsageError(f"{why}; leave it out, or use --protocol to get its input for your debugger")
            try:
                if problem := player.load().params_problem:
                    raise UsageError(f"{entry.name}: {problem}")
                player.start(seat, seat_seed(record.deal_id, seat))
                return _follow(player, decisions, break_at, progress)
            finally:
                for line in quoted_lines(player.printed()):  # under the debugger, it prints for itself
                    progress.notify(line)
    except BotFault as fault:
        return Rerun(same=0, fault=fault)


def _follow(
    player: BotConnection, decisions: list[Decision], break_at: int | None, progress: ProgressListener
) -> Rerun:
    same = 0
    before_the_break: Rerun | None = None
    for decision in decisions:
        if isinstance(player, _Debuggable):
            player.breaks = decision.step == break_at
        try:
            chosen = decision.view.legal[player.act(decision.view)]
        except BotFault as fault:
            return Rerun(same, decision, fault=fault)
        if decision.recorded in (None, chosen):
            same += decision.recorded is not None
        elif break_at is None or decision.step >= break_at:
            return Rerun(same, decision, chosen)
        elif not before_the_break:
            before_the_break = Rerun(same, decision, chosen)
            progress.notify(f"It plays otherwise at step {decision.step}; going on with the record.")
    return before_the_break or Rerun(same)


class _Debuggable(InlineConnection):
    breaks = False

    def _as_fault(self, error: BaseException, loading: bool = False) -> BaseException:
        return error if isinstance(error, KeyboardInterrupt) else super()._as_fault(error, loading)

    def start(self, seat: int, seed: int) -> None:
        super().start(seat, seed)
        act = self._decide
        self._decide = lambda view: _debug(act, view) if self.breaks else act(view)


def _debug(act: Callable[[View], object], view: View) -> object:
    """Stop on the first line of `act`; or just before it, in the debugger that PYTHONBREAKPOINT names."""
    if os.environ.get("PYTHONBREAKPOINT"):
        sys.breakpointhook()
        return act(view)
    answer = pdb.runcall(act, view)
    if answer is None:  # which is what `quit` gives
        raise KeyboardInterrupt
    return answer

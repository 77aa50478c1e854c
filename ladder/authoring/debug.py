"""Run a bot here, on the views of a recorded match."""

import os
import pdb
import random
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from ladder.config.load import load_config
from ladder.core.errors import UsageError
from ladder.core.ids import seat_seed
from ladder.core.records import Record
from ladder.entrants.find import Entry, find_bot, find_entries, is_at
from ladder.entrants.in_place import in_place
from ladder.games.contract import AnyGame, View
from ladder.play.replay import replay
from ladder.runtime.connection import BotFault
from ladder.runtime.python.bot_calls import seed_globals
from ladder.runtime.python.inline_connection import InlineConnection
from ladder.store.locate import is_config


class Decision(NamedTuple):
    step: int
    view: View
    recorded: str | None  # None where the seat forfeited instead


class Rerun(NamedTuple):
    same: int  # moves
    stopped_at: Decision | None = None
    chosen: str | None = None
    fault: BotFault | None = None

    @property
    def is_same(self) -> bool:
        return not (self.chosen or self.fault)


def bot_and_seat(text: str, where: Path, record: Record, seat: int | None) -> tuple[Entry, int]:
    """A BOT argument and its seat. Where a config entered that bot in this match, it has the same params."""
    entered = _python_bots_of(where)
    entry = find_bot(text, entered)
    names = record.bots if seat is None else [record.bots[seat]]
    same_file = [one for one in entered if one.name in names and is_at(one, entry.path)]
    if same_file and not entry.params and entry not in same_file:
        entry = same_file[0]
    if seat is not None:
        return entry, seat
    if entry.name not in record.bots:
        raise UsageError(f"say which seat {entry.name} takes, with --seat 0 to {len(record.bots) - 1}")
    return entry, record.bots.index(entry.name)


def _python_bots_of(where: Path) -> list[Entry]:
    if is_config(where):
        with suppress(UsageError):
            return [entry for entry in find_entries(load_config(where)).entries if entry.path]
    return []


def _decisions(game: AnyGame, record: Record, seat: int) -> list[Decision]:
    """Where this seat's bot was asked. After a forfeit, its moves are a stand-in's."""
    forfeit = next((fault for fault in record.faults if fault.seat == seat), None)
    if forfeit and forfeit.step is None:
        return []
    decisions = []
    for step, (state, move) in enumerate(replay(game, record)):
        if forfeit and step == forfeit.step:
            decisions.append(Decision(step, state.view(seat), recorded=None))
            break
        if move is not None and state.seat == seat and len(state.legal) > 1:
            decisions.append(Decision(step, state.view(seat), recorded=move))
    return decisions


def rerun(
    entry: Entry, game: AnyGame, record: Record, seat: int, move_limit: float, break_at: int | None
) -> Rerun:
    """Up to its first different move, or its first fault."""
    decisions = _decisions(game, record, seat)
    steps = [decision.step for decision in decisions]
    if break_at is not None and break_at not in steps:
        nearest = sorted(sorted(steps, key=lambda step: abs(step - break_at))[:3])
        raise UsageError(
            f"seat {seat} was not asked at step {break_at}; the nearest such steps are {nearest}"
        )
    seed = seat_seed(record.deal_id, seat)
    same = 0
    decision = None
    with closing(_Debuggable(in_place(entry), game, move_limit)) as player:
        try:
            random.seed(0)
            if problem := player.load().params_problem:
                raise UsageError(f"{entry.name}: {problem}")
            seed_globals(seed)
            player.start(seat, seed)
            for decision in decisions:
                player.breaks = decision.step == break_at
                chosen = decision.view.legal[player.act(decision.view)]
                if decision.recorded not in (None, chosen):
                    return Rerun(same, decision, chosen)
                if decision.recorded is not None:
                    same += 1
        except BotFault as fault:
            return Rerun(same, decision, fault=fault)
    return Rerun(same)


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

"""Run a bot here, on the views of a recorded match."""

import os
import pdb
import random
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from ladder.config.entries import find_bot
from ladder.config.load import load_config
from ladder.config.model import Entry
from ladder.core.errors import UsageError
from ladder.core.ids import seat_seed
from ladder.core.records import Record
from ladder.entrants.snapshot import in_place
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


def seat_bot(text: str, where: Path, record: Record, seat: int | None) -> tuple[Entry, int]:
    """A BOT argument and its seat. Where a config entered that bot in this match, it has the same params."""
    entered: Sequence[Entry] = ()
    if is_config(where):
        with suppress(UsageError):
            entered = [one for one in load_config(where, with_bots=False).bots if one.path]
    entry, names = find_bot(text, entered), record.bots if seat is None else record.bots[seat : seat + 1]
    file = os.path.abspath(entry.path or "")
    seated = [one for one in entered if one.name in names and os.path.abspath(one.path or "") == file]
    if seated and not entry.params and entry not in seated:
        entry = seated[0]
    if seat is None and entry.name not in record.bots:
        raise UsageError(f"say which seat {entry.name} takes, with --seat 0 to {len(record.bots) - 1}")
    return entry, record.bots.index(entry.name) if seat is None else seat


def _decisions(game: AnyGame, record: Record, seat: int) -> list[Decision]:
    forfeit = next((fault for fault in record.faults if fault.seat == seat), None)
    last = record.length - 1 if not forfeit else -1 if forfeit.step is None else forfeit.step
    return [
        Decision(step, state.view(seat), None if forfeit and step == last else move)
        for step, (state, move) in enumerate(replay(game, record))
        if step <= last and state.seat == seat and len(state.legal) > 1
    ]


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
    seed, same, decision = seat_seed(record.deal_id, seat), 0, None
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
                same += decision.recorded is not None
        except BotFault as fault:
            return Rerun(same, decision, fault=fault)
    return Rerun(same)


class _Debuggable(InlineConnection):
    breaks = False

    def _blame(self, error: BaseException, loading: bool = False) -> BaseException:
        return error if isinstance(error, KeyboardInterrupt) else super()._blame(error, loading)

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

"""One match in, one record out."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import Any

from ladder.core.errors import GameFault
from ladder.core.ids import seat_seed
from ladder.core.limits import weakest
from ladder.core.logs import LogEntry
from ladder.core.records import Fault, Match, Record, pack_script
from ladder.games.contract import AnyGame, AnyState, gives, plain_scores, rank
from ladder.games.view_bytes import UnfitView
from ladder.play.jobs import MatchResult
from ladder.runtime.connection import BotConnection, BotFault, ProcessLost, StandIn

StepWatcher = Callable[[AnyState, Sequence[Fault]], None]  # it is given the state, and the forfeits so far


def final_ranks(by_the_game: Sequence[int] | None, players: int, forfeited: set[int]) -> tuple[int, ...]:
    """Forfeiters go last, tied, whatever their score: else a leader could crash to keep its lead."""
    places = list(by_the_game or [1] * players)
    for seat in forfeited:
        places[seat] = players + 1
    return rank([-place for place in places])


def chance_of(game: AnyGame, state: AnyState, seed: int) -> dict[str, Any]:
    """What `restore` is given. The seed is text, since most readers of JSON would round so large a number."""
    return state.chance() if gives(game, "restore") else {**state.chance(), "seed": str(seed)}


class Referee:
    """Plays one match between these connections, which are in seat order.

    Unless `is_final`, a process that vanishes raises ProcessLost instead of forfeiting. `on_step` is called
    with the first position, and then after every move. If the game fails, `play` raises GameFault.
    """

    def __init__(
        self,
        game: AnyGame,
        match: Match,
        connections: Sequence[BotConnection],
        is_final: bool = True,
        on_step: StepWatcher | None = None,
    ) -> None:
        self._began = perf_counter()
        self._game, self._match, self._seed = game, match, int.from_bytes(match.seed)
        self._connections = connections  # by seat
        self._is_final = is_final
        self._deciders = [connection.act for connection in connections]
        self._choices: list[int] = []
        self._faults: list[Fault] = []
        self._forfeited: set[int] = set()
        self._log_entries: list[LogEntry] = []
        self._on_step = on_step

    def play(self) -> MatchResult:
        try:
            return self._play()
        except (Exception, SystemExit) as error:
            frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
            is_a_players = any(isinstance(frame.f_locals.get("self"), BotConnection) for frame in frames)
            if isinstance(error, BotFault) or (is_a_players and not isinstance(error, UnfitView)):
                raise
            raise self._game_fault(error) from error

    def _game_fault(self, error: BaseException) -> GameFault:
        game, match, moves = self._game, self._match, []
        with suppress(Exception):
            state = game.start(self._seed)
            for choice in self._choices:
                moves.append(str(state.legal[choice]))
                state.play(moves[-1])
        what = f"the game {game.name} failed in the match {match.id} of {', '.join(match.bots)}"
        shown = f"  To see it again, call game.start({self._seed}), and play these moves: {moves}"
        return GameFault.of(error, what, shown)

    def _play(self) -> MatchResult:
        match = self._match
        self._state = state = self._game.start(self._seed)
        self._tell_watcher = partial(self._on_step, state, self._faults) if self._on_step else None
        for seat, connection in enumerate(self._connections):
            try:
                connection.start(seat, seat_seed(match.deal_id, seat))
            except BotFault as fault:
                self._forfeit(seat, fault, step=None)
            lapse, connection.lapse = connection.lapse, None
            if lapse and seat not in self._forfeited:
                self._log_fault(seat, lapse, step=None)
        if self._tell_watcher:
            self._tell_watcher()
        decisions = self._play_steps()
        scores = plain_scores(state.scores)
        if not state.legal and not len(state.ranks or ()) == len(scores) == len(self._connections):
            raise ValueError("no move is legal, so the match is over; call finish() with each seat's score")
        if state.ranks and not self._forfeited:
            ranks = tuple(state.ranks)
        else:
            ranks = final_ranks(state.ranks, len(self._connections), self._forfeited)
        self._end(ranks)
        record = Record(
            id=match.id,
            deal=match.deal,
            deal_id=match.deal_id,
            bots=match.bots,
            versions=match.versions,
            scores=scores,
            ranks=ranks,
            faults=tuple(self._faults),
            length=len(self._choices),
            decisions=decisions,
            isolation=weakest([connection.isolation for connection in self._connections]),
            script=pack_script(chance_of(self._game, state, self._seed), self._choices),
        )
        return MatchResult(
            record,
            self._log_entries,
            move_times=[connection.move_times() for connection in self._connections],
            start_ups=[connection.start_up for connection in self._connections],
            seconds=perf_counter() - self._began,
            is_cut_short=state._is_cut_short,
        )

    def _play_steps(self) -> int:
        """Play until the game ends or is decided by forfeits, and count the bots' decisions."""
        state, deciders, forfeited = self._state, self._deciders, self._forfeited
        decisions = 0
        # The last bot left has won a game of ranks. Payoffs have yet to be earned, and a forfeit's be known.
        while state.legal and (self._game.result == "payoffs" or len(deciders) - len(forfeited) > 1):
            asked, fault = [0] * len(deciders), None
            try:
                state._play_on(deciders, self._choices, asked, self._tell_watcher, self._game.max_steps)
            except BotFault as raised:
                fault = raised
            decisions += sum([count for seat, count in enumerate(asked) if seat not in forfeited])
            if fault:
                self._forfeit(state.seat, fault, len(self._choices))
        return decisions

    def _forfeit(self, seat: int, fault: BotFault, step: int | None) -> None:
        if isinstance(fault, ProcessLost) and not self._is_final:
            raise fault
        self._faults.append(Fault(seat, fault.kind, step))
        self._forfeited.add(seat)
        self._log_fault(seat, fault, step)
        # The seat is played on, so that the order of the others is still earned.
        stand_in = StandIn()
        stand_in.start(seat, seat_seed(self._match.deal_id, seat) + 2)
        self._deciders[seat] = stand_in.act

    def _end(self, ranks: tuple[int, ...]) -> None:
        for seat, connection in enumerate(self._connections):
            if connection.wants_end and seat not in self._forfeited:
                try:
                    connection.end(self._state.view(seat), ranks)
                except BotFault as fault:
                    fault.summary = f"in end(), so the result stands: {fault.summary}"
                    self._log_fault(seat, fault, step=len(self._choices))
            self._log_printed(seat)

    def _log_printed(self, seat: int) -> None:
        match = self._match
        if printed := self._connections[seat].printed():
            self._log_entries.append(
                LogEntry(match.bots[seat], match.versions[seat], match.id, seat, printed)
            )

    def _log_fault(self, seat: int, fault: BotFault, step: int | None) -> None:
        match = self._match
        self._log_printed(seat)
        self._log_entries.append(
            fault.log_entry(match.bots[seat], match.versions[seat], match.id, seat, step)
        )

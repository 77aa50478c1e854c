"""One match in, one record out."""

from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter

from ladder.core.ids import seat_seed
from ladder.core.limits import weakest
from ladder.core.logs import LogEntry
from ladder.core.records import Fault, Match, Record, pack_script
from ladder.games.contract import AnyGame, AnyState, rank
from ladder.play.jobs import MatchResult
from ladder.runtime.connection import BotConnection, BotFault, ProcessLost, StandIn

StepWatcher = Callable[[AnyState, Sequence[Fault]], None]  # it is given the state, and the forfeits so far


def final_ranks(by_the_game: Sequence[int] | None, players: int, forfeited: set[int]) -> tuple[int, ...]:
    """Forfeiters go last, tied, whatever their score: else a leader could crash to keep its lead."""
    places = list(by_the_game or [1] * players)
    for seat in forfeited:
        places[seat] = players + 1
    return rank([-place for place in places])


class Referee:
    """Plays one match between these connections, which are in seat order.

    Unless `is_final`, a process that vanishes raises ProcessLost instead of forfeiting. `on_step` is called
    with the first position, and then after every move.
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
        self._match = match
        self._connections = connections  # by seat
        self._is_final = is_final
        self._state = game.start(int.from_bytes(match.seed))
        self._deciders = [connection.act for connection in connections]
        self._choices: list[int] = []
        self._faults: list[Fault] = []
        self._forfeited: set[int] = set()
        self._log_entries: list[LogEntry] = []
        self._tell_watcher = partial(on_step, self._state, self._faults) if on_step else None

    def play(self) -> MatchResult:
        match, state = self._match, self._state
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
        if state.ranks and not self._forfeited:
            ranks = state.ranks
        else:
            ranks = final_ranks(state.ranks, len(self._connections), self._forfeited)
        self._end(ranks)
        record = Record(
            id=match.id,
            deal=match.deal,
            deal_id=match.deal_id,
            bots=match.bots,
            versions=match.versions,
            scores=state.scores,
            ranks=ranks,
            faults=tuple(self._faults),
            length=len(self._choices),
            decisions=decisions,
            isolation=weakest([connection.isolation for connection in self._connections]),
            script=pack_script(state.chance(), self._choices),
        )
        return MatchResult(
            record,
            self._log_entries,
            move_times=[connection.move_times() for connection in self._connections],
            start_ups=[connection.start_up for connection in self._connections],
            seconds=perf_counter() - self._began,
        )

    def _play_steps(self) -> int:
        """Play until the game ends or one bot is left, and count the decisions that bots were asked."""
        state, deciders, forfeited = self._state, self._deciders, self._forfeited
        decisions = 0
        while state.legal and len(deciders) - len(forfeited) > 1:
            asked, fault = [0] * len(deciders), None
            try:
                state._play_on(deciders, self._choices, asked, self._tell_watcher)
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
            if seat not in self._forfeited:
                try:
                    connection.end(self._state, ranks)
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

"""One match in, one record out."""

from collections.abc import Sequence

from ladder.core.ids import seat_seed
from ladder.core.limits import weakest
from ladder.core.logs import LogEntry
from ladder.core.records import Fault, Match, Record, pack_script
from ladder.games.contract import AnyGame, rank
from ladder.play.jobs import MatchResult
from ladder.runtime.connection import BotConnection, BotFault, ProcessLost
from ladder.runtime.stand_in import StandIn


def final_ranks(by_the_game: Sequence[int] | None, players: int, forfeited: set[int]) -> tuple[int, ...]:
    """Forfeiters go last, tied, whatever their score: else a leader could crash to keep its lead."""
    places = by_the_game or [1] * players
    return rank([-players - 1 if seat in forfeited else -place for seat, place in enumerate(places)])


class Referee:
    """Unless `is_final`, a process that vanishes raises ProcessLost instead of forfeiting."""

    def __init__(
        self, game: AnyGame, match: Match, seats: Sequence[BotConnection], is_final: bool = True
    ) -> None:
        self._match, self._seats, self._is_final = match, seats, is_final
        self._state = game.start(int.from_bytes(match.seed))
        self._deciders = [seat.act for seat in seats]
        self._choices: list[int] = []
        self._faults: list[Fault] = []
        self._forfeited: set[int] = set()
        self._log_entries: list[LogEntry] = []

    def play(self) -> MatchResult:
        match, state, seats = self._match, self._state, self._seats
        for number, seat in enumerate(seats):
            try:
                seat.start(number, seat_seed(match.deal_id, number))
            except BotFault as fault:
                self._forfeit(number, fault, None)
        decisions = self._play_steps()
        ranks = state.ranks if not self._faults else None
        ranks = ranks or final_ranks(state.ranks, len(seats), self._forfeited)
        self._say_goodbye(ranks)
        record = Record(
            match.id,
            match.deal,
            match.deal_id,
            match.bots,
            match.versions,
            state.scores,
            ranks,
            tuple(self._faults),
            len(self._choices),
            decisions,
            weakest([seat.isolation for seat in seats]),
            pack_script(state.chance(), self._choices),
        )
        return MatchResult(record, self._log_entries)

    def _play_steps(self) -> int:
        """Play until the game ends or one bot is left, and count the decisions that bots were asked."""
        state, deciders, forfeited = self._state, self._deciders, self._forfeited
        keep, view, play = self._choices.append, state.view, state._play_at
        decisions = 0
        while state.ranks is None and len(deciders) - len(forfeited) > 1:
            try:
                while legal := state.legal:
                    choice = 0
                    if len(legal) > 1:
                        seat = state.seat
                        decisions += seat not in forfeited
                        choice = deciders[seat](view(seat))
                    keep(choice)
                    play(choice)
                break
            except BotFault as fault:
                self._forfeit(state.seat, fault, len(self._choices))
        return decisions

    def _forfeit(self, seat: int, fault: BotFault, step: int | None) -> None:
        if isinstance(fault, ProcessLost) and not self._is_final:
            raise fault
        self._faults.append(Fault(seat, fault.kind, step))
        self._forfeited.add(seat)
        self._note(seat, fault, step)
        # The seat is played on, so that the order of the others is still earned.
        stand_in = StandIn()
        stand_in.start(seat, seat_seed(self._match.deal_id, seat) + 2)
        self._deciders[seat] = stand_in.act

    def _say_goodbye(self, ranks: tuple[int, ...]) -> None:
        for number, seat in enumerate(self._seats):
            if number not in self._forfeited:
                try:
                    seat.end(self._state, ranks)
                except BotFault as fault:
                    fault.summary = f"in end(), so the result stands: {fault.summary}"
                    self._note(number, fault, len(self._choices))
            self._note(number)

    def _note(self, seat: int, fault: BotFault | None = None, step: int | None = None) -> None:
        match = self._match
        if printed := self._seats[seat].printed():
            self._log_entries.append(
                LogEntry(match.bots[seat], match.versions[seat], match.id, seat, printed)
            )
        if fault:
            place = match.bots[seat], match.versions[seat], match.id, seat
            self._log_entries.append(LogEntry(*place, fault.detail, fault.kind, step, fault.summary))

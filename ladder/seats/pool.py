"""Keep a bounded number of bots loaded between matches."""

from collections.abc import Sequence

from msgspec.structs import replace

from ladder.config.model import Limits
from ladder.games.contract import AnyGame
from ladder.seats import machine
from ladder.seats.command import CommandSeat
from ladder.seats.contract import Program, Seat, Setup
from ladder.seats.inline import InlineSeat
from ladder.seats.process import ProcessSeat

_WARM_SEATS = 32  # three open files each
_NO_LIMITS = Limits(move=1e7, load=1e7, memory=2**50)


class Pool:
    """A seat serves one version in one seat number, so no process meets a deal's other rotations."""

    def __init__(self, setup: Setup, game: AnyGame) -> None:
        self._setup, self._game = setup, game
        enforced = replace(setup, limits=_NO_LIMITS) if setup.isolation == "none" else setup
        self._launcher = machine.launcher(enforced)
        self._capacity = max(_WARM_SEATS, setup.players**2)
        self._seats: dict[tuple[str, int], Seat] = {}  # least recently used first
        self._awake: set[str] = set()

    def seat(self, program: Program, number: int) -> Seat:
        key = program.version, number
        seat = self._seats.pop(key, None)
        if seat is None:
            if len(self._seats) == self._capacity:
                self._seats.pop(next(iter(self._seats))).close()
            seat = self._new_seat(program)
        self._seats[key] = seat
        return seat

    def _new_seat(self, program: Program) -> Seat:
        if program.command:
            return CommandSeat(program, self._game, self._launcher, self._setup.limits.move)
        if self._setup.isolation == "none":
            return InlineSeat(program, self._game, self._setup.limits.move)
        return ProcessSeat(program, self._game, self._launcher)

    def wake_only(self, table: Sequence[Program]) -> None:
        """Pause the other bots, whose threads could otherwise slow every later match."""
        awake = {program.version for program in table}
        for (version, _), seat in self._seats.items():
            if (version in awake) != (version in self._awake):
                seat.set_paused(version not in awake)
        self._awake = awake

    def dismiss(self, program: Program) -> None:
        for key in [key for key in self._seats if key[0] == program.version]:
            self._seats.pop(key).close()

    def close(self) -> None:
        while self._seats:
            self._seats.popitem()[1].close()
        self._launcher.close()

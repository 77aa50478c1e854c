"""Keep a bounded number of bots loaded between matches."""

from collections.abc import Sequence

from msgspec.structs import replace

from ladder.core.limits import Limits
from ladder.games.contract import AnyGame
from ladder.runtime import machine
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.command.connection import CommandConnection
from ladder.runtime.connection import BotConnection
from ladder.runtime.python.inline_connection import InlineConnection
from ladder.runtime.python.process_connection import PythonProcessConnection
from ladder.runtime.settings import RuntimeSettings

_WARM_SEATS = 32  # three open files each
_NO_LIMITS = Limits(move=1e7, load=1e7, memory=2**50)


class ConnectionPool:
    """A seat serves one version in one seat number, so no process meets a deal's other rotations."""

    def __init__(self, runtime: RuntimeSettings, game: AnyGame) -> None:
        self._runtime, self._game = runtime, game
        enforced = replace(runtime, limits=_NO_LIMITS) if runtime.isolation == "none" else runtime
        self._launcher = machine.launcher(enforced)
        self._capacity = max(_WARM_SEATS, runtime.players**2)
        self._seats: dict[tuple[str, int], BotConnection] = {}  # least recently used first
        self._awake: set[str] = set()

    def seat(self, snapshot: BotSnapshot, number: int) -> BotConnection:
        key = snapshot.version, number
        seat = self._seats.pop(key, None)
        if seat is None:
            if len(self._seats) == self._capacity:
                self._seats.pop(next(iter(self._seats))).close()
            seat = self._new_seat(snapshot)
        self._seats[key] = seat
        return seat

    def _new_seat(self, snapshot: BotSnapshot) -> BotConnection:
        if snapshot.command:
            return CommandConnection(snapshot, self._game, self._launcher, self._runtime.limits.move)
        if self._runtime.isolation == "none":
            return InlineConnection(snapshot, self._game, self._runtime.limits.move)
        return PythonProcessConnection(snapshot, self._game, self._launcher)

    def wake_only(self, table: Sequence[BotSnapshot]) -> None:
        """Pause the other bots, whose threads could otherwise slow every later match."""
        awake = {snapshot.version for snapshot in table}
        for (version, _), seat in self._seats.items():
            if (version in awake) != (version in self._awake):
                seat.set_paused(version not in awake)
        self._awake = awake

    def dismiss(self, snapshot: BotSnapshot) -> None:
        for key in [key for key in self._seats if key[0] == snapshot.version]:
            self._seats.pop(key).close()

    def close(self) -> None:
        while self._seats:
            self._seats.popitem()[1].close()
        self._launcher.close()

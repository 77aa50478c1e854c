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

_MAX_WARM = 32  # three open files each
_NO_LIMITS = Limits(move=1e7, load=1e7, memory=2**50)


class ConnectionPool:
    """A connection serves one version in one seat, so no process meets a deal's other rotations."""

    def __init__(self, runtime: RuntimeSettings, game: AnyGame) -> None:
        self._runtime, self._game = runtime, game
        enforced = replace(runtime, limits=_NO_LIMITS) if runtime.isolation == "none" else runtime
        self._launcher = machine.launcher(enforced)
        self._capacity = max(_MAX_WARM, runtime.players**2)
        self._connections: dict[tuple[str, int], BotConnection] = {}  # least recently used first
        self._awake: set[str] = set()

    def connection(self, snapshot: BotSnapshot, seat: int) -> BotConnection:
        key = snapshot.version, seat
        connection = self._connections.pop(key, None)
        if connection is None:
            if len(self._connections) == self._capacity:
                least_recent = next(iter(self._connections))
                self._connections.pop(least_recent).close()
            connection = self._connect(snapshot)
        self._connections[key] = connection
        return connection

    def _connect(self, snapshot: BotSnapshot) -> BotConnection:
        if snapshot.command:
            return CommandConnection(snapshot, self._game, self._launcher, self._runtime.limits.move)
        if self._runtime.isolation == "none":
            return InlineConnection(snapshot, self._game, self._runtime.limits.move)
        return PythonProcessConnection(snapshot, self._game, self._launcher)

    def wake_only(self, table: Sequence[BotSnapshot]) -> None:
        """Pause the other bots, whose threads could otherwise slow every later match."""
        awake = {snapshot.version for snapshot in table}
        for (version, _), connection in self._connections.items():
            if (version in awake) != (version in self._awake):
                connection.set_paused(version not in awake)
        self._awake = awake

    def dismiss(self, snapshot: BotSnapshot) -> None:
        for version, seat in list(self._connections):
            if version == snapshot.version:
                self._connections.pop((version, seat)).close()

    def close(self) -> None:
        while self._connections:
            _, connection = self._connections.popitem()
            connection.close()
        self._launcher.close()

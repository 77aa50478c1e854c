"""Keep a bounded number of bots loaded between matches."""

from collections.abc import Sequence

from ladder.core.errors import RunError
from ladder.core.limits import Limits
from ladder.games.contract import AnyGame
from ladder.runtime import machine
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.build.builder import MissingProgram, built
from ladder.runtime.build.failed_build import FailedBuild
from ladder.runtime.command.connection import CommandConnection
from ladder.runtime.connection import BotConnection, BotFault
from ladder.runtime.python.inline_connection import InlineConnection
from ladder.runtime.python.process_connection import ProfiledConnection, PythonProcessConnection
from ladder.runtime.settings import RuntimeSettings

_MAX_WARM = 32  # three open files each
_NO_LIMITS = Limits(move=1e7, load=1e7, memory=2**50)


class ConnectionPool:
    """A connection serves one version in one seat, so no process meets a deal's other rotations."""

    def __init__(self, runtime: RuntimeSettings, game: AnyGame) -> None:
        self._runtime, self._game = runtime, game
        self._launcher = machine.launcher(runtime)
        self._capacity = max(_MAX_WARM, runtime.players**2)
        self._connections: dict[tuple[str, int], BotConnection] = {}  # least recently used first
        self._awake: set[str] = set()
        self._failed_builds: dict[str, FailedBuild] = {}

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
        if failed := self._failed_builds.get(snapshot.version):
            return failed
        try:
            snapshot = self.built(snapshot)
        except BotFault as fault:
            self._failed_builds[snapshot.version] = failed = FailedBuild(fault, self._runtime.isolation)
            return failed
        limits = snapshot.limits or self._runtime.limits
        is_limited = self._runtime.isolation != "none"
        if not snapshot.is_python:
            enforced = limits if is_limited else _NO_LIMITS
            return CommandConnection(snapshot, self._game, self._launcher, enforced, told=limits)
        if not is_limited:
            return InlineConnection(snapshot, self._game, limits)
        return PythonProcessConnection(snapshot, self._game, self._launcher, limits)

    def profiled(self, snapshot: BotSnapshot) -> ProfiledConnection:
        """For a Python bot. It is the caller's to close."""
        limits = snapshot.limits or self._runtime.limits
        return ProfiledConnection(self.built(snapshot), self._game, self._launcher, limits)

    def built(self, snapshot: BotSnapshot) -> BotSnapshot:
        """For a bot that has been admitted, and so has built somewhere. Raises BotFault."""
        try:
            return built(snapshot, self._runtime)[0]
        except MissingProgram as fault:
            cure = "give every worker the same toolchains, and run again"
            raise RunError(f"{snapshot.name} built before, but now {fault.summary}; {cure}") from None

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

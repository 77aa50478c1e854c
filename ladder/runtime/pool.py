"""Keep bots loaded between matches, as many as there is room for."""

from collections.abc import Collection, Container

from ladder.core.errors import RunError
from ladder.core.limits import Limits
from ladder.games.contract import AnyGame
from ladder.runtime import machine
from ladder.runtime.build.builder import MissingProgram, built
from ladder.runtime.command.connection import CommandConnection
from ladder.runtime.connection import BotConnection, BotFault, FailedBuild, Footprint
from ladder.runtime.process.child import Neighbours
from ladder.runtime.python.inline_connection import InlineConnection
from ladder.runtime.python.process_connection import ProfiledConnection, PythonProcessConnection
from ladder.runtime.room import Sharing, measure_room
from ladder.runtime.settings import BotSnapshot, RuntimeSettings

_NO_LIMITS = Limits(move=1e7, load=1e7, memory=2**50, idle=1e7)


class ConnectionPool:
    """A connection serves one version in one seat, so no process meets a deal's other rotations."""

    def __init__(
        self,
        runtime: RuntimeSettings,
        game: AnyGame,
        sharing: Sharing = Sharing(),
        beside: "ConnectionPool | None" = None,
    ) -> None:
        """A pool `beside` another shares its core."""
        self._neighbours: Neighbours = beside._neighbours if beside else Neighbours()
        self._runtime, self._game = runtime, game
        self._launcher = machine.launcher(runtime)
        self._room = measure_room(sharing)
        self._least_memory = self._room.memory // 16  # below that, the shortage is hardly the pool's doing
        self._warm: dict[str, dict[int, BotConnection]] = {}  # by version and seat, least recently used first
        self._sizes: dict[str, Footprint] = {}  # of each version in all seats, when it was last warm
        self._table: Collection[str] = ()
        self._not_kept_warm: set[str] = set()
        self._is_full = False
        self._failed_builds: dict[str, FailedBuild] = {}

    def connection(self, snapshot: BotSnapshot, seat: int) -> BotConnection:
        seats = self._warm.setdefault(snapshot.version, {})
        if seat not in seats:
            seats[seat] = self._connect(snapshot)
            if not snapshot.is_kept_warm:
                self._not_kept_warm.add(snapshot.version)
        return seats[seat]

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
            return CommandConnection(
                snapshot, self._game, self._launcher, enforced, self._neighbours, told=limits
            )
        if not is_limited:
            return InlineConnection(snapshot, self._game, limits)
        return PythonProcessConnection(snapshot, self._game, self._launcher, limits, self._neighbours)

    def profiled(self, snapshot: BotSnapshot) -> ProfiledConnection:
        """For a Python bot. It is the caller's to close."""
        limits = snapshot.limits or self._runtime.limits
        return ProfiledConnection(self.built(snapshot), self._game, self._launcher, limits, self._neighbours)

    def built(self, snapshot: BotSnapshot) -> BotSnapshot:
        """For a bot that has been admitted, and so has built somewhere. Raises BotFault."""
        try:
            return built(snapshot, self._runtime)[0]
        except MissingProgram as fault:
            cure = "give every worker the same toolchains, and run again"
            raise RunError(f"{snapshot.name} built before, but now {fault.summary}; {cure}") from None

    def set_table(self, table: Collection[str], coming: Container[str] = ()) -> None:
        """Make room for these versions, at the cost of those that are not `coming` if that is enough.

        The other bots are paused, since their threads could slow every later match.
        """
        may_overflow = self._measure_table()
        for version in self._table:
            if version not in table and version in self._not_kept_warm:
                self.dismiss(version)
            elif version not in table:
                self._set_paused(version, True)
        for version in table:
            may_overflow |= version not in self._warm
            self._warm[version] = self._warm.pop(version, {})
            if version not in self._table:
                self._set_paused(version, False)
        self._table = table
        if may_overflow:
            self._make_room(coming)

    def _set_paused(self, version: str, paused: bool) -> None:
        for connection in self._warm.get(version, {}).values():
            connection.set_paused(paused)

    def _measure_table(self) -> bool:
        """Whether any size has changed."""
        has_changed = False
        for version in self._table:
            if seats := self._warm.get(version):
                largest = map(max, zip(*(connection.footprint() for connection in seats.values())))
                size = Footprint(*(part * self._runtime.players for part in largest))
                has_changed |= size != self._sizes.get(version)
                self._sizes[version] = size
        return has_changed

    def _make_room(self, coming: Container[str]) -> None:
        # One that has not played yet is expected to be like the latest newcomer.
        usual = next(reversed(self._sizes.values()), Footprint())
        sizes = {version: self._sizes.get(version, usual) for version in self._warm}
        for version in self._table:  # some of its processes may have yet to start
            sizes[version] = sizes[version]._replace(processes=self._runtime.players)
        held = list(map(sum, zip(*sizes.values())))
        if _fits(held, self._room):
            return
        self._is_full = True
        waiting = [version for version in self._warm if version not in self._table]
        for version in sorted(waiting, key=lambda version: version in coming):
            self.dismiss(version)
            held = [total - part for total, part in zip(held, sizes[version])]
            if _fits(held, self._room):
                return

    def shrink(self) -> None:
        """For when the machine has run short: hold half as much from now on."""
        self._measure_table()
        held = sum(self._sizes.get(version, Footprint()).memory for version in self._warm)
        halved = max(min(self._room.memory, held) // 2, self._least_memory)
        self._room = self._room._replace(memory=halved)
        for version in [version for version in self._warm if version not in self._table]:
            self.dismiss(version)

    def kept(self) -> tuple[str, ...]:
        """The warm versions, least recently used first; but empty while there has been room for all."""
        return tuple(self._warm) if self._is_full else ()

    def dismiss(self, version: str) -> None:
        for connection in self._warm.pop(version, {}).values():
            connection.close()

    def close(self) -> None:
        while self._warm:
            self.dismiss(next(iter(self._warm)))
        self._launcher.close()


def _fits(held: Collection[int], room: Footprint) -> bool:
    return all(part <= most for part, most in zip(held, room))

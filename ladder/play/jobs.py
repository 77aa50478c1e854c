"""The work that goes out to a worker, and what comes back."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from ladder.core.errors import RunError
from ladder.core.logs import LogEntry, MoveTimes, PlayTimes
from ladder.core.records import FaultKind, Match, Record
from ladder.runtime.connection import BotInfo
from ladder.runtime.settings import BotSnapshot


class MatchJob(Struct, frozen=True, tag=True):
    """Matches at one table or several, table by table."""

    snapshots: tuple[BotSnapshot, ...]
    matches: list[Match]

    def after(self, done: int) -> "MatchJob | None":
        """What is left once so many results are in."""
        return MatchJob(self.snapshots, self.matches[done:]) if done < len(self.matches) else None


class AdmissionJob(Struct, frozen=True, tag=True):
    """Build and load a bot, and try it against stand-ins until it finishes a match."""

    snapshots: tuple[BotSnapshot]
    trials: int

    def after(self, done: int) -> "AdmissionJob | None":
        return None if done else self


class PositionsJob(Struct, frozen=True, tag=True):
    """Ask an admitted bot for its moves in the positions that all bots get."""

    snapshots: tuple[BotSnapshot]
    seconds: float

    def after(self, done: int) -> "PositionsJob | None":
        return None if done else self


class ValuesJob(Struct, frozen=True, tag=True):
    """Ask a judge about the moves of some seats in one match."""

    snapshots: tuple[BotSnapshot]
    record: Record
    seats: tuple[int, ...]

    def after(self, done: int) -> "ValuesJob | None":
        return None if done else self


class MatchResult(Struct, frozen=True, array_like=True, tag=True):
    record: Record
    log_entries: list[LogEntry]
    move_times: list[MoveTimes]  # by seat
    start_ups: list[float]  # by seat: the wall seconds of loading a bot that was not warm
    seconds: float  # on the wall clock, with those
    is_cut_short: bool  # by the game's max_steps


class AdmissionResult(Struct, frozen=True, array_like=True, tag=True):
    version: str
    info: BotInfo
    log_entries: list[LogEntry]
    failure: FaultKind | None = None
    reason: str = ""


class PositionsResult(Struct, frozen=True, array_like=True, tag=True):
    version: str
    choices: list[int]


class ValuedMove(Struct, frozen=True, array_like=True, gc=False):
    step: int  # the number of moves made before it
    seat: int
    legal: tuple[str, ...]
    values: list[float]  # of each legal move
    played: str


class ValuesResult(Struct, frozen=True, array_like=True, tag=True):
    match: str
    moves: list[ValuedMove]
    failure: str = ""  # where the judge failed, and how
    detail: str = ""


Job = MatchJob | AdmissionJob | PositionsJob | ValuesJob
JobResult = MatchResult | AdmissionResult | PositionsResult | ValuesResult
# Gives the next job for a worker that keeps these versions warm, as `ConnectionPool.kept` has them.
JobSource = Callable[[Sequence[str]], Job | None]


def unreadable_result(game: str, error: Exception) -> RunError:
    why = f"a worker sent a result that cannot be read ({error})"
    return RunError(f"{why}; check that {game} gives whole numbers as its ranks. The store is sound")


class Executor(ABC):
    workers: int

    @property
    def cores(self) -> int:
        """How many of the workers can be busy at once."""
        return self.workers

    @abstractmethod
    def run_from(self, source: JobSource) -> Iterator[list[JobResult]]:
        """Results in any order, several times a second even if none. To stop early, call `close`."""

    def run(self, jobs: Iterable[Job]) -> Iterator[list[JobResult]]:
        """As `run_from`, where any worker will do."""
        waiting = iter(jobs)
        return self.run_from(lambda kept: next(waiting, None))

    @abstractmethod
    def close(self) -> None: ...


def times_by_version(
    results: Iterable[MatchResult], crowding: float
) -> tuple[dict[str, MoveTimes], dict[str, PlayTimes]]:
    """A bot's part of a match is its own moves, and an equal share of all the rest.

    `crowding` is how many workers shared each core, which stretched the wall clock's times.
    """
    by_seating = defaultdict[tuple[str, ...], list[MatchResult]](list)
    for result in results:
        by_seating[result.record.versions].append(result)
    moves, plays = defaultdict[str, list[MoveTimes]](list), defaultdict[str, list[PlayTimes]](list)
    for versions, alike in by_seating.items():
        own = [MoveTimes.total(seat) for seat in zip(*[result.move_times for result in alike])]
        starts = [list(filter(None, seat)) for seat in zip(*[result.start_ups for result in alike])]
        wall = (sum([result.seconds for result in alike]) - sum(map(sum, starts))) / crowding
        rest = wall - MoveTimes.total(own).seconds
        for version, times, start_ups in zip(versions, own, starts):
            seconds = times.seconds + max(0.0, rest) / len(versions)
            moves[version].append(times)
            quickest = min(start_ups) / crowding if start_ups else None
            plays[version].append(PlayTimes(len(alike), seconds, quickest))
    return (
        {version: MoveTimes.total(parts) for version, parts in moves.items()},
        {version: PlayTimes.total(parts) for version, parts in plays.items()},
    )

"""The work that goes out to a worker, and what comes back."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from msgspec import Struct

from ladder.records import FaultKind, Match, Note, Played
from ladder.seats.contract import Profile, Program


class Table(Struct, frozen=True, tag=True):
    """Matches among the same bots, whose processes stay warm from one to the next."""

    programs: tuple[Program, ...]
    matches: list[Match]

    def after(self, done: int) -> "Table | None":
        return Table(self.programs, self.matches[done:]) if done < len(self.matches) else None


class Audition(Struct, frozen=True, tag=True):
    """Load a bot, and try it against stand-ins until it finishes a match."""

    programs: tuple[Program]
    trials: int

    def after(self, done: int) -> "Audition | None":
        return None if done else self


class Verdict(Struct, frozen=True, array_like=True, tag=True):
    version: str
    profile: Profile
    notes: list[Note]
    failure: FaultKind | None = None
    reason: str = ""


Job = Table | Audition
Result = Played | Verdict


class Executor(ABC):
    workers: int

    @abstractmethod
    def run(self, jobs: Iterable[Job]) -> Iterator[list[Result]]:
        """Results in any order, several times a second even if none. To stop early, call `close`."""

    @abstractmethod
    def close(self) -> None: ...

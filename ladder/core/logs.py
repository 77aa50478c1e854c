"""What is kept in private about a bot: its log, and the time that it takes."""

from collections.abc import Sequence

from msgspec import Struct

from ladder.core.records import FaultKind

# What an entry has in place of a match id, if it is not from a rated match.
LOADING = "load"
TRIAL = "trial"  # followed by its number
CUT = "cut"  # marks where a full log ends


class LogEntry(Struct, frozen=True, array_like=True, gc=False):
    """What a bot printed in one match, or one of its faults. Private: it may show the bot's source."""

    bot: str
    version: str
    match: str  # an id; or LOADING; or TRIAL and its number
    seat: int
    text: str
    kind: FaultKind | None = None
    step: int | None = None
    summary: str = ""  # may be published
    file: str | None = None  # within the bot. This and `line` are for `check`, and are not stored.
    line: int | None = None

    @property
    def is_from_a_match(self) -> bool:
        """From a rated one."""
        return not self.match.startswith((LOADING, TRIAL, CUT))


class MoveTimes(Struct, frozen=True, array_like=True, gc=False):
    """How long a bot's decisions took. It differs from run to run, so it is in no record."""

    moves: int = 0
    seconds: float = 0.0
    longest: float = 0.0
    idle: float = 0.0  # seconds in which it slept or waited, which the others leave out

    @staticmethod
    def total(parts: Sequence["MoveTimes"]) -> "MoveTimes":
        return MoveTimes(
            moves=sum([part.moves for part in parts]),
            seconds=sum([part.seconds for part in parts]),
            longest=max([part.longest for part in parts], default=0.0),
            idle=sum([part.idle for part in parts]),
        )

    @property
    def mean(self) -> float:
        return self.seconds / self.moves if self.moves else 0.0


class PlayTimes(Struct, frozen=True):
    """How long a bot keeps a worker busy, on the wall clock."""

    matches: int
    seconds: float  # its part of those matches, without starting it
    start_up: float | None  # its quickest, since the first of all also waits for what bots share

    @staticmethod
    def total(parts: Sequence["PlayTimes"]) -> "PlayTimes":
        return PlayTimes(
            matches=sum([part.matches for part in parts]),
            seconds=sum([part.seconds for part in parts]),
            start_up=min([part.start_up for part in parts if part.start_up], default=None),
        )

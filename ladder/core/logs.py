"""What is kept in private about a bot: its log, and the time that it takes."""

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


class MoveTimes(Struct, frozen=True, array_like=True, gc=False):
    """How long a bot's decisions took. It differs from run to run, so it is in no record."""

    moves: int = 0
    seconds: float = 0.0
    longest: float = 0.0

    def __add__(self, other: "MoveTimes") -> "MoveTimes":
        longest = max(self.longest, other.longest)
        return MoveTimes(self.moves + other.moves, self.seconds + other.seconds, longest)

    @property
    def mean(self) -> float:
        return self.seconds / self.moves if self.moves else 0.0

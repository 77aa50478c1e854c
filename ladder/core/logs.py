"""An entry in a bot's private log."""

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

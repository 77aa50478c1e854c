"""What the referee asks of a bot wherever that runs, and the two players that stand in for one."""

from abc import ABC, abstractmethod
from random import Random
from typing import NamedTuple

from msgspec import Struct

from ladder.core.limits import Isolation
from ladder.core.logs import LogEntry, MoveTimes
from ladder.core.records import FaultKind
from ladder.games.contract import View
from ladder.games.registry import is_among

LOG_BYTES_PER_MATCH = 16 * 1024
CUT_MARK = "[log cut here]"


class BotInfo(Struct, frozen=True):
    """What loading a bot tells about it."""

    games: tuple[str, ...] | None = None
    wants_end: bool = True
    params_problem: str | None = None
    gives_values: bool = False  # whether it defines move_values
    default_params: dict[str, str] = {}  # as JSON, for those whose default is known

    def plays(self, game: str) -> bool:
        return self.games is None or is_among(game, self.games)


class Footprint(NamedTuple):
    """What some loaded bots hold of the machine, or may hold."""

    processes: int = 0
    threads: int = 0
    memory: int = 0  # bytes


class BotFault(Exception):
    """`summary` may be published, so it never quotes the bot; `detail` is for its author alone."""

    def __init__(
        self,
        kind: FaultKind,
        summary: str,
        detail: str = "",
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(summary)
        self.kind = kind
        self.summary = summary
        self.detail = detail
        self.file = file  # within the bot
        self.line = line

    def log_entry(self, bot: str, version: str, match: str, seat: int, step: int | None) -> LogEntry:
        return LogEntry(
            bot=bot,
            version=version,
            match=match,
            seat=seat,
            text=self.detail,
            kind=self.kind,
            step=step,
            summary=self.summary,
            file=self.file,
            line=self.line,
        )


class ProcessLost(BotFault):
    """A process vanished in a way that may be the machine's doing."""


class LogBuffer:
    """What a bot has printed since it was last collected, up to a cap."""

    def __init__(self) -> None:
        self._kept = bytearray()

    def add(self, data: bytes) -> None:
        self._kept += data[: LOG_BYTES_PER_MATCH + 1 - len(self._kept)]

    def peek(self) -> str:
        return self._kept.decode(errors="replace")

    def collect(self) -> str:
        if not self._kept:
            return ""
        kept, self._kept = self._kept, bytearray()
        text = kept[:LOG_BYTES_PER_MATCH].decode(errors="replace")
        return f"{text}\n{CUT_MARK}" if len(kept) > LOG_BYTES_PER_MATCH else text


class BotConnection(ABC):
    """One bot version in one seat number, match after match. Its methods raise BotFault."""

    isolation: Isolation
    wants_end = True  # False spares the game a last view

    def __init__(self) -> None:
        self.log = LogBuffer()
        self._move_seconds: list[float] = []
        self._idle_seconds = 0.0
        self.lapse: BotFault | None = None  # what went wrong between matches, until the referee has logged it
        self.start_up = 0.0  # wall seconds that the last `start` took, if it had to load the bot; else 0

    def load(self) -> BotInfo:
        """Import the bot. `start` does this when it has to."""
        return BotInfo()

    @abstractmethod
    def start(self, seat: int, seed: int) -> None:
        """Make the instance that plays the next match."""

    @abstractmethod
    def act(self, view: View) -> int:
        """The chosen move's place in `view.legal`."""

    def move_values(self, view: View) -> list[float]:
        """In place of `act`, for a bot that gives them: an expected score for each of `view.legal`."""
        raise BotFault(FaultKind.ERROR, "gives no move values")

    def end(self, view: View, ranks: tuple[int, ...]) -> None:
        """Show the bot the final position."""
        return

    def printed(self) -> str:
        """Since this was last asked."""
        return self.log.collect()

    def move_times(self) -> MoveTimes:
        """Since this was last asked."""
        seconds, self._move_seconds = self._move_seconds, []
        idle, self._idle_seconds = self._idle_seconds, 0.0
        return MoveTimes(len(seconds), sum(seconds), max(seconds or [0.0]), idle)

    def footprint(self) -> Footprint:
        """What closing it would free."""
        return Footprint()

    def set_paused(self, paused: bool) -> None:
        """Keep a bot that has no match from using the machine."""
        return

    def close(self) -> None:
        """Forget the loaded bot. It can be started again."""
        return


class StandIn(BotConnection):
    """Plays at random: for a bot that has forfeited, and against one on trial."""

    isolation = "sandbox"  # no bot code runs here, so it weakens no match
    wants_end = False

    def start(self, seat: int, seed: int) -> None:
        self._random = Random(seed).random

    def act(self, view: View) -> int:
        return int(self._random() * len(view.legal))


class FailedBuild(BotConnection):
    """Stands for a bot that was admitted on one machine, and did not build on this one.

    It forfeits every match, so that one entrant's unsteady build cannot end the run.
    """

    def __init__(self, fault: BotFault, isolation: Isolation) -> None:
        super().__init__()
        self._fault, self.isolation = fault, isolation

    def start(self, seat: int, seed: int) -> None:
        raise self._fault.with_traceback(None)

    def act(self, view: View) -> int:
        raise self._fault.with_traceback(None)

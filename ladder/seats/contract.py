"""What the referee asks of a seat, and what a seat is given."""

from abc import ABC, abstractmethod
from typing import Any

from msgspec import Struct

from ladder.config.model import Isolation, Limits
from ladder.games.contract import AnyGame, AnyState, View
from ladder.games.registry import make_game
from ladder.records import FaultKind

LOG_BYTES_A_MATCH = 16 * 1024
CUT_MARK = "[log cut here]"


class Setup(Struct, frozen=True):
    """All that bot processes have in common. None of it is secret."""

    always_hashed = ("game", "players", "rules", "limits", "isolation")

    game: str
    players: int
    rules: dict[str, Any]
    limits: Limits
    isolation: Isolation

    def make_game(self) -> AnyGame:
        return make_game(self.game, self.players, self.rules)


class Command(Struct, frozen=True):
    words: tuple[str, ...]
    folder: str  # the config's
    mirror: str  # that folder's place in the copy, relative to its root
    stamps: dict[str, tuple[int, int]] | None  # of the original files; None where they are out of reach


class Program(Struct, frozen=True):
    """One version of a bot, copied to where later edits cannot reach it."""

    name: str
    version: str
    root: str
    main: str = ""  # the Python file in `root` that defines the bot
    is_folder: bool = False
    params: str = "{}"  # JSON, which unlike MessagePack holds any whole number
    command: Command | None = None


class Profile(Struct, frozen=True):
    """What loading a bot tells about it."""

    games: tuple[str, ...] | None = None
    wants_end: bool = True
    params_problem: str | None = None

    def plays(self, game: str) -> bool:
        return self.games is None or game in self.games


class BotFault(Exception):
    """`summary` may be published, so it never quotes the bot; `detail` is for its author alone."""

    def __init__(self, kind: FaultKind, summary: str, detail: str = "") -> None:
        super().__init__(summary)
        self.kind, self.summary, self.detail = kind, summary, detail


class ProcessLost(BotFault):
    """A process vanished in a way that may be the machine's doing."""


class Log:
    """What a bot has printed since it was last collected, up to a cap."""

    def __init__(self) -> None:
        self._kept = bytearray()

    def add(self, data: bytes) -> None:
        self._kept += data[: LOG_BYTES_A_MATCH + 1 - len(self._kept)]

    def collect(self) -> str:
        if not self._kept:
            return ""
        kept, self._kept = self._kept, bytearray()
        text = kept[:LOG_BYTES_A_MATCH].decode(errors="replace")
        return f"{text}\n{CUT_MARK}" if len(kept) > LOG_BYTES_A_MATCH else text


class Seat(ABC):
    """One bot version in one seat number, match after match. Its methods raise BotFault."""

    isolation: Isolation

    def __init__(self) -> None:
        self.log = Log()

    def load(self) -> Profile:
        """Import the bot. `start` does this when it has to."""
        return Profile()

    @abstractmethod
    def start(self, seat: int, seed: int) -> None:
        """Make the instance that plays the next match."""

    @abstractmethod
    def act(self, view: View) -> int:
        """The chosen move's place in `view.legal`."""

    def end(self, state: AnyState, ranks: tuple[int, ...]) -> None:
        """Show the bot its own view of the final `state`."""
        return

    def printed(self) -> str:
        """Since this was last asked."""
        return self.log.collect()

    def set_paused(self, paused: bool) -> None:
        """Keep a bot that has no match from using the machine."""
        return

    def close(self) -> None:
        """Forget the loaded bot. The seat can be started again."""
        return

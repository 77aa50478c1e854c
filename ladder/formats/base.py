"""What a format provides. A scheduler starts no process and runs no SQL."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from ladder.config.model import Settings
from ladder.core.errors import UsageError
from ladder.core.limits import MAX_MATCHES

if TYPE_CHECKING:
    from ladder.rating.outcomes import Outcomes

Table = tuple[str, ...]  # sorted names
Batch = list[tuple[Table, int]]  # each table with its number of deals


class TournamentFormat(ABC):
    """Its batches depend on the settings, names and earlier results alone, so a run can be resumed."""

    needs_results: ClassVar[bool] = False
    rotates: ClassVar[bool] = True  # False where every rotation of a deal would be the same match

    total: int  # matches in all batches

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        self.settings, self.names, self.players = settings, names, settings.players

    @abstractmethod
    def next_batch(self) -> Batch:
        """Empty when the tournament is over."""

    def take_results(self, outcomes: "Outcomes") -> None:
        """All results so far. Called after each batch, if `needs_results`."""
        return

    def deals_for(self, tables: int) -> int:
        """Share the config's matches among so many tables, and fix `total`."""
        a_deal_each = tables * (self.players if self.rotates else 1)
        deals = self.settings.deals or -(-self.settings.matches // a_deal_each)
        self.total = deals * a_deal_each
        if self.total > MAX_MATCHES:
            cure = "lower `deals` or `matches`, or set `tables_per_bot`"
            raise UsageError(f"{self.total:,} matches are over the limit of {MAX_MATCHES:,}; {cure}")
        return deals


class OneBatch(TournamentFormat):
    """A format that knows all its tables from the start."""

    _is_over = False

    @abstractmethod
    def _tables(self) -> Batch: ...

    def next_batch(self) -> Batch:
        was_over, self._is_over = self._is_over, True
        return [] if was_over else self._tables()

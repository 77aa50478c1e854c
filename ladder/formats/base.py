"""What a format provides, and how it is led through its batches. It starts no process and runs no SQL."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from ladder.config.model import Settings
from ladder.core.errors import UsageError
from ladder.core.ids import original_name
from ladder.core.limits import MAX_MATCHES
from ladder.core.standings import Rounds, Stopped

if TYPE_CHECKING:
    from ladder.rating.outcomes import Floats, Outcomes

Table = tuple[str, ...]  # sorted names
Batch = list[tuple[Table, int]]  # each table with its number of deals
Points = Mapping[Table, Mapping[str, float]]  # by table and bot, as `RoundTable` counts them
Problem = tuple[str, str]  # a config's key, and what is wrong with it


def points_at(bots: Sequence[str], points: Points) -> tuple[float, ...]:
    """Those of one table, in the order of `bots`."""
    own = points.get(tuple(sorted(bots)), {})
    return tuple(own.get(bot, 0.0) for bot in bots)


class TournamentFormat(ABC):
    """Its batches depend on the settings, names and earlier results alone, so a run can be resumed."""

    options: ClassVar[tuple[str, ...]] = ()  # the keys under `format` that are its own
    needs_results: ClassVar[bool] = False
    rotates: ClassVar[bool] = True  # False where every rotation of a deal would be the same match
    is_rated: ClassVar[bool] = True  # False where the standings are of seats, and not of bots
    is_seeded: ClassVar[bool] = False  # True where `names` come best first, and not sorted
    has_rounds: ClassVar[bool] = False
    suits_one_player: ClassVar[bool] = False

    total: int  # matches in all batches; it may grow with the results, as by a play-off
    stopped: Stopped | None = None  # once a format that stops when it is sure has done so
    stage = ""  # goes into the deal seeds of the latest batch

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        self.settings = settings
        self.names = names
        self.players = settings.players

    @classmethod
    def settings_problems(cls, settings: Settings) -> Iterator[Problem]:
        return iter(())

    @classmethod
    def name_problems(cls, settings: Settings, names: Sequence[str]) -> Iterator[Problem]:
        """Where its options name a bot that is not entered."""
        return iter(())

    @classmethod
    def bots_needed(cls, settings: Settings) -> int:
        return settings.players

    @classmethod
    def seats_every_table(cls, settings: Settings, bots: int) -> bool:
        """Whether every set of so many bots meets, and equally often."""
        return False

    @classmethod
    def seat_names(cls, settings: Settings, bot: str) -> tuple[str, ...]:
        """The names under which a bot sits at tables. Any but its own is a copy of it."""
        return (bot,)

    @classmethod
    def bots_behind(cls, settings: Settings, seat_names: Iterable[str]) -> list[str]:
        """The inverse of `seat_names`, with each bot once. A bot's own name may look like a copy's."""
        bots = []
        for name in seat_names:
            original = original_name(name)
            bots.append(original if name in cls.seat_names(settings, original) else name)
        return list(dict.fromkeys(bots))

    @classmethod
    def fillers(cls, settings: Settings) -> set[str]:
        """The copies that only fill seats, and so have no row in the standings."""
        return set()

    @classmethod
    def baselines(cls, settings: Settings) -> tuple[str, ...]:
        """The bots that all others are scored against, if there are such."""
        return ()

    def sharing_deals(self) -> Sequence[str]:
        """The bots that play the same deals at different tables."""
        return ()

    def shared_deals(self, table: Table) -> tuple[str, Table] | None:
        """For such a bot's table: a name for its deals, and the order of seating, with that bot first."""
        return None

    @abstractmethod
    def next_batch(self) -> Batch:
        """Empty when the tournament is over."""

    def ceilings(self) -> Batch:
        """For a format that stops when it is sure: all that it would play if it never were."""
        return []

    def take_results(self, outcomes: "Outcomes") -> None:
        """All results so far. Called after each batch, if `needs_results`."""
        return

    def take_points(self, points: Points) -> None:
        """Those of the latest batch. Called before `take_results`, if `has_rounds`."""
        return

    def rounds(self, unfinished: Points) -> Rounds:
        """Those so far. `unfinished` has the points of a batch that has been given out and not taken back."""
        return ()

    def placings(self) -> dict[str, int] | None:
        """Every bot's rank so far; or None, where the ratings give the ranks."""
        return None

    def deals_for(self, tables: int) -> int:
        """Share the config's matches among so many tables, and fix `total`."""
        matches_per_deal = self.players if self.rotates else 1
        deals = self.settings.deals or math.ceil(self.settings.matches / (tables * matches_per_deal))
        self.total = tables * deals * matches_per_deal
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
        if self._is_over:
            return []
        self._is_over = True
        return self._tables()


class FormatProgress:
    """Leads a format through its batches, numbering their deals and giving it their results."""

    def __init__(self, format: TournamentFormat) -> None:
        self._format = format
        self._latest: list[Table] = []
        self._tallies_before: Mapping[Table, Floats] = {}

    def batches(self) -> Iterator[list[tuple[Table, range]]]:
        dealt = Counter[Table]()  # a table that meets again goes on with its deal numbers
        while batch := self._format.next_batch():
            numbered = []
            for table, deals in batch:
                numbered.append((table, range(dealt[table], dealt[table] + deals)))
                dealt[table] += deals
            self._latest = [table for table, _ in batch]
            yield numbered

    def take_results(self, outcomes: "Outcomes") -> None:
        """All so far, once the latest batch has been played."""
        if self._format.has_rounds:
            tallies = outcomes.tallies_by_table()
            self._format.take_points(self.latest_points(tallies, outcomes.payoff_range[0]))
            self._tallies_before = tallies
        self._format.take_results(outcomes)

    def latest_points(self, tallies: Mapping[Table, "Floats"], worst_payoff: float) -> Points:
        """The part of these that is from the latest batch.

        Only its own forfeits are priced, because the worst payoff may have fallen since the earlier ones.
        """
        points = {}
        for table in self._latest:
            if table in tallies:
                latest = (tallies[table] - self._tallies_before.get(table, 0)).tolist()
                # Rounded, so that payoffs which are level stay so in whatever order they were added.
                points[table] = {
                    bot: round(earned + forfeits * worst_payoff, 8)
                    for bot, (earned, forfeits) in zip(table, latest)
                }
        return points

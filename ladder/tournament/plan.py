"""Turn a format's batches into matches, and those that are missing into jobs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ladder.analysis.standings import counted_outcomes
from ladder.core.records import Match
from ladder.formats.base import TournamentFormat
from ladder.play.jobs import MatchJob
from ladder.play.match_factory import MatchFactory
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.store.schema import Manifest
from ladder.store.store import Store

MAX_DEALS_PER_JOB = 64


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def has(self, match: Match) -> bool:
        return self.of == 1 or int(match.deal_id, 16) % self.of == self.number - 1


class TableDeals(NamedTuple):
    """Some bots that meet, and the numbers of the deals that they play."""

    snapshots: tuple[BotSnapshot, ...]
    deals: range


class Plan:
    def __init__(
        self,
        format: TournamentFormat,
        factory: MatchFactory,
        snapshots: Mapping[str, BotSnapshot],
        store: Store,
        shard: Shard,
    ) -> None:
        self.format = format
        self.shard = shard
        self._factory = factory
        self._snapshots = snapshots
        self._store = store

    def batches(self, manifest: Manifest) -> Iterator[list[TableDeals]]:
        """Each is in the store's plan before it is given out, and must be played before the next is asked."""
        dealt = Counter[tuple[str, ...]]()  # a table that meets again goes on with its deal numbers
        while batch := self.format.next_batch():
            is_first = not dealt
            tables = []
            for names, deals in batch:
                snapshots = tuple(self._snapshots[name] for name in names)
                tables.append(TableDeals(snapshots, range(dealt[names], dealt[names] + deals)))
                dealt[names] += deals
            ids = (match.id for table in tables for match in self._matches(table.snapshots, table.deals))
            self._store.write_plan(ids, manifest if is_first else None)
            yield tables
            if self.format.needs_results:
                self.format.take_results(counted_outcomes(self._store, manifest))

    def missing(
        self, tables: list[TableDeals], deals_per_job: Callable[[int, int], int]
    ) -> Iterator[MatchJob]:
        """The matches that the store lacks, in passes over all the tables, so that no bot falls far behind.

        Before each pass, `deals_per_job(tables, deals left)` says how many deals to take from each table.
        A job is given for every table, even an empty one, so that the caller can stop between any two.
        """
        while tables:
            wanted = deals_per_job(len(tables), sum(len(table.deals) for table in tables))
            size = max(1, min(MAX_DEALS_PER_JOB, wanted))
            for snapshots, deals in tables:
                ours = [match for match in self._matches(snapshots, deals[:size]) if self.shard.has(match)]
                stored = self._store.present([match.id for match in ours])
                yield MatchJob(snapshots, [match for match in ours if match.id not in stored])
            tables = [TableDeals(snapshots, deals[size:]) for snapshots, deals in tables if len(deals) > size]

    def _matches(self, snapshots: tuple[BotSnapshot, ...], deals: range) -> Iterator[Match]:
        return self._factory.matches(snapshots, deals, self.format.rotates)

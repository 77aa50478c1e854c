"""Turn a scheduler's batches into matches, and those that are missing into jobs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ladder.core.records import Match
from ladder.formats.base import TournamentFormat
from ladder.play.jobs import MatchJob
from ladder.play.match_factory import MatchFactory
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.store.schema import Manifest
from ladder.store.store import Store

MAX_DEALS_A_JOB = 64


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def has(self, match: Match) -> bool:
        return self.of == 1 or int(match.deal_id, 16) % self.of == self.number - 1


class TableDeals(NamedTuple):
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
        self.format, self._factory, self._snapshots = format, factory, snapshots
        self._store, self.shard = store, shard

    def batches(self, manifest: Manifest) -> Iterator[list[TableDeals]]:
        """Each is in the store's plan before it is given out, and must be played before the next is asked."""
        dealt = Counter[tuple[str, ...]]()  # a table that meets again goes on with its deal numbers
        while batch := self.format.next_batch():
            is_first, sittings = not dealt, []
            for table, deals in batch:
                snapshots = tuple(self._snapshots[name] for name in table)
                sittings.append(TableDeals(snapshots, range(dealt[table], dealt[table] + deals)))
                dealt[table] += deals
            ids = (match.id for sitting in sittings for match in self.matches(sitting))
            self._store.plan(ids, manifest if is_first else None)
            yield sittings
            if self.format.needs_results:
                from ladder.analysis.standings import counted_outcomes

                self.format.take_results(counted_outcomes(self._store, manifest))

    def matches(self, sitting: TableDeals) -> Iterator[Match]:
        table = [(snapshot.name, snapshot.version) for snapshot in sitting.snapshots]
        return self._factory.matches(table, sitting.deals, self.format.rotates)

    def missing(
        self, sittings: list[TableDeals], wave_depth: Callable[[int, int], int]
    ) -> Iterator[MatchJob]:
        """In waves over all tables, each as many deals deep as `wave_depth(tables, deals left)` says.

        A job is given for every table in a wave, even if the store has all its matches.
        """
        while sittings:
            depth = wave_depth(len(sittings), sum(len(sitting.deals) for sitting in sittings))
            depth = max(1, min(MAX_DEALS_A_JOB, depth))
            for snapshots, deals in sittings:
                ours = list(filter(self.shard.has, self.matches(TableDeals(snapshots, deals[:depth]))))
                stored = self._store.present([match.id for match in ours])
                yield MatchJob(snapshots, [match for match in ours if match.id not in stored])
            sittings = [
                TableDeals(snapshots, deals[depth:]) for snapshots, deals in sittings if len(deals) > depth
            ]

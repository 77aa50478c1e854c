"""Turn a format's batches into matches, and those that are missing into jobs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ladder.analysis.standings import counted_outcomes
from ladder.core.records import Match
from ladder.formats.base import FormatProgress, TournamentFormat
from ladder.play.jobs import MatchJob
from ladder.play.match_factory import MatchFactory
from ladder.runtime.settings import BotSnapshot
from ladder.store.schema import Manifest
from ladder.store.store import Store

_DEALS_PER_QUERY = 100


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def has(self, match: Match) -> bool:
        return self.of == 1 or int(match.deal_id, 16) % self.of == self.number - 1


class TableDeals(NamedTuple):
    """Some bots that meet, and the numbers of the deals that they play."""

    snapshots: tuple[BotSnapshot, ...]
    deals: Sequence[int]  # rising


class Plan:
    def __init__(
        self,
        format: TournamentFormat,
        factory: MatchFactory,
        snapshots: Mapping[str, BotSnapshot],
        store: Store,
        shard: Shard,
        cohorts: Mapping[str, str],
        is_sandboxed: bool,
    ) -> None:
        """`cohorts` is by version. Bots share deals only within a cohort, or if none has one."""
        self._is_sandboxed = is_sandboxed
        self.withdrawn: list[str] = []  # the latest batch's stored matches that no sandbox held
        self._cohorts = cohorts
        self.format = format
        self.shard = shard
        self._factory = factory
        self._snapshots = snapshots
        self._store = store
        self._may_be_stored = True
        self.matches_per_deal = format.players if format.rotates else 1

    def batches(self, manifest: Manifest) -> Iterator[list[TableDeals]]:
        """Each is in the store's plan before it is given out, and must be played before the next is asked."""
        progress = FormatProgress(self.format)
        for number, batch in enumerate(progress.batches()):
            tables = [
                TableDeals(tuple(self._snapshots[name] for name in names), deals) for names, deals in batch
            ]
            ids = (match.id for table in tables for match in self._matches(table))
            self._store.write_plan(ids, None if number else manifest)
            self.withdrawn = self.unconfined()
            if self.withdrawn:
                self._store.withdraw(self.withdrawn)
            yield tables
            if self.format.needs_results:
                progress.take_results(counted_outcomes(self._store, manifest))
        if self.format.stopped:
            self._store.amend_manifest(
                replace(manifest, planned=self.format.total, stopped=self.format.stopped)
            )

    def unconfined(self) -> list[str]:
        """The counted matches that were played with less isolation than this run would give them."""
        return self._store.unconfined() if self._is_sandboxed else []

    def missing(self, tables: list[TableDeals]) -> list[TableDeals]:
        """Only the deals of which the store lacks a match."""
        self._may_be_stored = bool(self._store.count())
        if self.shard.of == 1 and not self._may_be_stored:
            return tables
        lacking = (
            TableDeals(table.snapshots, sorted({match.deal for match in self.missing_matches(table)}))
            for table in tables
        )
        return [table for table in lacking if table.deals]

    def missing_matches(self, table: TableDeals) -> Iterator[Match]:
        for first in range(0, len(table.deals), _DEALS_PER_QUERY):
            some = table._replace(deals=table.deals[first : first + _DEALS_PER_QUERY])
            ours = [match for match in self._matches(some) if self.shard.has(match)]
            stored = self._store.present([match.id for match in ours])
            yield from (match for match in ours if match.id not in stored)

    def stored_below_ceilings(self) -> int:
        """How many matches a format that stops when it is sure could reuse. A table's deals come in order."""
        count = 0
        for names, ceiling in self.format.ceilings():
            snapshots = tuple(self._snapshots[name] for name in names)
            for deal in range(ceiling):
                ids = [match.id for match in self._matches(TableDeals(snapshots, [deal]))]
                if not (stored := list(self._store.among(ids))):
                    break
                count += sum(one.isolation == "sandbox" or not self._is_sandboxed for one in stored)
        return count

    def job(self, tables: list[TableDeals]) -> MatchJob:
        snapshots = {snapshot.version: snapshot for table in tables for snapshot in table.snapshots}
        wanted = self.missing_matches if self._may_be_stored or self.shard.of > 1 else self._matches
        return MatchJob(tuple(snapshots.values()), [match for table in tables for match in wanted(table)])

    def _matches(self, table: TableDeals) -> Iterator[Match]:
        if shared := self.format.shared_deals(tuple(snapshot.name for snapshot in table.snapshots)):
            name, seating = shared
            circle = [self._snapshots[bot] for bot in seating]
            if cohort := self._cohorts.get(circle[0].version):
                name = f"{name} for cohort {cohort}"
            return self._factory.shared_matches(name, circle, table.deals)
        return self._factory.matches(table.snapshots, table.deals, self.format.rotates, self.format.stage)

"""Turn a scheduler's batches into matches, and those that are missing into jobs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ladder.execute.jobs import Table
from ladder.identity import Dealer
from ladder.records import Match
from ladder.schedule.contract import Scheduler
from ladder.seats.contract import Program
from ladder.store.schema import Manifest
from ladder.store.store import Store

MOST_DEALS_A_JOB = 64


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def has(self, match: Match) -> bool:
        return self.of == 1 or int(match.deal_id, 16) % self.of == self.number - 1


class Sitting(NamedTuple):
    programs: tuple[Program, ...]
    deals: range


class Plan:
    def __init__(
        self,
        scheduler: Scheduler,
        dealer: Dealer,
        programs: Mapping[str, Program],
        store: Store,
        shard: Shard,
    ) -> None:
        self.scheduler, self._dealer, self._programs = scheduler, dealer, programs
        self._store, self.shard = store, shard

    def batches(self, manifest: Manifest) -> Iterator[list[Sitting]]:
        """Each is in the store's plan before it is given out, and must be played before the next is asked."""
        dealt = Counter[tuple[str, ...]]()  # a table that meets again goes on with its deal numbers
        while batch := self.scheduler.next_batch():
            is_first, sittings = not dealt, []
            for table, deals in batch:
                programs = tuple(self._programs[name] for name in table)
                sittings.append(Sitting(programs, range(dealt[table], dealt[table] + deals)))
                dealt[table] += deals
            ids = (match.id for sitting in sittings for match in self.matches(sitting))
            self._store.plan(ids, manifest if is_first else None)
            yield sittings
            if self.scheduler.needs_results:
                from ladder.archive.standings import counted_outcomes

                self.scheduler.take_results(counted_outcomes(self._store, manifest))

    def matches(self, sitting: Sitting) -> Iterator[Match]:
        table = [(program.name, program.version) for program in sitting.programs]
        return self._dealer.matches(table, sitting.deals, self.scheduler.rotates)

    def missing(self, sittings: list[Sitting], wave_depth: Callable[[int, int], int]) -> Iterator[Table]:
        """In waves over all tables, each as many deals deep as `wave_depth(tables, deals left)` says.

        A job is given for every table in a wave, even if the store has all its matches.
        """
        while sittings:
            depth = wave_depth(len(sittings), sum(len(sitting.deals) for sitting in sittings))
            depth = max(1, min(MOST_DEALS_A_JOB, depth))
            for programs, deals in sittings:
                ours = list(filter(self.shard.has, self.matches(Sitting(programs, deals[:depth]))))
                stored = self._store.present([match.id for match in ours])
                yield Table(programs, [match for match in ours if match.id not in stored])
            sittings = [
                Sitting(programs, deals[depth:]) for programs, deals in sittings if len(deals) > depth
            ]

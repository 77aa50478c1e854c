"""The order of play, which keeps the bots' match counts level and their processes warm.

Play goes in passes, each of which leaves all bots about level. Within a pass, a worker takes tables in the
format's order while it has room for every bot, and after that the tables that it has the bots for.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ladder.core.logs import MoveTimes
from ladder.tournament.plan import TableDeals

if TYPE_CHECKING:  # it loads NumPy, which a field that fits does without
    from ladder.tournament.warm_tables import WarmTables

_MAX_DEALS_PER_JOB = 128
_SLOW_MOVE = 0.01  # seconds
_JOBS_PER_WORKER = 8  # of what is left, so that jobs shrink and the workers finish together


def newcomers_first(
    missing: list[TableDeals], planned: list[TableDeals], times: Mapping[str, MoveTimes]
) -> list[TableDeals]:
    """First the tables of the bots that have played the least of their deals, and of those the quick ones."""
    to_play, in_all = _deals_by_bot(missing), _deals_by_bot(planned)
    slow = {version for version, one in times.items() if one.mean > _SLOW_MOVE}

    def place(table: TableDeals) -> tuple[float, int]:
        share_to_play = max(to_play[bot.name] / in_all[bot.name] for bot in table.snapshots)
        return -share_to_play, sum(bot.version in slow for bot in table.snapshots)

    return sorted(missing, key=place)


def _deals_by_bot(tables: list[TableDeals]) -> Counter[str]:
    deals = Counter[str]()
    for table in tables:
        for bot in table.snapshots:
            deals[bot.name] += len(table.deals)
    return deals


class PlayOrder:
    def __init__(self, tables: list[TableDeals]) -> None:
        self._later = tables
        self.deals_left = sum(len(table.deals) for table in tables)
        bots = {snapshot.version for table in tables for snapshot in table.snapshots}
        self._tables_to_seat_all = -(-len(bots) // len(tables[0].snapshots)) if tables else 0
        self._pass = _Pass([])

    def take(self, kept: Sequence[str], workers: int, affordable: int) -> list[TableDeals]:
        """One job for a worker that keeps these versions warm; nothing when all is taken.

        A new pass holds no more than the `affordable` number of deals, or than it takes to seat every bot.
        """
        share = min(self.deals_left, affordable) // (_JOBS_PER_WORKER * workers)
        deals = max(1, min(_MAX_DEALS_PER_JOB, share))
        if self._pass.is_over() and self._later:
            self._pass = _Pass(self._next_pass(deals, affordable))
        tables = self._pass.take(kept, deals)
        self.deals_left -= sum(len(table.deals) for table in tables)
        return tables

    def _next_pass(self, deals_per_job: int, affordable: int) -> list[TableDeals]:
        """The lowest deal numbers that are left."""
        deals_per_table = max(1, min(deals_per_job, affordable // len(self._later)))
        end = min(table.deals[0] for table in self._later) + deals_per_table
        most_tables = max(affordable, self._tables_to_seat_all)
        now: list[TableDeals] = []
        later: list[TableDeals] = []
        for snapshots, deals in self._later:
            due = bisect_left(deals, end) if len(now) < most_tables else 0
            if due:
                now.append(TableDeals(snapshots, deals[:due]))
            if due < len(deals):
                later.append(TableDeals(snapshots, deals[due:]))
        self._later = later
        return now


class _Pass:
    def __init__(self, tables: list[TableDeals]) -> None:
        self._tables = tables
        self._is_taken = bytearray(len(tables))
        self._first = 0  # that is not taken, or -1
        self._warm_tables: WarmTables | None = None

    def is_over(self) -> bool:
        self._first = self._is_taken.find(False, self._first)
        return self._first < 0

    def take(self, kept: Sequence[str], most_deals: int) -> list[TableDeals]:
        if self.is_over():
            return []
        taken: list[TableDeals] = []
        for place in self._best_for(kept):
            if not self._is_taken[place]:
                most_deals -= len(self._tables[place].deals)
                if taken and most_deals < 0:
                    break
                self._is_taken[place] = True
                taken.append(self._tables[place])
        return taken

    def _best_for(self, kept: Sequence[str]) -> Iterable[int]:
        if not kept:
            return range(self._first, len(self._tables))
        from ladder.tournament.warm_tables import WarmTables  # noqa: PLC0415

        self._warm_tables = self._warm_tables or WarmTables(self._tables, self._is_taken)
        return self._warm_tables.best_for(kept)

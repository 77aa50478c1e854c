"""Round by round, bots with like results meet."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise, product
from math import ceil, log2

from ladder.config.model import Settings
from ladder.core.standings import Rounds, RoundTable
from ladder.formats.base import Batch, Points, TournamentFormat, points_at
from ladder.formats.linking import linked
from ladder.formats.sampling import ring_order
from ladder.rating.outcomes import Outcomes


class Swiss(TournamentFormat):
    options = ("rounds",)
    needs_results = True
    has_rounds = True

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        self._rounds_left = settings.format.rounds or ceil(log2(len(names))) + 2
        self._deals = self.deals_for(self._rounds_left * (len(names) // self.players))
        self._order = ring_order(names, 0)  # best first
        self._byes = Counter[str]()
        self._meetings = Counter[tuple[str, str]]()
        self._finished: list[tuple[RoundTable, ...]] = []
        self._playing: list[list[str]] = []

    def take_points(self, points: Points) -> None:
        self._finished, self._playing = list(self.rounds(points)), []

    def rounds(self, unfinished: Points) -> Rounds:
        latest = tuple(RoundTable(tuple(bots), points_at(bots, unfinished)) for bots in self._playing)
        return (*self._finished, latest) if latest else tuple(self._finished)

    def take_results(self, outcomes: Outcomes) -> None:
        # A mean, not a sum, so that a bye neither helps nor hurts.
        scores = dict(zip(outcomes.names, outcomes.mean_scores()))
        self._order.sort(key=lambda name: -scores[name])

    def next_batch(self) -> Batch:
        if not self._rounds_left:
            return []
        self._rounds_left -= 1
        worst_first = self._order[::-1]
        resting = sorted(worst_first, key=self._byes.__getitem__)[: len(self.names) % self.players]
        self._byes.update(resting)
        tables = self._fill_tables([name for name in self._order if name not in resting])
        self._swap_out_repeats(tables)
        if self._meetings and not self._rounds_left:
            self._link_groups(tables)
        for table in tables:
            self._meetings.update(combinations(sorted(table), 2))
        self._playing = tables
        return [(tuple(sorted(table)), self._deals) for table in tables]

    def _repeats(self, table: Sequence[str]) -> int:
        return sum(self._meetings[pair] ** 2 for pair in combinations(sorted(table), 2))

    def _fill_tables(self, waiting: list[str]) -> list[list[str]]:
        """The best bot left takes the next best that it has met least."""
        tables = []
        while waiting:
            table = [waiting.pop(0)]
            while len(table) < self.players:
                table.append(min(waiting[:50], key=lambda name: self._repeats([*table, name])))
                waiting.remove(table[-1])
            tables.append(table)
        return tables

    def _swap_out_repeats(self, tables: list[list[str]]) -> None:
        """The last tables get the leftovers, so swap bots with nearby tables where that saves repeats."""
        for at in reversed(range(len(tables))):
            table = tables[at]
            for other in reversed(tables[max(0, at - 20) : at]):
                for mine, theirs in product(range(self.players), repeat=2):
                    if not self._repeats(table):
                        break
                    before = self._repeats(table) + self._repeats(other)
                    table[mine], other[theirs] = other[theirs], table[mine]
                    if self._repeats(table) + self._repeats(other) >= before:
                        table[mine], other[theirs] = other[theirs], table[mine]

    def _link_groups(self, tables: list[list[str]]) -> None:
        """In the last round, swap bots between neighbouring tables where that joins groups that never met."""
        before = [list(group) for group in linked(self.names, self._meetings).subsets()]
        groups = linked(self.names, [*before, *tables])
        for upper, lower in pairwise(tables):
            if groups.connected(upper[0], lower[0]):
                continue
            upper[-1], lower[0] = lower[0], upper[-1]
            if (swapped := linked(self.names, [*before, *tables])).n_subsets < groups.n_subsets:
                groups = swapped
            else:
                upper[-1], lower[0] = lower[0], upper[-1]

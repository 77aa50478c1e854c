"""Keep track of which bots are linked by the tables so far. Ranks across unlinked groups mean nothing."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from scipy.cluster.hierarchy import DisjointSet


def linked(names: Iterable[str], tables: Iterable[Sequence[str]]) -> DisjointSet:
    """Return the groups that these tables make of the bots."""
    groups = DisjointSet(names)
    for table in tables:
        _seat(groups, table)
    return groups


def _seat(groups: DisjointSet, table: Sequence[str]) -> None:
    for name in table[1:]:
        groups.merge(table[0], name)


class LastResort:
    """Replace a format's tables only when those that are left are all needed to link the field.

    With too few tables for that, it sees that every bot plays; with too few for that, it changes nothing.
    """

    def __init__(self, names: Sequence[str], players: int, tables: int) -> None:
        self._groups, self._players, self._tables_left = DisjointSet(names), players, tables
        self._unseated = dict.fromkeys(names)
        self._can_link = tables * (players - 1) >= len(names) - 1
        self._can_seat_all = tables * players >= len(names)

    def mended(self, table: tuple[str, ...]) -> tuple[str, ...]:
        groups, players = self._groups, self._players
        self._tables_left -= 1
        needed: Iterable[str] = ()
        if self._can_link:
            groups_after = groups.n_subsets - len({groups[name] for name in table}) + 1
            if groups_after - 1 > self._tables_left * (players - 1):
                needed = chain(table[:1], (min(group) for group in groups.subsets() if table[0] not in group))
        elif self._can_seat_all:
            unseated_after = len(self._unseated) - sum(name in self._unseated for name in table)
            if unseated_after > self._tables_left * players:
                needed = self._unseated
        mended = tuple(sorted(islice(dict.fromkeys([*islice(needed, players), *table]), players)))
        _seat(groups, mended)
        for name in mended:
            self._unseated.pop(name, None)
        return mended

"""Keep track of which bots are linked by the tables so far. Ranks across unlinked groups mean nothing."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Self


class Groups:
    """Each bot begins in a group of its own."""

    def __init__(self, names: Iterable[str]) -> None:
        self._leaders = {name: name for name in names}
        self._heads = dict.fromkeys(self._leaders)  # one bot of each group
        self.unseated = dict.fromkeys(self._leaders)

    def __len__(self) -> int:
        return len(self._heads)

    def head(self, name: str) -> str:
        leaders = self._leaders
        while leaders[name] != name:
            leaders[name] = leaders[leaders[name]]  # which shortens the way for next time
            name = leaders[name]
        return name

    def seat(self, table: Sequence[str]) -> None:
        first = self.head(table[0])
        for name in table:
            self.unseated.pop(name, None)
            if (head := self.head(name)) != first:
                self._leaders[head] = first
                del self._heads[head]

    def after(self, tables: Iterable[Sequence[str]]) -> Self:
        """A copy in which these have been seated too."""
        twin = type(self)(())
        twin._leaders, twin._heads, twin.unseated = (
            dict(self._leaders),
            dict(self._heads),
            dict(self.unseated),
        )
        for table in tables:
            twin.seat(table)
        return twin

    def strangers_to(self, name: str) -> Iterable[str]:
        """One bot of each other group."""
        own = self.head(name)
        return (head for head in self._heads if head != own)


class LastResort:
    """Replace a format's tables only when those that are left are all needed to link the field.

    With too few tables for that, it sees that every bot plays; with too few for that, it changes nothing.
    """

    def __init__(self, names: Sequence[str], players: int, tables: int) -> None:
        self._groups, self._players, self._tables_left = Groups(names), players, tables
        self._can_link = tables * (players - 1) >= len(names) - 1
        self._can_seat_all = tables * players >= len(names)

    def mended(self, table: tuple[str, ...]) -> tuple[str, ...]:
        groups, players = self._groups, self._players
        self._tables_left -= 1
        needed: Iterable[str] = ()
        if self._can_link:
            groups_after = len(groups) - len({groups.head(name) for name in table}) + 1
            if groups_after - 1 > self._tables_left * (players - 1):
                needed = chain(table[:1], groups.strangers_to(table[0]))
        elif self._can_seat_all:
            unseated_after = len(groups.unseated) - sum(name in groups.unseated for name in table)
            if unseated_after > self._tables_left * players:
                needed = groups.unseated
        mended = tuple(sorted(islice(dict.fromkeys([*islice(needed, players), *table]), players)))
        groups.seat(mended)
        return mended

"""For a worker with no room for more bots, find the tables that need the fewest to be loaded."""

from collections.abc import Sequence

import numpy as np

from ladder.tournament.plan import TableDeals

_LOOKED_AT = 100_000  # tables, so that choosing stays quick beside play


class WarmTables:
    def __init__(self, tables: Sequence[TableDeals], is_taken: bytearray) -> None:
        """`is_taken` has a byte for each table, which the caller keeps up to date."""
        self._numbers: dict[str, int] = {}
        number = self._numbers.setdefault
        bots = (number(bot.version, len(self._numbers)) for table in tables for bot in table.snapshots)
        self._seats = np.fromiter(bots, np.int32).reshape(len(tables), -1).T.copy()  # a column a table
        self._is_taken = np.frombuffer(is_taken, np.bool_)

    def best_for(self, kept: Sequence[str]) -> list[int]:
        """The places of some tables whose bots fit in together. `kept` is least recently used first."""
        places = np.flatnonzero(~self._is_taken)[:_LOOKED_AT]
        seats = self._seats[:, places]
        warm = [self._numbers[version] for version in kept if version in self._numbers]
        is_cold = np.ones(len(self._numbers), np.bool_)
        is_cold[warm] = False
        cold_seats = is_cold[seats].sum(axis=0)
        if fewest := cold_seats.min():
            # Of the nearest tables, load the one whose cold bots would open the most others.
            nearest = seats[:, cold_seats == fewest]
            votes = np.bincount(nearest.ravel(), minlength=len(is_cold)) * is_cold
            chosen = nearest[:, votes[nearest].sum(axis=0).argmax()]
            is_cold[chosen] = False
            needed = set(seats[:, ~is_cold[seats].any(axis=0)].ravel().tolist())
            too_many = max(0, len(needed) - len(kept))
            is_cold[[bot for bot in warm if bot in needed and bot not in chosen][:too_many]] = True
        best: list[int] = places[~is_cold[seats].any(axis=0)].tolist()
        return best

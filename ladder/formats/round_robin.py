"""Every set of bots meets; or, where those are too many, a level sample of them."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice
from math import ceil, comb

from ladder.config.model import Settings
from ladder.formats.base import Batch, OneBatch
from ladder.formats.tables import level_order, ring_tables


class RoundRobin(OneBatch):
    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        every = comb(len(names), self.players)
        sampled = every
        if per_bot := settings.format.tables_per_bot:
            sampled = len(names) * ceil(per_bot / self.players)
        elif not settings.deals:
            sampled = len(names) * ceil(settings.matches / self.players / len(names))
        self._sample = sampled if sampled < every else None
        self._deals = self.deals_for(self._sample or every)

    def _tables(self) -> Batch:
        source = ring_tables if self._sample else combinations
        tables = Counter(islice(source(self.names, self.players), self._sample))
        return [(table, self._deals * tables[table]) for table in level_order(tables)]

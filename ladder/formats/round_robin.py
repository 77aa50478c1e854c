"""Every set of bots meets; or, where those are too many, a level sample of them."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, comb

from ladder.config.model import Settings
from ladder.formats.base import Batch, OneBatch
from ladder.formats.sampling import all_or_sample


class RoundRobin(OneBatch):
    options = ("tables_per_bot",)

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        all_tables = comb(len(names), self.players)
        if settings.format.tables_per_bot:
            wanted = len(names) * ceil(settings.format.tables_per_bot / self.players)
        elif settings.deals:
            wanted = all_tables
        else:
            wanted = len(names) * ceil(settings.matches / self.players / len(names))
        self._sample_size = wanted if wanted < all_tables else None
        self._deals = self.deals_for(self._sample_size or all_tables)

    def _tables(self) -> Batch:
        times_drawn = Counter(all_or_sample(self.names, self.players, self._sample_size))
        return [(table, self._deals * times_drawn[table]) for table in times_drawn]

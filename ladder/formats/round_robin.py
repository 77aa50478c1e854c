"""Every set of bots meets; or, where those are too many, a level sample of them."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, comb

from ladder.config.model import Settings
from ladder.formats.base import Batch, OneBatch
from ladder.formats.sampling import all_or_sample


class RoundRobin(OneBatch):
    options = ("tables_per_bot",)
    suits_one_player = True

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        self._sample_size = _sample_size(settings, len(names))
        self._deals = self.deals_for(self._sample_size or comb(len(names), self.players))

    @classmethod
    def seats_every_table(cls, settings: Settings, bots: int) -> bool:
        return _sample_size(settings, bots) is None and not settings.stop.is_early

    def _tables(self) -> Batch:
        times_drawn = Counter(all_or_sample(self.names, self.players, self._sample_size))
        return [(table, self._deals * times_drawn[table]) for table in times_drawn]


def _sample_size(settings: Settings, bots: int) -> int | None:
    """None where every table is played."""
    if settings.format.tables_per_bot:
        wanted = bots * ceil(settings.format.tables_per_bot / settings.players)
    elif settings.deals:
        return None
    else:
        wanted = bots * ceil(settings.matches / settings.players / bots)
    return wanted if wanted < comb(bots, settings.players) else None

"""Each challenger meets the same tables of the other bots, and never another challenger."""

from collections.abc import Sequence
from itertools import combinations, islice
from math import ceil, comb

from ladder.config.model import Settings
from ladder.core.errors import UsageError
from ladder.formats.base import Batch, OneBatch
from ladder.formats.tables import level_order, ring_tables


class Gauntlet(OneBatch):
    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        challengers = [name for name in names if name in settings.format.challengers]
        field = [name for name in names if name not in challengers]
        rivals = self.players - 1
        if not challengers or len(field) < rivals:
            have = f"{len(challengers)} and {len(field)} can play"
            raise UsageError(f"a gauntlet needs a challenger and {rivals} other bots, but {have}; add bots")
        every = comb(len(field), rivals)
        sampled = len(field) * ceil(settings.matches / (self.players * len(challengers) * len(field)))
        self._sample = sampled if sampled < every and not settings.deals else None
        self._deals = self.deals_for((self._sample or every) * len(challengers))
        self._challengers, self._field = challengers, field

    def _tables(self) -> Batch:
        source = ring_tables if self._sample else combinations
        return [
            (tuple(sorted((challenger, *rivals))), self._deals)
            for rivals in level_order(islice(source(self._field, self.players - 1), self._sample))
            for challenger in self._challengers
        ]

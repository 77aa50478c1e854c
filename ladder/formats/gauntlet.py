"""Each challenger meets the same tables of the other bots, and never another challenger."""

from collections.abc import Iterator, Sequence
from math import ceil, comb

from ladder.config.model import Settings
from ladder.core.errors import TooFewBots, suggest
from ladder.formats.base import Batch, OneBatch, Problem
from ladder.formats.sampling import all_or_sample


class Gauntlet(OneBatch):
    options = ("challengers",)

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        self._challengers = [name for name in names if name in settings.format.challengers]
        self._field = [name for name in names if name not in self._challengers]
        challengers, others, rivals = len(self._challengers), len(self._field), self.players - 1
        if not challengers or others < rivals:
            have = f"{challengers} and {others} can play"
            raise TooFewBots(f"a gauntlet needs a challenger and {rivals} other bots, but {have}; add bots")
        all_tables = comb(others, rivals)
        affordable = others * ceil(settings.matches / (self.players * challengers * others))
        self._sample_size = affordable if affordable < all_tables and not settings.deals else None
        self._deals = self.deals_for((self._sample_size or all_tables) * challengers)

    @classmethod
    def settings_problems(cls, settings: Settings) -> Iterator[Problem]:
        if not settings.format.challengers:
            yield "format.challengers", "is missing; name at least one bot"

    @classmethod
    def name_problems(cls, settings: Settings, names: Sequence[str]) -> Iterator[Problem]:
        for challenger in settings.format.challengers:
            if challenger not in names:
                yield "format.challengers", f"no bot is named {challenger!r}; {suggest(challenger, names)}"

    def _tables(self) -> Batch:
        return [
            (tuple(sorted((challenger, *rivals))), self._deals)
            for rivals in all_or_sample(self._field, self.players - 1, self._sample_size)
            for challenger in self._challengers
        ]

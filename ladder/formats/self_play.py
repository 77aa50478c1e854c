"""Each bot against copies of itself, to see what the seats are worth."""

from collections.abc import Sequence

from ladder.config.model import Settings
from ladder.core.ids import copy_names
from ladder.formats.base import Batch, OneBatch


class SelfPlay(OneBatch):
    rotates = False
    is_rated = False
    suits_one_player = True

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        self._deals = self.deals_for(len(names))

    @classmethod
    def bots_needed(cls, settings: Settings) -> int:
        return 1

    @classmethod
    def seat_names(cls, settings: Settings, bot: str) -> tuple[str, ...]:
        return copy_names(bot, settings.players)

    def _tables(self) -> Batch:
        return [(self.seat_names(self.settings, name), self._deals) for name in self.names]

"""Each bot against copies of itself, to see what the seats are worth."""

from collections.abc import Sequence

from ladder.config.model import Settings
from ladder.core.ids import copy_names
from ladder.formats.base import Batch, OneBatch


class SelfPlay(OneBatch):
    rotates = False

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        self._deals = self.deals_for(len(names))

    def _tables(self) -> Batch:
        return [(copy_names(name, self.players), self._deals) for name in self.names]

"""A player that needs no bot."""

from random import Random

from ladder.games.contract import View
from ladder.runtime.connection import BotConnection


class StandIn(BotConnection):
    """Plays at random: for a bot that has forfeited, and against one on trial."""

    isolation = "sandbox"  # no bot code runs here, so it weakens no match

    def start(self, seat: int, seed: int) -> None:
        self._random = Random(seed).random

    def act(self, view: View) -> int:
        return int(self._random() * len(view.legal))

"""A card set as tables of small whole numbers. Other sets are scaled to the standard one's points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladder.games.sticky_fingers import Game

Array = NDArray[Any]

POINT = 4  # points are counted in quarters, since an unknown value is a mean
MOST = 20  # tools of one kind, or points of one card; beyond it nothing would fit 16 bits
_STANDARD_MEAN = 27, 10  # the value of standard loot, as a fraction

PAWN, TAKE, STEAL, TRADE, BURN, SELL, SKIP = range(7)
_VERBS = ("pawn", "take", "steal", "trade", "burn", "sell", "skip")


class Cards:
    """Loot and fences have a blank card at the end, so that -1 is an empty place."""

    def __init__(self, game: Game) -> None:
        cards = game.rules.cards
        self.rules, self.players, self.tools = game.rules, game.players, sorted(cards.tools)
        self._total = max(1, len(cards.loot), sum(sum(group.values) for group in cards.loot_values))
        self.cost = _small([[loot.cost.count(tool) for loot in cards.loot] + [MOST] for tool in self.tools])
        self.is_chest = np.array([loot.kind == "chest" for loot in cards.loot] + [False])
        self.buys = np.zeros((len(cards.loot) + 1, len(cards.fences) + 1), bool)
        for loot in cards.loot:
            self.buys[loot.id, :-1] = [loot.kind != "chest" and loot.kind in f.buys for f in cards.fences]
        self.bonus = self.worth(np.array([fence.bonus for fence in cards.fences] + [0]))
        self.burns = _small([burn for burn, _ in cards.trades])
        self.draws = _small([draw for _, draw in cards.trades])
        self.actions = np.array([self._decode(move) for move in game.actions]).T

    def quarters(self, points: Array) -> Array:
        above, below = _STANDARD_MEAN
        scale = POINT * above * max(1, len(self.rules.cards.loot))
        return (2 * points.astype(np.int64) * scale + below * self._total) // (2 * below * self._total)

    def worth(self, points: Array) -> Array:
        return np.minimum(self.quarters(points), MOST * POINT).astype(np.int16)

    def _decode(self, move: Any) -> tuple[int, int, int]:
        """Its verb; its area, tool, trade or loot; and its fence."""
        what = move.loot or 0
        if move.area:
            what = move.area - 1
        elif move.tool:
            what = self.tools.index(move.tool)
        elif move.verb == "trade":
            what = self.rules.cards.trades.index((move.burn, move.draw))
        return _VERBS.index(move.verb), what, move.fence or 0


def _small(counts: list[Any]) -> Array:
    return np.minimum(np.array(counts, np.int64), MOST).astype(np.int16)

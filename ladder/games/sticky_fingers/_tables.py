"""Moves and prices of one card set, worked out once so that play only looks them up."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ladder.games.sticky_fingers._rules import Rules
from ladder.games.sticky_fingers._types import Move

SKIP = Move("skip", verb="skip")
PAWNS = tuple(Move(f"pawn {area}", verb="pawn", area=area) for area in range(1, 6))


class Price(NamedTuple):
    tools: tuple[str, ...]
    counts: tuple[tuple[str, int], ...]


def _price(cost: tuple[str, ...], free_tool: str | None, every_copy: bool) -> Price:
    counts = Counter(cost)
    if free_tool and free_tool in counts:
        counts[free_tool] = 0 if every_copy else counts[free_tool] - 1
    return Price(tuple(sorted(counts.elements())), tuple((+counts).items()))


class Tables:
    def __init__(self, rules: Rules) -> None:
        self._rules, cards = rules, rules.cards
        self.tools = tuple(sorted(Counter(cards.tools).elements()))
        self.is_chest = [loot.kind == "chest" for loot in cards.loot]
        # By the tool that is free (None for none), then by loot id.
        self.prices = {
            tool: [_price(loot.cost, tool, rules.speciality == "always") for loot in cards.loot]
            for tool in (None, *cards.tools)
        }
        self._takes = [Move(f"take {tool}", verb="take", tool=tool) for tool in sorted(cards.tools)]
        self._burns = [Move(f"burn {tool}", verb="burn", tool=tool) for tool in sorted(cards.tools)]
        self._trades = {
            (burn, draw): Move(f"trade {burn}:{draw}", verb="trade", burn=burn, draw=draw)
            for burn, draw in cards.trades
        }
        self.steals = [Move(f"steal {loot.id}", verb="steal", loot=loot.id) for loot in cards.loot]
        # By loot id, then by the id of each fence that buys it.
        self.sales = [
            {
                fence.id: Move(f"sell {loot.id} {fence.id}", verb="sell", loot=loot.id, fence=fence.id)
                for fence in cards.fences
                if loot.kind in fence.buys
            }
            for loot in cards.loot
        ]
        moves = [SKIP, *PAWNS, *self._takes, *self._burns, *self._trades.values(), *self.steals]
        moves += [sale for sales in self.sales for sale in sales.values()]
        self.moves = {str(move): move for move in moves}
        remember = lru_cache(maxsize=8192)
        self.takes, self.burns = remember(self._takes_of), remember(self._burns_of)
        self.trades = remember(self._trades_for)

    def __reduce__(self) -> tuple[type["Tables"], tuple[Rules]]:
        return Tables, (self._rules,)

    def _takes_of(self, shown: tuple[str, ...]) -> tuple[Move, ...]:
        return tuple([move for move in self._takes if move.tool in shown]) or (SKIP,)

    def _burns_of(self, hand: tuple[str, ...]) -> tuple[Move, ...]:
        return tuple([move for move in self._burns if move.tool in hand])

    def _trades_for(self, hand_size: int, used: tuple[tuple[int, int], ...]) -> tuple[Move, ...]:
        offers = [move for ratio, move in self._trades.items() if ratio[0] <= hand_size and ratio not in used]
        return (SKIP, *sorted(offers))

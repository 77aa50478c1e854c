"""Plans a round as a whole: the tools that make a theft, and the theft that a fence will buy.

All worth is in points. It tries every way to place its remaining pawns, walks through the five areas
for each, and starts on the best plan where rivals could spoil it most.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import fsum  # unlike sum, it rounds alike on every Python version

from ladder import Bot
from ladder.games.sticky_fingers import Game, Move, View

TOOL = 0.9  # a tool in a small hand
UNSOLD = 0.6  # the share of its value that loot is worth before it is sold
SPARED = 0.7  # the chance that a rival's pawn ahead of ours leaves what we want


class StickyPlanner(Bot[Game]):
    games = ("sticky-fingers",)

    def __init__(self) -> None:
        self.cards = self.game.rules.cards
        groups = self.cards.loot_values
        self.average: dict[int, float] = {
            loot: sum(group.values) / len(group.ids) for group in groups for loot in group.ids
        }

    def act(self, view: View) -> Move | str:
        self.view, self.hand = view, Counter(view.hand)
        self.prices = {loot: Counter(self.game.price(view, loot)) for at in view.areas for loot in at.loot}
        # Near the end, only what scores at once is worth much.
        self.future: float = min(1, max(0.15, (self.game.rules.target - max(view.scores)) / 7))
        self.tool = TOOL * self.future * min(1, 5 / max(1, len(view.hand)))
        if view.phase == "pawn":
            return self.place_pawn()
        return max(view.legal, key=self.worth)

    def value(self, loot: int) -> float:
        known = self.view.values[loot]
        return self.average[loot] if known is None else known

    def kept(self, loot: int) -> float:
        """What unsold loot is worth. It waits for a fence, so the more we keep, the less."""
        return (self.value(loot) + 1) * UNSOLD * self.future * 0.9 ** len(self.view.goods[self.seat])

    def theft(self, loot: int, will_sell: bool) -> float:
        """The gain of a theft, less its tools; with a pawn at the fences, of its sale as well."""
        gain = self.value(loot) if self.cards.loot[loot].kind == "chest" else self.kept(loot)
        if will_sell:
            gain += max([0, *(gain for gain, _, _ in self.sales([loot], self.view.areas[4].fences))])
        return gain - self.tool * 0.6 * self.prices[loot].total()

    def sales(self, goods: Sequence[int], fences: Sequence[int]) -> list[tuple[float, int, int]]:
        return [
            (self.value(loot) + self.cards.fences[fence].bonus - self.kept(loot), loot, fence)
            for loot in goods
            for fence in fences
            if self.cards.loot[loot].kind in self.cards.fences[fence].buys
        ]

    def place_pawn(self) -> str:
        view = self.view
        left = 3 - sum(area.pawns.count(self.seat) for area in view.areas)
        plans = combinations_with_replacement([move.area for move in view.legal if move.area], left)
        plan = max(plans, key=self.plan_worth)
        first = min(plan, key=lambda area: self.plan_worth(plan, late=area))
        return f"pawn {first}"

    def plan_worth(self, plan: tuple[int, ...], late: int | None = None) -> float:
        """With `late`, as if a rival got to that area first."""
        view, per_pawn = self.view, self.game.rules.tools_per_pawn
        hand, goods, total = self.hand, list(view.goods[self.seat]), 0.0
        picks, on_offer, will_sell = 0, Counter[str](), 5 in plan or self.seat in view.areas[4].pawns
        for area in view.areas:
            queue: list[int | None] = list(area.pawns)
            if area.number == late:
                queue.append(None)
            queue += [self.seat] * plan.count(area.number)
            loot_left, fences_left = list(area.loot), list(area.fences)
            for place, seat in enumerate(queue[:5]):
                if seat != self.seat:
                    continue
                chance = SPARED ** (place - queue[:place].count(seat))
                if area.kind == "tools":
                    takes = max(0, min(per_pawn, len(area.tools) - place * per_pawn))
                    picks, on_offer = picks + takes, Counter(area.tools)
                    total += takes * self.tool
                elif area.kind == "trades":
                    gains = sorted((d - b for b, d in self.cards.trades if b <= hand.total()), reverse=True)
                    total += self.tool * (sum(gains[place : place + 1]) + 0.1)
                elif area.kind == "loot":
                    lacking = {loot: self.prices[loot] - hand for loot in loot_left}
                    within = [
                        loot for loot, need in lacking.items() if need.total() <= picks and need <= on_offer
                    ]
                    if within:
                        loot = max(within, key=lambda loot: self.theft(loot, will_sell))
                        total += chance * 0.9 ** lacking[loot].total() * self.theft(loot, False)
                        hand, picks = hand - self.prices[loot], picks - lacking[loot].total()
                        loot_left.remove(loot)
                        goods.append(loot)
                elif offers := self.sales(goods, fences_left):
                    gain, loot, fence = max(offers)
                    total += chance * gain
                    goods.remove(loot)
                    fences_left.remove(fence)
        return total

    def worth(self, move: Move) -> float:
        view = self.view
        match move:
            case Move(verb="take", tool=str(tool)):
                return self.promise(self.hand + Counter([tool]))
            case Move(verb="burn", tool=str(tool)):
                return self.promise(self.hand - Counter([tool]))
            case Move(verb="trade", burn=int(burn), draw=int(draw)):
                return draw - burn + 0.1 - 0.01 * burn
            case Move(verb="steal", loot=int(loot)):
                return 1 + self.theft(loot, self.seat in view.areas[4].pawns)
            case Move(verb="sell", loot=int(loot), fence=int(fence)):
                return self.sales([loot], [fence])[0][0]
        return 0

    def promise(self, hand: Counter[str]) -> float:
        """How near a hand is to the loot on show. For the loot to come, variety is best."""
        will_sell = self.seat in self.view.areas[4].pawns
        nearness = sorted(
            (1 + self.theft(loot, will_sell)) * 0.4 ** (price - hand).total()
            for loot, price in self.prices.items()
        )
        own = self.view.specialities[self.seat]
        variety = fsum(count**0.5 for tool, count in hand.items() if tool != own)
        return max(nearness, default=0) + fsum(nearness) / 2 + 0.2 * variety

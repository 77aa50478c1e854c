"""Sells if it can, steals if it can, and otherwise gathers tools. It never looks further."""

from collections import Counter

from ladder import Bot
from ladder.games.sticky_fingers import Area, Game, Move, View


class StickyGreedy(Bot[Game]):
    games = ("sticky-fingers",)

    def act(self, view: View) -> Move:
        return max(view.legal, key=lambda move: self.worth(view, move) + self.rng.random() / 2)

    def worth(self, view: View, move: Move) -> int:
        cards = self.game.rules.cards
        match move:
            case Move(verb="pawn", area=int(area)):
                return self.area_worth(view, view.areas[area - 1])
            case Move(verb="take", tool=str(tool)):
                return self.need(view, tool)
            case Move(verb="burn", tool=str(tool)):
                return -self.need(view, tool)
            case Move(verb="trade", burn=int(burn), draw=int(draw)):
                return 1 + draw - burn
            case Move(verb="steal", loot=int(loot)):
                return len(cards.loot[loot].cost)
            case Move(verb="sell", loot=int(loot), fence=int(fence)):
                return 1 + (view.values[loot] or 0) + cards.fences[fence].bonus
        return 0

    def area_worth(self, view: View, area: Area) -> int:
        cards, mine = self.game.rules.cards, area.pawns.count(self.seat)
        if area.kind == "fences":
            wanted = {kind for fence in area.fences for kind in cards.fences[fence].buys}
            for_sale = sum(cards.loot[loot].kind in wanted for loot in view.goods[self.seat])
            return 4 if for_sale > mine else 0
        if area.kind == "loot":
            affordable = sum(not self.lacking(view, loot) for loot in area.loot)
            return 3 if affordable > mine else 0
        if area.kind == "tools":
            claimed = len(area.pawns) * self.game.rules.tools_per_pawn
            return 2 if claimed < len(area.tools) else 0
        return 1

    def lacking(self, view: View, loot: int) -> Counter[str]:
        return Counter(self.game.price(view, loot)) - Counter(view.hand)

    def need(self, view: View, tool: str) -> int:
        """How many of the loot cards on show still need this tool."""
        return sum(tool in self.lacking(view, loot) for area in view.areas for loot in area.loot)

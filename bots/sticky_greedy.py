"""Sells if it can, steals if it can, and otherwise gathers tools. It never looks further."""

from collections import Counter

from ladder import Bot


class StickyGreedy(Bot):
    games = ("sticky-fingers",)

    def act(self, view):
        return max(view.legal, key=lambda move: self.worth(view, move) + self.rng.random() / 2)

    def worth(self, view, move):
        cards = self.game.rules.cards
        match move.verb:
            case "pawn":
                return self.area_worth(view, view.areas[move.area - 1])
            case "take":
                return self.need(view, move.tool)
            case "burn":
                return -self.need(view, move.tool)
            case "trade":
                return 1 + move.draw - move.burn
            case "steal":
                return len(cards.loot[move.loot].cost)
            case "sell":
                return 1 + view.values[move.loot] + cards.fences[move.fence].bonus
        return 0

    def area_worth(self, view, area):
        cards, mine = self.game.rules.cards, area.pawns.count(self.seat)
        if area.kind == "fences":
            wanted = {kind for fence in area.fences for kind in cards.fences[fence].buys}
            return 4 * (sum(cards.loot[loot].kind in wanted for loot in view.goods[self.seat]) > mine)
        if area.kind == "loot":
            return 3 * (sum(not self.lacking(view, loot) for loot in area.loot) > mine)
        if area.kind == "tools":
            return 2 * (len(area.pawns) * self.game.rules.tools_per_pawn < len(area.tools))
        return 1

    def lacking(self, view, loot):
        return Counter(self.game.price(view, loot)) - Counter(view.hand)

    def need(self, view, tool):
        """How many of the loot cards on show still need this tool."""
        return sum(tool in self.lacking(view, loot) for area in view.areas for loot in area.loot)

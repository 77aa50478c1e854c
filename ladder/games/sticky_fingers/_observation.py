"""The observation of Sticky Fingers. The kernel writes the same vector for a packed state."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ladder.games.sticky_fingers import Event, Game, View

_PHASES = ("pawn", "take", "steal", "trade", "burn", "sell", "over")
_COUNT = 4  # cards and points are divided by this, which keeps most figures near 1


class Memory:
    def __init__(self, game: Game) -> None:
        self._game, self._cards = game, game.rules.cards
        self._tools = sorted(self._cards.tools)
        self._taken_in_the_open = [Counter[str]() for _ in range(game.players)]
        seats, tools, loot = game.players, len(self._tools), len(self._cards.loot)
        self.shapes: Mapping[str, tuple[int, ...]] = {
            "phase": (7,),
            "area": (5,),
            "pawn": (5,),
            "progress": (2,),
            "decks": (3,),
            "pawns": (5, 5, seats),
            "seats": (seats, 6),
            "specialities": (seats, tools),
            "hands": (seats, tools),
            "tools": (3, tools),
            "loot": (5, loot),
            "goods": (seats, loot),
            "fences": (3, len(self._cards.fences)),
            "trades": (2, len(self._cards.trades)),
            "queues": (5, 2),
            "needs": (tools,),
            "prospects": (5,),
        }

    def write(self, view: View, new_events: tuple[Event, ...], parts: Mapping[str, Any]) -> None:
        for event in new_events:
            known = self._taken_in_the_open[event.seat]
            if event.move.verb == "take":
                known.update([event.move.tool or ""])
            known -= Counter([event.move.tool or ""] if event.move.verb == "burn" else event.paid)
        self._write_round(view, parts)
        self._write_seats(view, parts)
        self._write_cards(view, parts)
        self._write_sums(view, parts)

    def _write_round(self, view: View, parts: Mapping[str, Any]) -> None:
        parts["phase"][_PHASES.index(view.phase)] = 1
        if view.area:
            parts["area"][view.area - 1] = parts["pawn"][view.pawn] = 1
        parts["progress"][:] = view.round / self._game.rules.max_rounds, view.due / _COUNT
        sizes = sum(self._cards.tools.values()), len(self._cards.loot), len(self._cards.fences)
        left = view.tool_deck, view.loot_deck, view.fence_deck
        parts["decks"][:] = [cards / max(1, size) for cards, size in zip(left, sizes)]
        for area in view.areas:
            for place, seat in enumerate(area.pawns):
                parts["pawns"][area.number - 1, place, (seat - view.seat) % self._game.players] = 1

    def _write_seats(self, view: View, parts: Mapping[str, Any]) -> None:
        players = self._game.players
        for row in range(players):
            seat = (view.seat + row) % players
            parts["seats"][row] = (
                view.scores[seat] / self._game.rules.target,
                view.hand_sizes[seat] / _COUNT,
                len(view.goods[seat]) / _COUNT,
                seat == view.mover,
                seat == (view.round - 1) % players,
                seat in view.discounted,
            )
            parts["specialities"][row, self._tools.index(view.specialities[seat])] = 1
            hand = self._taken_in_the_open[seat] if row else Counter(view.hand)
            parts["hands"][row] = [hand[tool] / _COUNT for tool in self._tools]
            parts["goods"][row, list(view.goods[seat])] = 1

    def _write_cards(self, view: View, parts: Mapping[str, Any]) -> None:
        first, second, _, fourth, fifth = view.areas
        for row, tools in enumerate((first.tools, fourth.tools, view.tool_discards)):
            parts["tools"][row] = [tools.count(tool) / _COUNT for tool in self._tools]
        loot, hand = parts["loot"], Counter(view.hand)
        for row, cards in enumerate((second.loot, fourth.loot, view.loot_discards)):
            loot[row, list(cards)] = 1
        loot[3] = [(value or 0) / _COUNT for value in view.values]
        for card in second.loot + fourth.loot:
            loot[4, card] = 1 / (1 + (Counter(self._game.price(view, card)) - hand).total())
        fences, kinds = parts["fences"], {self._cards.loot[card].kind for card in view.goods[view.seat]}
        fences[0, list(fifth.fences)] = fences[1, list(view.fence_discards)] = 1
        fences[
            2, [fence for fence in fifth.fences if not kinds.isdisjoint(self._cards.fences[fence].buys)]
        ] = 1
        for ratio in view.trades_used:
            parts["trades"][0, self._cards.trades.index(ratio)] = 1
        if view.phase == "burn":
            parts["trades"][1, self._cards.trades.index(view.trades_used[-1])] = 1

    def _write_sums(self, view: View, parts: Mapping[str, Any]) -> None:
        """These follow from the rest, but a network would take long to find them."""
        parts["queues"][:] = [(len(area.pawns) / _COUNT, area.pawns.count(view.seat)) for area in view.areas]
        hand, prospects = Counter(view.hand), parts["prospects"]
        for place, area in enumerate((view.areas[1], view.areas[3])):
            for card in area.loot:
                lacking = Counter(self._game.price(view, card)) - hand
                for tool in lacking:
                    parts["needs"][self._tools.index(tool)] += 1 if lacking.total() == 1 else 1 / _COUNT
                if lacking.total() < 2:
                    prospects[2 * place + lacking.total()] += 1
        wanted = {kind for fence in view.areas[4].fences for kind in self._cards.fences[fence].buys}
        prospects[4] = sum(self._cards.loot[card].kind in wanted for card in view.goods[view.seat])

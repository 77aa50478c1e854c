"""The observation of Thieves. The kernel writes the same vector for a packed state."""

from collections.abc import Mapping
from typing import Any

from ladder.games.thieves import Event, Game, View

_FACES = ("BWHD", "WBHD")  # by seat: its own thief first
_PHASES = ("build", "rearrange", "put-back", "over")
_BANS = ("carry", "swap", "flip")


class Memory:
    def __init__(self, game: Game) -> None:
        self._rules = game.rules
        self._seen: list[set[str]] = [set() for _ in range(6)]
        self.shapes: Mapping[str, tuple[int, ...]] = {
            "row": (6, 9),
            "cards": (6, 11),
            "ban": (3,),
            "phase": (4,),
            "scores": (2,),
            "turn": (4,),
        }

    def write(self, view: View, new_events: tuple[Event, ...], parts: Mapping[str, Any]) -> None:
        self._remember(view, new_events)
        seat, order, cards = view.seat, _FACES[view.seat], parts["cards"]
        for card, upper in enumerate(view.faces):
            cards[card, order.index(upper)] = 1
            for lower in self._seen[card] - {upper}:
                cards[card, 4 + order.index(lower)] = 1
            cards[card, 8:] = card in view.scattered, card in view.held[seat], card in view.held[1 - seat]
        for position, card in enumerate(view.row):
            parts["row"][position, :8] = cards[card, :8]
            parts["row"][position, 8] = bool(view.ban and card in view.ban.cards)
        if view.ban:
            parts["ban"][_BANS.index(view.ban.verb)] = 1
        parts["phase"][_PHASES.index(view.phase)] = 1
        parts["scores"][:] = (
            view.scores[seat] / self._rules.target,
            view.scores[1 - seat] / self._rules.target,
        )
        parts["turn"][:] = view.turn / self._rules.max_turns, view.mover == seat, seat, view.pass_left

    def _remember(self, view: View, new_events: tuple[Event, ...]) -> None:
        for event in new_events:
            if event.face:
                self._seen[event.cards[0]].add(event.face)
        if view.turn > 1 or view.seat == 0:  # a bot in seat 1 is not shown the deal
            for seen, upper in zip(self._seen, view.faces):
                seen.add(upper)

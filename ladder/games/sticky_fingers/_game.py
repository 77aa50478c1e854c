"""Sticky Fingers behind the game contract."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from ladder import games
from ladder.games import Row, shuffled
from ladder.games.contract import KeyPath
from ladder.games.sticky_fingers._decks import FENCES, LOOT, TOOLS, Decks, Shuffles
from ladder.games.sticky_fingers._describe import describe, narrate
from ladder.games.sticky_fingers._rules import PRESETS, Rules, problems
from ladder.games.sticky_fingers._sample import Hands, deal_values, sample
from ladder.games.sticky_fingers._state import State
from ladder.games.sticky_fingers._tables import Tables
from ladder.games.sticky_fingers._types import Event, Move, View


class Game(games.Game[Move, View]):
    """Sticky Fingers, a game of worker placement for two to five burglars."""

    name = "sticky-fingers"
    rules: Rules
    summary = "Worker placement and hand management for burglars."
    version = 1
    seats = range(2, 6)
    rules_type = Rules
    view_type = View
    presets = PRESETS

    def __init__(self, players: int, options: Mapping[str, Any]) -> None:
        super().__init__(players, options)
        self._tables = Tables(self.rules)
        self.moves = self._tables.moves

    def start(self, seed: int = 0) -> State:
        rng, cards = Random(seed), self.rules.cards
        specialities = shuffled(sorted(cards.tools), rng)[: self.players]
        return self._set_up(specialities, deal_values(cards, [None] * len(cards.loot), rng), seed)

    def restore(self, chance: Mapping[str, Any]) -> State:
        return self._set_up(chance["specialities"], chance["loot_values"], chance["shuffles"])

    def _set_up(self, specialities: Sequence[str], values: Sequence[int], source: int | Shuffles) -> State:
        cards = self.rules.cards
        unshuffled = [self._tables.tools, tuple(range(len(cards.loot))), tuple(range(len(cards.fences)))]
        decks = Decks(source, [(), (), ()], list(unshuffled))
        for deck in (TOOLS, LOOT, FENCES):
            decks.reshuffle(deck)
        hands = [tuple(sorted(decks.draw(TOOLS, n))) for n in self.rules.starting_tools[: self.players]]
        return State(self.rules, self._tables, specialities, values, decks, hands)

    def sample(self, view: View, rng: Random, hands: Hands | None = None) -> State:
        """Return a whole state that fits `view`, with hands, values and decks drawn at random from `rng`.

        Pass what your bot remembers as `hands`, which maps a seat to tools that it is known to hold,
        as in `{1: {"map": 2}}`. If no deal fits, this raises `ImpossiblePositionError`.
        """
        return sample(self.rules, self._tables, view, rng, hands or {})

    def price(self, view: View, loot: int) -> tuple[str, ...]:
        """Return the tools that the viewing seat would pay for this loot id, after its speciality."""
        spent = view.seat in view.discounted and loot in view.areas[(view.area or 0) - 1].loot
        return self._tables.prices[None if spent else view.specialities[view.seat]][loot].tools

    def describe(self, view: View, hidden: Mapping[str, Any] | None) -> Iterable[Row]:
        return describe(self.rules, view, hidden)

    def narrate(self, event: Event) -> str:
        return narrate(self.rules.cards, event)

    def _problems(self) -> Iterator[tuple[KeyPath, str]]:
        return problems(self.rules, self.players)

"""The three decks with their discards, and the orders that chance gives them."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from ladder.games import shuffled

TOOLS, LOOT, FENCES = range(3)
NAMES = ("tools", "loot", "fences")

Pile = tuple[Any, ...]
Shuffles = Mapping[str, Sequence[Sequence[Any]]]


class Decks:
    """Reshuffles come from a seed, not a generator, so that a copy costs three short lists."""

    __slots__ = ("_source", "discards", "orders", "piles")

    def __init__(self, source: int | Shuffles, piles: list[Pile], discards: list[Pile]) -> None:
        self._source = source
        self.piles = piles
        self.discards = discards
        self.orders: list[tuple[Pile, ...]] = [(), (), ()]

    def copy(self) -> "Decks":
        twin = Decks(self._source, self.piles[:], self.discards[:])
        twin.orders = self.orders[:]
        return twin

    def draw(self, deck: int, count: int) -> Pile:
        pile = self.piles[deck]
        if count > len(pile) and self.discards[deck]:
            self.reshuffle(deck)
            pile += self.piles[deck]
        self.piles[deck] = pile[count:]
        return pile[:count]

    def reshuffle(self, deck: int) -> None:
        cards, name, number = sorted(self.discards[deck]), NAMES[deck], len(self.orders[deck])
        if isinstance(self._source, int):
            order = tuple(shuffled(cards, Random(f"{self._source} {name} {number}")))
        else:
            recorded = self._source[name]
            if number >= len(recorded) or sorted(recorded[number]) != cards:
                raise ValueError(f"shuffle {number} of the {name} does not hold that deck's discards")
            order = tuple(recorded[number])
        self.piles[deck], self.discards[deck] = order, ()
        self.orders[deck] += (order,)

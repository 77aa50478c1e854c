"""Draw the hidden parts of a Sticky Fingers position at random."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from random import Random
from typing import Any

from ladder.core.errors import suggest
from ladder.games import shuffled
from ladder.games.contract import ImpossiblePositionError
from ladder.games.sticky_fingers._decks import Decks
from ladder.games.sticky_fingers._rules import Cards, Rules
from ladder.games.sticky_fingers._state import State
from ladder.games.sticky_fingers._tables import Tables
from ladder.games.sticky_fingers._types import View

Hands = Mapping[int, Mapping[str, int] | Iterable[str]]


def sample(rules: Rules, tables: Tables, view: View, rng: Random, hints: Hands) -> State:
    cards, areas = rules.cards, view.areas
    unseen = dict(sorted(cards.tools.items()))
    for tool in view.hand + view.tool_discards + areas[0].tools + areas[3].tools:
        unseen[tool] -= 1
    hands = _hinted_hands(view, hints, unseen)
    tools = shuffled([tool for tool, count in unseen.items() for _ in range(count)], rng)
    for hand, size in zip(hands, view.hand_sizes):
        hand += [tools.pop() for _ in range(size - len(hand))]

    def deck(size: int, seen: Iterable[int]) -> tuple[int, ...]:
        return tuple(shuffled(sorted(set(range(size)).difference(seen)), rng))

    loot = deck(len(cards.loot), chain(view.loot_discards, areas[1].loot, areas[3].loot, *view.goods))
    fences = deck(len(cards.fences), view.fence_discards + areas[4].fences)
    decks = Decks(
        rng.getrandbits(64),
        [tuple(tools), loot, fences],
        [view.tool_discards, view.loot_discards, view.fence_discards],
    )
    values = deal_values(cards, view.values, rng)
    return State(rules, tables, view.specialities, values, decks, [tuple(sorted(h)) for h in hands], view)


def deal_values(cards: Cards, known: Iterable[int | None], rng: Random) -> list[int]:
    """Shuffle each group's remaining values among its cards whose value is not known."""
    values: list[Any] = list(known)
    for group in cards.loot_values:
        left, unknown = list(group.values), []
        for loot in group.ids:
            if values[loot] is None:
                unknown.append(loot)
            else:
                left.remove(values[loot])
        for loot, value in zip(unknown, shuffled(left, rng)):
            values[loot] = value
    return values


def _hinted_hands(view: View, hints: Hands, unseen: dict[str, int]) -> list[list[str]]:
    """The tools that each seat is known to hold, taken out of `unseen`."""
    hands: list[list[str]] = [[] for _ in view.hand_sizes]
    hands[view.seat] = list(view.hand)
    for seat, wanted in hints.items():
        if seat not in range(len(hands)):
            raise ImpossiblePositionError(
                f"hands: there is no seat {seat!r}; seats are 0 to {len(hands) - 1}"
            )
        for tool, count in Counter(wanted).items():
            if tool not in unseen:
                raise ImpossiblePositionError(
                    f"hands: there is no tool {tool!r}; {suggest(str(tool), unseen)}"
                )
            most = view.hand.count(tool) if seat == view.seat else unseen[tool]
            if not 0 <= count <= most:
                raise ImpossiblePositionError(
                    f"hands is impossible: seat {seat} can hold 0 to {most} {tool}, not {count}"
                )
            if seat != view.seat:
                unseen[tool] -= count
                hands[seat] += [tool] * count
        if len(hands[seat]) > view.hand_sizes[seat]:
            raise ImpossiblePositionError(
                f"hands is impossible: seat {seat} holds only {view.hand_sizes[seat]} tools"
            )
    return hands

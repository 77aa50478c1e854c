"""Set up a position of Sticky Fingers by hand, for a bot's unit tests."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from msgspec.structs import replace

from ladder.games import shuffled
from ladder.games.contract import ImpossiblePositionError
from ladder.games.sticky_fingers._decks import Decks
from ladder.games.sticky_fingers._rules import Cards, Rules
from ladder.games.sticky_fingers._sample import deal_values
from ladder.games.sticky_fingers._state import PHASES, State
from ladder.games.sticky_fingers._tables import Tables
from ladder.games.sticky_fingers._types import Area, View


@dataclass(frozen=True)
class Wanted:
    """The arguments of `Game.position`, which describes them."""

    mover: int
    area: int | None
    scores: Sequence[int]
    specialities: Mapping[int, str]
    hands: Mapping[int, Sequence[str]]
    goods: Mapping[int, Sequence[int]]
    shown: Mapping[int, Sequence[Any]]
    values: Mapping[int, int]


class _Supply:
    """The cards of one kind that have not been given a place yet, in random order."""

    def __init__(self, name: str, cards: Iterable[Any], rng: Random) -> None:
        self._name, self.left = name, shuffled(cards, rng)

    def reserve(self, cards: Iterable[Any]) -> None:
        for card in cards:
            if card not in self.left:
                why = f"the {self._name} do not include {card!r}, or you have used more of it than there are"
                raise ImpossiblePositionError(why)
            self.left.remove(card)

    def draw(self, count: int) -> tuple[Any, ...]:
        drawn, self.left = self.left[:count], self.left[count:]
        return tuple(drawn)


def position(rules: Rules, tables: Tables, opening: View, wanted: Wanted, rng: Random) -> State:
    """`opening` is the first view of any match, which gives the size of each hand and display."""
    _check(rules, opening, wanted)
    cards, seats = rules.cards, range(len(opening.scores))
    tools = _Supply("tools", tables.tools, rng)
    loot = _Supply("loot ids", range(len(cards.loot)), rng)
    fences = _Supply("fence ids", range(len(cards.fences)), rng)
    specialities = _Supply("specialities", sorted(cards.tools), rng)
    supplies = {"tools": tools, "loot": loot, "fences": fences}

    # The chosen cards are reserved first, so that none of them is drawn for another place.
    specialities.reserve(wanted.specialities.values())
    tools.reserve(tool for hand in wanted.hands.values() for tool in hand)
    loot.reserve(card for goods in wanted.goods.values() for card in goods)
    for number, shown in wanted.shown.items():
        supplies[opening.areas[number - 1].kind].reserve(shown)
    if chests := [card for goods in wanted.goods.values() for card in goods if tables.is_chest[card]]:
        raise ImpossiblePositionError(
            f"goods: loot {chests[0]} is a chest, which scores at once and is not kept"
        )

    hands = [
        wanted.hands[seat] if seat in wanted.hands else tools.draw(opening.hand_sizes[seat]) for seat in seats
    ]
    areas = tuple(_area(area, wanted, supplies) for area in opening.areas)
    view = replace(opening, mover=wanted.mover, scores=tuple(wanted.scores), areas=areas)
    view = replace(view, goods=tuple(tuple(wanted.goods.get(seat, ())) for seat in seats))
    if wanted.area:
        kind = areas[wanted.area - 1].kind
        due = rules.tools_per_pawn if kind == "tools" else 0
        view = replace(view, area=wanted.area, phase=PHASES.get(kind, "take"), due=due)
    return State(
        rules,
        tables,
        [wanted.specialities.get(seat) or specialities.draw(1)[0] for seat in seats],
        _values(cards, wanted.values, rng),
        Decks(rng.getrandbits(64), [tuple(supply.left) for supply in supplies.values()], [(), (), ()]),
        [tuple(sorted(hand)) for hand in hands],
        view,
    )


def _check(rules: Rules, opening: View, wanted: Wanted) -> None:
    players, numbers = len(opening.scores), [area.number for area in opening.areas]
    for seat in (wanted.mover, *wanted.specialities, *wanted.hands, *wanted.goods):
        if seat not in range(players):
            raise ImpossiblePositionError(f"there is no seat {seat!r}; the seats are 0 to {players - 1}")
    if len(wanted.scores) != players or min(wanted.scores) < 0:
        raise ImpossiblePositionError(f"scores is {wanted.scores!r}; give {players} numbers of 0 or more")
    if wanted.area is None and max(wanted.scores) >= rules.target:
        cure = "give fewer points, or give the `area` in which the mover is acting"
        raise ImpossiblePositionError(f"no round begins once a seat has {rules.target} points; {cure}")
    if words := [
        cards for cards in (*wanted.hands.values(), *wanted.shown.values()) if isinstance(cards, str)
    ]:
        raise ImpossiblePositionError(f"give the tools as a list, such as [{words[0]!r}]")
    for number in (wanted.area, *wanted.shown):
        if number is not None and number not in numbers:
            raise ImpossiblePositionError(f"there is no area {number!r}; the areas are 1 to {len(numbers)}")
    room = {"tools": rules.tool_display[players - 2], "loot": players, "fences": players}
    for number, shown in wanted.shown.items():
        kind = opening.areas[number - 1].kind
        if kind not in room:
            raise ImpossiblePositionError(f"shown: area {number} is for trades, and shows no cards")
        if len(shown) > room[kind]:
            raise ImpossiblePositionError(f"shown: area {number} shows {room[kind]} cards at most")


def _area(opening: Area, wanted: Wanted, supplies: Mapping[str, _Supply]) -> Area:
    number, kind = opening.number, opening.kind
    area = Area(number, kind, (wanted.mover,) if number == wanted.area else ())
    if kind not in supplies:
        return area
    shown = (
        wanted.shown[number] if number in wanted.shown else supplies[kind].draw(len(getattr(opening, kind)))
    )
    return replace(area, **{kind: tuple(shown)})


def _values(cards: Cards, chosen: Mapping[int, int], rng: Random) -> list[int]:
    if unknown := [loot for loot in chosen if loot not in range(len(cards.loot))]:
        raise ImpossiblePositionError(f"values: the loot ids do not include {unknown[0]!r}")
    for group in cards.loot_values:
        values = [chosen[loot] for loot in group.ids if loot in chosen]
        if any(values.count(value) > group.values.count(value) for value in values):
            why = f"the loot cards {list(group.ids)} share out the values {list(group.values)}"
            raise ImpossiblePositionError(f"values: {why}; choose from those")
    return deal_values(cards, [chosen.get(loot) for loot in range(len(cards.loot))], rng)

"""The options of Sticky Fingers, its card set, and what makes them playable."""

import pkgutil
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ladder import games
from ladder.core.errors import nearest, suggest
from ladder.games.contract import KeyPath

Word = Annotated[str, Meta(pattern=r"^[\w-]{1,30}\Z", description="one word of letters, digits, - or _")]
Count = Annotated[int, Meta(ge=0, le=1000)]
Positive = Annotated[int, Meta(ge=1, le=1000)]


class Loot(Struct, frozen=True, forbid_unknown_fields=True):
    always_hashed = ("id", "kind", "cost")

    id: Count
    kind: Word
    cost: tuple[Word, ...]


class Fence(Struct, frozen=True, forbid_unknown_fields=True):
    always_hashed = ("id", "buys", "bonus")

    id: Count
    buys: tuple[Word, ...]
    bonus: Count


class ValueGroup(Struct, frozen=True, forbid_unknown_fields=True):
    always_hashed = ("ids", "values")

    ids: tuple[Count, ...]
    values: tuple[Count, ...]


class Cards(Struct, frozen=True, forbid_unknown_fields=True):
    always_hashed = ("tools", "trades", "loot", "loot_values", "fences")

    tools: Annotated[dict[Word, Count], Meta(max_length=20)]
    trades: Annotated[tuple[tuple[Positive, Count], ...], Meta(max_length=50)]
    loot: Annotated[tuple[Loot, ...], Meta(max_length=300)]
    loot_values: tuple[ValueGroup, ...]
    fences: Annotated[tuple[Fence, ...], Meta(max_length=100)]

    def __post_init__(self) -> None:
        # Bots look cards up by id, whatever their order in the file.
        for field in ("loot", "fences"):
            by_id = sorted(getattr(self, field), key=lambda card: card.id)
            msgspec.structs.force_setattr(self, field, tuple(by_id))


STANDARD_CARDS = msgspec.json.decode(pkgutil.get_data(__package__, "cards.json") or b"", type=Cards)


class Rules(games.Rules, frozen=True):
    # Not `cards`: the built-in set is left out of ids and records.
    always_hashed = (
        "preset", "area4", "tools_per_pawn", "tool_display", "starting_tools", "speciality", "target",
        "max_rounds",
    )  # fmt: skip

    preset: Annotated[Literal["standard", "boxed"], Meta(description="defaults for the rest")] = "standard"
    area4: Annotated[Literal["tools", "loot"], Meta(description="what area 4 shows")] = "tools"
    tools_per_pawn: Annotated[Positive, Meta(description="tools that a pawn takes")] = 1
    tool_display: Annotated[
        tuple[Count, ...], Meta(min_length=4, max_length=4, description="tools shown, for 2 to 5 players")
    ] = (2, 3, 4, 5)
    starting_tools: Annotated[
        tuple[Count, ...], Meta(min_length=2, max_length=5, description="first hands, by seat")
    ] = (2, 3, 4, 5, 6)
    speciality: Annotated[
        Literal["always", "once-per-area"], Meta(description="when a seat's own tool is free")
    ] = "always"
    target: Annotated[Positive, Meta(description="points that end the match")] = 21
    max_rounds: Annotated[Positive, Meta(description="the last round")] = 60
    cards: Annotated[Cards, Meta(description="a JSON file with another card set")] = STANDARD_CARDS


PRESETS: dict[str, dict[str, Any]] = {
    "boxed": {
        "area4": "loot",
        "tools_per_pawn": 2,
        "tool_display": (4, 6, 6, 8),
        "starting_tools": (2, 3, 4, 4, 4),
        "speciality": "once-per-area",
        "target": 20,
    }
}


def problems(rules: Rules, players: int) -> Iterator[tuple[KeyPath, str]]:
    if len(rules.starting_tools) < players:
        yield ("starting_tools",), f"give a number for each of the {players} seats"
    for key, why in _card_problems(rules.cards, players):
        yield ("cards", *key), why


def _card_problems(cards: Cards, players: int) -> Iterator[tuple[KeyPath, str]]:
    if len(cards.tools) < players:
        yield ("tools",), f"each seat needs its own speciality; give at least {players} kinds of tool"
    if len(set(cards.trades)) < len(cards.trades):
        yield ("trades",), "a ratio is listed twice; remove one"
    for key, deck in (("loot", cards.loot), ("fences", cards.fences)):
        if missing := set(range(len(deck))) - {card.id for card in deck}:
            yield (key,), f"no card has id {min(missing)}; number them 0 to {len(deck) - 1}, each once"
    for at, loot in enumerate(cards.loot):
        for tool in sorted(set(loot.cost) - cards.tools.keys()):
            yield ("loot", at, "cost"), f"loot {loot.id} costs unknown {tool!r}; {suggest(tool, cards.tools)}"
    goods = sorted({loot.kind for loot in cards.loot} - {"chest"})
    for at, fence in enumerate(cards.fences):
        for kind in sorted(set(fence.buys).difference(goods)):
            if nearest(kind, goods):
                hint = suggest(kind, goods)
                yield ("fences", at, "buys"), f"fence {fence.id} buys {kind!r}, which no loot is; {hint}"
    for at, group in enumerate(cards.loot_values):
        if len(group.ids) != len(group.values):
            yield ("loot_values", at), f"give one value for each of its {len(group.ids)} ids"
    grouped = Counter(loot for group in cards.loot_values for loot in group.ids)
    grouped.subtract(range(len(cards.loot)))
    if wrong := sorted(loot for loot, extra in grouped.items() if extra):
        yield ("loot_values",), f"put each loot id in exactly one group, and no other id; check {wrong[0]}"

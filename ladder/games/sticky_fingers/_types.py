"""The moves, events and view of Sticky Fingers."""

from typing import Literal

from msgspec import Struct

from ladder import games

Phase = Literal["pawn", "take", "steal", "trade", "burn", "sell", "over"]
AreaKind = Literal["tools", "loot", "trades", "fences"]


class Move(games.Move):
    """A move of Sticky Fingers. A field that does not apply to its `verb` is None."""

    verb: Literal["pawn", "take", "steal", "trade", "burn", "sell", "skip"]
    area: int | None = None  # pawn: 1 to 5
    tool: str | None = None  # take, burn
    loot: int | None = None  # steal, sell
    fence: int | None = None  # sell
    burn: int | None = None  # trade
    draw: int | None = None  # trade


class Area(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One of the five areas, with the pawns in it and the cards that it shows."""

    number: int  # 1 to 5
    kind: AreaKind
    pawns: tuple[int, ...]  # their owners' seats, in the order that they came
    tools: tuple[str, ...] = ()
    loot: tuple[int, ...] = ()
    fences: tuple[int, ...] = ()


class Event(games.Event, frozen=True):
    """A move that was made, with as much of its outcome as the viewing seat saw."""

    move: Move
    area: int
    paid: tuple[str, ...] = ()  # steal: the tools discarded
    points: int = 0
    draws: int = 0  # the last burn of a trade: how many tools were drawn
    drawn: tuple[str, ...] | None = ()  # which ones; None to the other seats
    value: int | None = None  # steal, sell: the loot's value, if this seat knew it then


class View(games.View, frozen=True):
    """The table as one seat sees it, with its own hand and the values of loot that it knows."""

    legal: tuple[Move, ...]
    scores: tuple[int, ...]
    events: tuple[Event, ...]
    mover: int
    round: int  # from 1
    phase: Phase
    area: int | None  # the number of the area being resolved
    pawn: int  # which of its pawns, from 0
    due: int  # takes or burns that this pawn still has to make
    areas: tuple[Area, ...]  # area 1 first
    trades_used: tuple[tuple[int, int], ...]  # this round; while burning, the last is being paid
    specialities: tuple[str, ...]  # by seat
    discounted: tuple[int, ...]  # seats that have used a once-per-area speciality in this area
    hand: tuple[str, ...]  # sorted
    hand_sizes: tuple[int, ...]  # by seat
    goods: tuple[tuple[int, ...], ...]  # kept loot, by seat
    values: tuple[int | None, ...]  # by loot id; None where this seat does not know it
    revealed: tuple[int, ...]  # loot that has scored, so that everyone knows its value
    tool_discards: tuple[str, ...]
    loot_discards: tuple[int, ...]
    fence_discards: tuple[int, ...]
    tool_deck: int  # cards left
    loot_deck: int
    fence_deck: int

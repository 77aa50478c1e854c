"""What the network sees of a position: small whole numbers that name no card, tool or seat.

So one network serves every card set and every number of players.
Change anything here, and it must be trained again.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from cards import POINT, Array, Cards
from positions import AREAS, PLACES, Positions

_SEATS = 5
_LOOT_SEEN = (3, 2)  # the most promising cards of the second area, and of the fourth
_SURE = 16
# A seat's rough chance to pay, by the tools that it lacks for all we know, and those that we have not seen.
_CHANCE = np.array(
    [[_SURE] * 7, [0, 4, 7, 9, 11, 12, 13], [0, 0, 1, 4, 6, 8, 10], [0, 0, 0, 1, 2, 4, 6], [0] * 7], np.int16
)


class Pawns(NamedTuple):
    """By seat and area."""

    pending: Array
    ahead: Array  # of its first pawn, or of one placed now
    takes: Array  # the tools that it will get, in the first area and the fourth


class Thefts(NamedTuple):
    """By place on show; and from `lacking` on, by seat first."""

    is_there: Array
    is_chest: Array
    value: Array
    bonus: Array  # the best that a fence on show gives, and a point more if any buys it
    outlets: Array
    price: Array  # [seat, tool, place]
    needs: Array  # [seat, tool, place]
    lacking: Array
    out_of_reach: Array  # of those, the tools that it cannot take on the way
    chance: Array  # that it can pay now
    hope: Array  # that it can after one take


def features(cards: Cards, now: Positions) -> Array:
    """A row for each feature, and a column a position."""
    pawns = _pawns(cards, now)
    buyers = cards.buys[:, now.fences]  # [loot, place]
    bonus = (buyers * (cards.bonus[now.fences] + POINT)).max(axis=1)
    thefts = _thefts(cards, now, bonus)
    seats = _stack(_seats(now, pawns, thefts, buyers, bonus), len(now.area), by=cards.players)
    empty_seats = np.zeros((len(seats), _SEATS - cards.players, len(now.area)), np.int16)
    parts = [
        *_round(cards, now, pawns),
        *_own_tools(cards, now, thefts),
        *_loot_on_show(cards, now, pawns, thefts),
        np.concatenate([seats, empty_seats], axis=1),
    ]
    return _stack(iter(parts), len(now.area))[:, 0]


def _stack(parts: Iterator[Array], count: int, by: int = 1) -> Array:
    return np.concatenate([part.reshape(-1, by, count) for part in parts], dtype=np.int16)


def _sum(array: Array, axis: int) -> Array:
    total: Array = array.sum(axis=axis, dtype=np.int16)
    return total


def _one_hot(numbers: Array, first: int, last: int) -> Array:
    hot: Array = numbers == np.arange(first, last + 1, dtype=np.int16)[:, None]
    return hot


def _pawns(cards: Cards, now: Positions) -> Pawns:
    own = now.queues == np.arange(cards.players, dtype=np.int8)[:, None, None, None]
    places, per_pawn = np.arange(PLACES, dtype=np.int16)[:, None], min(cards.rules.tools_per_pawn, 5)
    ahead = np.where(own, places, _sum(now.queues >= 0, 1)[:, None]).min(axis=2)
    left = _sum(now.tools, 1)[:, None] - places * per_pawn
    return Pawns(_sum(own, 2), ahead, _sum(own[:, [0, 3]] * left.clip(0, per_pawn), 2))


def _thefts(cards: Cards, now: Positions, bonus: Array) -> Thefts:
    ids = now.loot.reshape(-1, len(now.area))
    cost, own = cards.cost[:, ids], now.specialities[:, :, None]
    if cards.rules.speciality == "always":
        price = cost * ~own
    else:
        is_here = (np.arange(len(ids)) // cards.players)[:, None] == now.area // 2
        price = cost - (own & (cost > 0) & ~(now.discounted[:, None, None] & is_here))
    needs = np.maximum(price - now.hands[:, :, None], 0)
    lacking = np.minimum(_sum(needs, 1), 4)
    out_of_reach = np.minimum(_sum(np.maximum(needs - now.tools[0][:, None] * (now.area <= 0), 0), 1), 4)
    unseen = now.hand_sizes - _sum(now.hands, 1)
    unseen[0] = now.draws
    unseen = unseen.clip(0, 6)[:, None]
    value, bonus, outlets = (np.take_along_axis(array, ids, 0) for array in (now.values, bonus, now.outlets))
    chance, hope = _CHANCE[lacking, unseen], _CHANCE[np.maximum(lacking - 1, out_of_reach), unseen]
    needs *= lacking[:, None] < 4
    return Thefts(
        ids >= 0,
        cards.is_chest[ids],
        value,
        bonus,
        outlets,
        price,
        needs,
        lacking,
        out_of_reach,
        chance,
        hope,
    )


def _round(cards: Cards, now: Positions, pawns: Pawns) -> Iterator[Array]:
    rules, players = cards.rules, cards.players
    table = [players == 2, players == 3, players == 4, rules.area4 == "loot", rules.speciality == "always"]
    yield np.repeat([*table, rules.tools_per_pawn > 1], len(now.area))
    yield _one_hot(now.area, -1, AREAS - 1)
    yield _one_hot(np.where(now.area < 0, _sum(pawns.pending[0], 0), 0), 1, 3)
    yield from (now.takes, now.burns, now.draws, now.discounted[0])
    yield _sum(pawns.pending, 0)
    yield pawns.ahead[0]
    yield pawns.pending[0] > 1
    yield now.queues[:, :2] == 0
    yield now.queues[:, :2] > 0
    gainful = now.trades & (cards.draws > cards.burns)[:, None] & (now.area <= 2)
    yield _sum(gainful, 0)
    yield _sum(gainful & (cards.burns[:, None] <= now.hand_sizes[0]), 0)
    yield now.to_go.min(axis=0).clip(0, 8 * POINT)
    yield _sum(now.fences >= 0, 0)


def _own_tools(cards: Cards, now: Positions, thefts: Thefts) -> Iterator[Array]:
    hand, own = now.hands[0], now.specialities[0]
    yield _sum(hand * own, 0)
    yield _sum((hand > 0) & ~own, 0)
    yield _sum((hand > 1) & ~own, 0)
    yield _sum(np.maximum(hand - 2, 0) * ~own, 0)
    wanted = (thefts.needs > 0) & (thefts.lacking[:, None] == 1)
    wanted_by_us, wanted_by_them = wanted[0].any(axis=1), wanted[1:].any(axis=(0, 2))
    needed = (thefts.needs[0] > 0).any(axis=1)
    for kinds in (own, ~own, ~own & (hand == 0), wanted_by_us, needed, wanted_by_them, now.specialities[1]):
        yield _sum(now.tools * kinds, 1)
    yield _sum((now.tools > 0) & ~own & (hand == 0), 1)
    lacking = _sum(np.maximum(cards.cost[:, :, None] - hand[:, None], 0) * ~own[:, None], 0)
    deck = np.maximum(1, _sum(now.loot_deck, 0))
    for most in (0, 1):
        yield _SURE * _sum(now.loot_deck & (lacking <= most), 0) // deck


def _loot_on_show(cards: Cards, now: Positions, pawns: Pawns, thefts: Thefts) -> Iterator[Array]:
    seats, count = cards.players, len(now.area)
    promise = (thefts.hope[0] + thefts.chance[0] + 4 - thefts.lacking[0]) * (
        thefts.value + thefts.bonus + POINT * thefts.is_chest + 1
    ).astype(np.int32)
    area = np.repeat([1, 3], seats)[: len(promise)]
    is_before = (pawns.pending[1:, area] > 0) & (pawns.ahead[1:, area] < pawns.ahead[0, area])
    price = _sum(thefts.price[0], 0)
    by_place = _stack(
        iter(
            [
                thefts.is_there,
                thefts.is_chest,
                thefts.value,
                thefts.bonus,
                thefts.bonus > 0,
                thefts.outlets,
                price,
                thefts.lacking[0],
                thefts.out_of_reach[0],
                thefts.chance[0],
                thefts.hope[0],
                _sum(np.minimum(thefts.needs[0], now.tools[1][:, None]), 0),
                thefts.chance[1:].max(axis=0),
                thefts.hope[1:].max(axis=0),
                thefts.lacking[1:].min(axis=0),
                (np.where(pawns.takes[1:, :1] > 0, thefts.hope[1:], thefts.chance[1:]) * is_before).max(
                    axis=0
                ),
            ]
        ),
        count,
        by=len(promise),
    )
    by_place *= thefts.is_there
    for place, seen in enumerate(_LOOT_SEEN):
        cards_seen = np.zeros((len(by_place), seen, count), np.int16)
        for_two = np.zeros((2, count), np.int16)
        if place < len(now.loot):
            first = place * seats
            best = first + np.argsort(-promise[first : first + seats], axis=0, kind="stable")[:seen]
            cards_seen[:, : len(best)] = by_place[:, best, np.arange(count)]
            needs = np.maximum(_sum(thefts.price[0][:, best[:2], np.arange(count)], 1) - now.hands[0], 0)
            for_two[:] = _sum(needs, 0), _sum(np.maximum(needs - now.tools[0] * (now.area <= 0), 0), 0)
        yield cards_seen
        yield np.maximum(3 - for_two, 0) * cards_seen[0, 1]


def _seats(now: Positions, pawns: Pawns, thefts: Thefts, buyers: Array, bonus: Array) -> Iterator[Array]:
    """Each part has the seat as its last axis but one."""
    lead = now.to_go - now.to_go[0]
    lead[0] = now.to_go[1] - now.to_go[0]
    yield from (now.to_go, now.to_go.clip(0, 7 * POINT), now.to_go <= 0, lead.clip(-3 * POINT, 3 * POINT))
    yield np.sign(lead)
    yield from (now.order + 1, now.order == 0, now.order == 1)
    yield np.minimum(now.hand_sizes, 8)
    yield _sum((now.hands > 0) & ~now.specialities, 1)
    yield _sum(now.hands * now.specialities, 1)
    yield np.moveaxis(pawns.pending, 0, 1)
    yield np.moveaxis((pawns.ahead * (pawns.pending > 0))[:, [1, 4]], 0, 1)
    yield np.moveaxis(pawns.takes, 0, 1)

    sales = now.goods * ((now.values + bonus - POINT) * (bonus > 0))
    best_sale = sales.max(axis=1)
    yield np.minimum(_sum(now.goods, 1), 6)
    yield np.minimum(_sum(now.goods * now.values, 1), 20 * POINT)
    yield (now.goods * now.outlets).max(axis=1)
    yield from (best_sale, np.minimum(_sum(sales, 1), 20 * POINT), np.minimum(_sum(sales > 0, 1), 3))
    takers: Any = (now.goods[:, :, None] & buyers).any(axis=1)  # [seat, place]
    yield _sum(takers, 1)
    yield _sum(takers & (_sum(takers, 0) == 1), 1)  # the fences that no one else can use
    yield best_sale * (pawns.pending[:, 4] > 0)
    yield best_sale >= now.to_go

    points = np.where(
        thefts.is_chest, thefts.value, (thefts.value + thefts.bonus - POINT) * (thefts.bonus > 0)
    )
    yield _sum(thefts.chance, 1)
    yield _sum(thefts.hope, 1)
    yield (thefts.hope * points).max(axis=1) // _SURE

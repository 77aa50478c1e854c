"""Many positions at once, each as its mover knows it, and what a move is sure to do to them."""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple

import numpy as np
from cards import BURN, MOST, PAWN, POINT, SELL, STEAL, TAKE, TRADE, Array, Cards

AREAS = PLACES = 5
_RACE = 21 * POINT  # the longest that the network has seen
_MIDWAY = 15 * POINT
_ROUND = 4 * POINT  # more than a round usually brings


class Positions(NamedTuple):
    """The last axis of each array is the position. Seat 0 is the mover, and its rivals follow by score."""

    area: Array  # being resolved, from 0; -1 while pawns are placed
    takes: Array  # that the mover's pawn still has to make
    burns: Array
    draws: Array  # that follow those burns
    queues: Array  # [area, place]: the seats of the pawns still to act, else -1
    to_go: Array  # [seat]: from the target
    order: Array  # [seat]: 0 for who began the round
    hand_sizes: Array  # [seat]
    hands: Array  # [seat, tool]: a rival's as far as they were seen
    specialities: Array  # [seat, tool]
    discounted: Array  # [seat]
    tools: Array  # [first or fourth area, tool]
    loot: Array  # [second or fourth area, place]: ids, else -1
    fences: Array  # [place]: ids, else -1
    goods: Array  # [seat, loot]
    values: Array  # [loot]: known, or expected
    loot_deck: Array  # [loot]: whether it may be drawn next
    outlets: Array  # [loot]: how many in 16 of the fences to come buy it
    trades: Array  # [trade]: whether it is still to be had


def read(cards: Cards, layout: Mapping[str, slice], observations: Array) -> Positions:
    """From rows of the learning kit's observations. Each figure is rounded back to its whole number."""
    columns, seats, count = np.ascontiguousarray(observations.T), cards.players, len(observations)

    def part(name: str, *shape: int) -> Array:
        rows = columns[layout[name]]
        return rows.reshape(*shape, len(rows) // prod(shape), count)

    summary = part("seats", seats)
    scores = _whole(summary[:, 0], cards.rules.target)
    turn = np.arange(seats)[:, None]
    by_score = np.argsort(np.where(turn > 0, -scores * seats + turn, -(2**30)), axis=0)

    def by_seat(array: Array) -> Array:
        return np.take_along_axis(array, by_score.reshape(seats, *[1] * (array.ndim - 2), count), axis=0)

    phase, progress = part("phase").argmax(axis=0), part("progress")
    area = np.where(phase == PAWN, -1, part("area").argmax(axis=0))
    due, trades = _count(progress[1]), part("trades", 2) > 0
    loot, fences, goods = part("loot", 5), part("fences", 3) > 0, _with_blank(part("goods", seats) > 0)
    on_show, discarded = loot[: 1 + (cards.rules.area4 == "loot")] > 0, loot[2] > 0
    fences_to_come = _to_come(fences[:1], fences[1])
    outlets = 16 * (cards.buys[:, :-1].astype(np.int16) @ fences_to_come.astype(np.int16))
    rounds_left = cards.rules.max_rounds - _whole(progress[0], cards.rules.max_rounds)
    return Positions(
        area=area.astype(np.int16),
        takes=due * (phase == TAKE),
        burns=due * (phase == BURN),
        draws=(cards.draws[:, None] * trades[1]).sum(axis=0, dtype=np.int16),
        queues=_queues(by_seat(np.moveaxis(part("pawns", AREAS, PLACES), 2, 0) > 0), area, part("pawn")),
        to_go=_to_go(cards, by_seat(scores), rounds_left),
        order=((by_score - summary[:, 4].argmax(axis=0)) % seats).astype(np.int16),
        hand_sizes=by_seat(_count(summary[:, 1])),
        hands=by_seat(_count(part("hands", seats))),
        specialities=by_seat(part("specialities", seats) > 0),
        discounted=by_seat(summary[:, 5] > 0),
        tools=_count(part("tools", 3)[:2]),
        loot=np.stack([_ids(shown, seats) for shown in on_show]),
        fences=_ids(fences[0], seats),
        goods=by_seat(goods),
        values=_with_blank(_values(cards, _whole(loot[3], 4))),
        loot_deck=_with_blank(_to_come(np.concatenate([on_show, goods[:, :-1]]), discarded)),
        outlets=(outlets // np.maximum(1, fences_to_come.sum(axis=0))).astype(np.int16),
        trades=~trades[0],
    )


def after(cards: Cards, before: Positions, rows: Array, actions: Array) -> Positions:
    """A position for each action, made in that row. What chance will bring is left out."""
    now = Positions(*(np.take(array, rows, axis=-1) for array in before))
    verbs, subjects, fences = cards.actions[:, actions]

    def made(verb: int) -> tuple[Array, Array]:
        at = np.flatnonzero(verbs == verb)
        return at, subjects[at]

    at, area = made(PAWN)
    now.queues[area, (now.queues[area, :, at] >= 0).sum(axis=1), at] = 0

    at, tool = made(TAKE)
    now.tools[now.area[at] // 2, tool, at] -= 1
    now.hands[0, tool, at] += 1
    now.hand_sizes[0, at] += 1
    now.takes[at] -= 1

    at, trade = made(TRADE)
    now.trades[trade, at] = False
    now.burns[at], now.draws[at] = cards.burns[trade], cards.draws[trade]

    at, tool = made(BURN)
    now.hands[0, tool, at] -= 1
    now.hand_sizes[0, at] -= 1
    now.burns[at] -= 1

    _steal(cards, now, *made(STEAL))

    at, loot = made(SELL)
    now.goods[0, loot, at] = False
    now.to_go[0, at] -= now.values[loot, at] + cards.bonus[fences[at]]
    now.fences[:, at] = np.where(now.fences[:, at] == fences[at], -1, now.fences[:, at])

    # The pawn that acted leaves the head of its queue.
    at = np.flatnonzero((verbs != PAWN) & (now.takes == 0))
    now.queues[now.area[at], :-1, at] = now.queues[now.area[at], 1:, at]
    now.queues[now.area[at], -1, at] = -1
    return now


def _steal(cards: Cards, now: Positions, at: Array, loot: Array) -> None:
    cost, own = cards.cost[:, loot], now.specialities[0][:, at]
    free = cost * own if cards.rules.speciality == "always" else own & (cost > 0) & ~now.discounted[0, at]
    now.hands[0][:, at] -= cost - free
    now.hand_sizes[0, at] -= (cost - free).sum(axis=0, dtype=np.int16)
    now.discounted[0, at] |= free.any(axis=0) & (cards.rules.speciality != "always")
    now.loot[..., at] = np.where(now.loot[..., at] == loot, -1, now.loot[..., at])
    now.goods[0, loot, at] = ~cards.is_chest[loot]
    now.to_go[0, at] -= now.values[loot, at] * cards.is_chest[loot]


def _whole(shares: Array, of: int) -> Array:
    return np.array(np.rint(shares.astype(np.float64) * of), np.int64)


def _count(quarters: Array) -> Array:
    return np.array(np.minimum(quarters * 4, MOST), np.int16)


def _with_blank(array: Array) -> Array:
    blank = np.zeros((*array.shape[:-2], 1, array.shape[-1]), array.dtype)
    return np.concatenate([array, blank], axis=-2)


def _ids(shown: Array, places: int) -> Array:
    ids = np.full((places, shown.shape[1]), -1)
    rows, cards = np.nonzero(shown.T)
    ids[np.arange(len(rows)) - np.searchsorted(rows, rows), rows] = cards
    return ids


def _to_come(in_play: Array, discarded: Array) -> Array:
    """The deck; or if it is empty, the discards. `in_play` has a row for each place where cards may be."""
    deck = ~in_play.any(axis=0) & ~discarded
    return np.where(deck.any(axis=0), deck, discarded)


def _queues(pawns: Array, area: Array, acting: Array) -> Array:
    seats = np.arange(1, len(pawns) + 1, dtype=np.int8)[:, None, None, None]
    queues = np.full((AREAS, 2 * PLACES, len(area)), -1, np.int8)
    queues[:, :PLACES] = (pawns * seats).sum(axis=0, dtype=np.int8) - 1
    numbers = np.arange(AREAS)[:, None]
    gone = PLACES * (numbers < area) + acting.argmax(axis=0) * (numbers == area)
    return np.take_along_axis(queues, gone[:, None] + np.arange(PLACES)[:, None], axis=1)


def _to_go(cards: Cards, scores: Array, rounds_left: Array) -> Array:
    """A race longer than the standard one is seen as half run, and the last rounds as its end."""
    to_go = cards.quarters(cards.rules.target - scores)
    leader = to_go.min(axis=0)
    seen = np.minimum(np.where(leader > _RACE, _MIDWAY, leader), rounds_left * _ROUND)
    return np.array(np.minimum(to_go - leader + np.maximum(seen, -_MIDWAY), _RACE), np.int16)


def _values(cards: Cards, known: Array) -> Array:
    """An observation shows a card that is worth nothing as unknown, so that gets its group's mean too."""
    values = cards.worth(known)
    for group in cards.rules.cards.loot_values:
        ids = list(group.ids)
        unknown = known[ids] == 0
        mean = cards.quarters(sum(group.values) - known[ids].sum(axis=0)) // np.maximum(
            1, unknown.sum(axis=0)
        )
        values[ids] = np.where(unknown, np.minimum(mean, MOST * POINT), values[ids])
    return values

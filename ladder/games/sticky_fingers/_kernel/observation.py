"""The observation of a packed Sticky Fingers state.

Short loops run to a fixed length where they can, since a wrong guess at one's end costs more than the loop.
"""

from typing import Any

import numpy as np

from ladder.games.kernel_tools import compiled
from ladder.games.sticky_fingers._kernel.records import AREAS, BURN, FENCES, LOOT, PAWNS_PER_AREA, TOOLS
from ladder.games.sticky_fingers._kernel.rules import price

_COUNT = np.float32(4)
_PAWNS_AT, _PROSPECTS = 22, 5
_at: Any = np.uint64  # Numba checks a signed index, in case it counts from the end


@compiled
def observe(rules: Any, state: Any, seat: int, vector: Any) -> None:
    """`vector` is all zero. Each part gives the place where the next begins."""
    _observe_round(rules, state, vector)
    at = _observe_seats(rules, state, seat, vector, _PAWNS_AT + AREAS * PAWNS_PER_AREA * rules.players)
    at = _observe_loot(rules, state, seat, vector, at)
    at = _observe_fences(rules, state, seat, vector, at)
    for trade in range(rules.trade_count):
        vector[_at(at + trade)] = np.int64(state.trades_used) >> trade & 1
    if state.phase == BURN:
        vector[_at(at + rules.trade_count + state.trade)] = 1
    _observe_pawns(rules, state, seat, vector, at + 2 * rules.trade_count)


@compiled
def _row_of(rules: Any, other: int, seat: int) -> Any:
    return other - seat + rules.players * (other < seat)


@compiled
def _observe_round(rules: Any, state: Any, vector: Any) -> None:
    area, pawn, progress, decks = 7, 12, 17, 19
    vector[_at(state.phase)] = 1
    if state.area >= 0:
        vector[_at(area + state.area)] = vector[_at(pawn + state.pawn)] = 1
    vector[_at(progress)], vector[_at(progress + 1)] = state.round / rules.max_rounds, state.due / _COUNT
    vector[_at(decks)] = state.deck_sizes[TOOLS] / max(1, rules.tool_total)
    vector[_at(decks + 1)] = state.deck_sizes[LOOT] / max(1, rules.loot_count)
    vector[_at(decks + 2)] = state.deck_sizes[FENCES] / max(1, rules.fence_count)


@compiled
def _observe_seats(rules: Any, state: Any, seat: int, vector: Any, at: int) -> Any:
    players, tools = rules.players, rules.tool_count
    specialities, hands, shown = at + 6 * players, at + (6 + tools) * players, at + (6 + 2 * tools) * players
    starter = (state.round - 1) % players
    for other in range(players):
        row = _row_of(rules, other, seat)
        own = at + 6 * row
        vector[_at(own)], vector[_at(own + 1)] = (
            state.scores[other] / rules.target,
            state.hand_sizes[other] / _COUNT,
        )
        vector[_at(own + 2)], vector[_at(own + 3)] = state.goods_count[other] / _COUNT, other == state.seat
        vector[_at(own + 4)], vector[_at(own + 5)] = other == starter, state.discounted >> other & 1
        vector[_at(specialities + row * tools + state.specialities[other])] = 1
        hand = state.taken_in_the_open[other] if row else state.hands[other]
        for tool in range(tools):
            vector[_at(hands + row * tools + tool)] = hand[tool] / _COUNT
    for tool in range(tools):
        vector[_at(shown + tool)] = state.shown_tools[0, tool] / _COUNT
        vector[_at(shown + tools + tool)] = state.shown_tools[1, tool] / _COUNT
        vector[_at(shown + 2 * tools + tool)] = state.tool_discards[tool] / _COUNT
    return shown + 3 * tools


@compiled
def _lacking(rules: Any, hand: Any, free_tool: int, loot: int) -> Any:
    """How many tools, and a bit for each kind in the loot's cost that falls short."""
    total = 0
    kinds: Any = 0
    for kind in range(_at(rules.most_cost_kinds)):
        short = max(0, price(rules, loot, kind, free_tool) - hand[_at(rules.cost[loot, kind, 0])])
        total, kinds = total + short, kinds | (short > 0) << np.int64(kind)
    return total, kinds


@compiled
def _observe_loot(rules: Any, state: Any, seat: int, vector: Any, at: int) -> Any:
    """Also what the loot on show adds to the last two parts, so that it is priced once."""
    count, hand = rules.loot_count, state.hands[seat]
    discards, values, nearness, goods = at + 2 * count, at + 3 * count, at + 4 * count, at + 5 * count
    needs, prospects = len(vector) - _PROSPECTS - rules.tool_count, len(vector) - _PROSPECTS
    for place in range(2):
        is_spent = state.discounted >> seat & 1 and place == state.area >> 1
        free_tool = -1 if is_spent else state.specialities[seat]
        payable = one_short = 0
        for shown in range(state.shown_loot_count[place]):
            loot = _at(state.shown_loot[place, shown])
            lacking, kinds = _lacking(rules, hand, free_tool, loot)
            vector[_at(at + place * count) + loot], vector[_at(nearness) + loot] = 1, 1 / (1 + lacking)
            payable, one_short = payable + (lacking == 0), one_short + (lacking == 1)
            quarters = 1 + 3 * (lacking == 1)
            for kind in range(_at(rules.most_cost_kinds)):
                vector[_at(needs + rules.cost[loot, kind, 0])] += np.float32((kinds & 1) * quarters) / _COUNT
                kinds >>= 1
        vector[_at(prospects + 2 * place)], vector[_at(prospects + 2 * place + 1)] = payable, one_short
    for card in range(state.discard_sizes[LOOT]):
        vector[_at(discards + state.loot_discards[card])] = 1
    for loot in range(count):
        vector[_at(values + loot)] = np.float32(state.revealed[loot] * state.values[loot]) / _COUNT
    for other in range(rules.players):
        for held in range(state.goods_count[other]):
            loot = state.goods[other, held]
            vector[_at(goods + _row_of(rules, other, seat) * count + loot)] = 1
            if other == seat:
                vector[_at(values + loot)] = state.values[loot] / _COUNT
    return goods + rules.players * count


@compiled
def _observe_fences(rules: Any, state: Any, seat: int, vector: Any, at: int) -> Any:
    """Also the last of the prospects."""
    count = rules.fence_count
    for shown in range(state.shown_fence_count):
        vector[_at(at + state.shown_fences[shown])] = 1
    for card in range(state.discard_sizes[FENCES]):
        vector[_at(at + count + state.fence_discards[card])] = 1
    for held in range(state.goods_count[seat]):
        sales, is_wanted = rules.sell_actions[state.goods[seat, held]], False
        for shown in range(state.shown_fence_count):
            fence = _at(state.shown_fences[shown])
            buying = _at(at + 2 * count) + fence
            vector[buying] = max(vector[buying], np.float32(sales[fence] >= 0))
            is_wanted |= sales[fence] >= 0
        vector[-1] += is_wanted
    return at + 3 * count


@compiled
def _observe_pawns(rules: Any, state: Any, seat: int, vector: Any, queues: int) -> None:
    at = _PAWNS_AT
    for area in range(AREAS):
        own, count = 0, state.pawn_counts[area]
        for place in range(PAWNS_PER_AREA):
            is_there = place < count
            row = _row_of(rules, state.pawns[area, place], seat) * is_there
            vector[_at(at + row)] = is_there
            own, at = own + (is_there & (row == 0)), at + rules.players
        vector[_at(queues + 2 * area)], vector[_at(queues + 2 * area + 1)] = count / _COUNT, own

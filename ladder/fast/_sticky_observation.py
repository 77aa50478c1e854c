"""The observation of a packed Sticky Fingers state. It follows learn/_sticky_fingers.py."""

from typing import Any

import numpy as np

from ladder.fast._compiling import compiled
from ladder.fast._sticky_fingers import price
from ladder.fast._sticky_records import AREAS, BURN, FENCES, LOOT, PAWNS_PER_AREA, TOOLS

_COUNT = np.float32(4)
_PROSPECTS = 5
_at = np.uint64  # Numba checks a signed index, in case it counts from the end


@compiled
def observe(rules: Any, state: Any, seat: int, vector: Any) -> None:
    """`vector` is all zero. Each part gives the place where the next begins."""
    at = _observe_round(rules, state, seat, vector)
    at = _observe_seats(rules, state, seat, vector, at)
    at = _observe_loot(rules, state, seat, vector, at)
    at = _observe_fences(rules, state, seat, vector, at)
    for trade in range(rules.trade_count):
        vector[_at(at + trade)] = np.int64(state.trades_used) >> trade & 1
    if state.phase == BURN:
        vector[_at(at + rules.trade_count + state.trade)] = 1
    _observe_sums(rules, state, seat, vector, at + 2 * rules.trade_count)


@compiled
def _row_of(rules: Any, other: int, seat: int) -> Any:
    return other - seat + rules.players * (other < seat)


@compiled
def _observe_round(rules: Any, state: Any, seat: int, vector: Any) -> Any:
    area, pawn, progress, decks, pawns = 7, 12, 17, 19, 22
    vector[_at(state.phase)] = 1
    if state.area >= 0:
        vector[_at(area + state.area)] = vector[_at(pawn + state.pawn)] = 1
    vector[_at(progress)], vector[_at(progress + 1)] = state.round / rules.max_rounds, state.due / _COUNT
    vector[_at(decks)] = state.deck_sizes[TOOLS] / max(1, rules.tool_total)
    vector[_at(decks + 1)] = state.deck_sizes[LOOT] / max(1, rules.loot_count)
    vector[_at(decks + 2)] = state.deck_sizes[FENCES] / max(1, rules.fence_count)
    for number in range(AREAS):
        for place in range(state.pawn_counts[number]):
            row = _row_of(rules, state.pawns[number, place], seat)
            vector[_at(pawns + (number * PAWNS_PER_AREA + place) * rules.players + row)] = 1
    return pawns + AREAS * PAWNS_PER_AREA * rules.players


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
def _lacking_of(rules: Any, state: Any, seat: int, place: int, loot: int, kind: int) -> Any:
    is_spent = state.discounted >> seat & 1 and place == state.area >> 1
    due = price(rules, loot, kind, -1 if is_spent else state.specialities[seat])
    return max(0, due - state.hands[seat, rules.cost[loot, kind, 0]])


@compiled
def _lacking(rules: Any, state: Any, seat: int, place: int, loot: int) -> Any:
    total = 0
    for kind in range(rules.cost_kinds[loot]):
        total += _lacking_of(rules, state, seat, place, loot, kind)
    return total


@compiled
def _observe_loot(rules: Any, state: Any, seat: int, vector: Any, at: int) -> Any:
    """Also what the loot on show adds to the last two parts, so that it is priced once."""
    count = rules.loot_count
    discards, values, nearness, goods = at + 2 * count, at + 3 * count, at + 4 * count, at + 5 * count
    needs, prospects = len(vector) - _PROSPECTS - rules.tool_count, len(vector) - _PROSPECTS
    for place in range(2):
        for shown in range(state.shown_loot_count[place]):
            loot = state.shown_loot[place, shown]
            lacking = _lacking(rules, state, seat, place, loot)
            vector[_at(at + place * count + loot)], vector[_at(nearness + loot)] = 1, 1 / (1 + lacking)
            vector[_at(prospects + 2 * place + (lacking & 1))] += lacking < 2
            weight = 1 if lacking == 1 else 1 / _COUNT
            for kind in range(rules.cost_kinds[loot]):
                is_lacking = _lacking_of(rules, state, seat, place, loot, kind) > 0
                vector[_at(needs + rules.cost[loot, kind, 0])] += is_lacking * weight
    for card in range(state.discard_sizes[LOOT]):
        vector[_at(discards + state.loot_discards[card])] = 1
    for loot in range(count):
        vector[_at(values + loot)] = state.revealed[loot] * state.values[loot] / _COUNT
    for other in range(rules.players):
        for held in range(state.goods_count[other]):
            loot = state.goods[other, held]
            vector[_at(goods + _row_of(rules, other, seat) * count + loot)] = 1
            if other == seat:
                vector[_at(values + loot)] = state.values[loot] / _COUNT
    return goods + rules.players * count


@compiled
def _observe_fences(rules: Any, state: Any, seat: int, vector: Any, at: int) -> Any:
    count = rules.fence_count
    for shown in range(state.shown_fence_count):
        fence, buys = state.shown_fences[shown], False
        for held in range(state.goods_count[seat]):
            buys |= rules.sell_actions[state.goods[seat, held], fence] >= 0
        vector[_at(at + fence)], vector[_at(at + 2 * count + fence)] = 1, buys
    for card in range(state.discard_sizes[FENCES]):
        vector[_at(at + count + state.fence_discards[card])] = 1
    return at + 3 * count


@compiled
def _observe_sums(rules: Any, state: Any, seat: int, vector: Any, at: int) -> None:
    for area in range(AREAS):
        own = 0
        for place in range(state.pawn_counts[area]):
            own += state.pawns[area, place] == seat
        vector[_at(at + 2 * area)], vector[_at(at + 2 * area + 1)] = state.pawn_counts[area] / _COUNT, own
    for held in range(state.goods_count[seat]):
        is_wanted = False
        for shown in range(state.shown_fence_count):
            is_wanted |= rules.sell_actions[state.goods[seat, held], state.shown_fences[shown]] >= 0
        vector[-1] += is_wanted

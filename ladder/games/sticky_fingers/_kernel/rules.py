"""The rules of Sticky Fingers, for a packed state."""

from typing import Any

import numpy as np

from ladder.games.kernel_tools import below, compiled
from ladder.games.sticky_fingers._kernel.decks import discard, draw_card, draw_tool, remove
from ladder.games.sticky_fingers._kernel.records import (
    AREAS,
    BURN,
    FENCES,
    LOOT,
    OVER,
    PAWN,
    PAWNS_PER_AREA,
    PAWNS_PER_SEAT,
    SEATS,
    SELL,
    SKIP,
    STEAL,
    TAKE,
    TOOLS,
    TRADE,
)


@compiled
def start(rules: Any, state: Any) -> None:
    state.fingerprint = rules.fingerprint
    state.round = state.due = state.discounted = state.shown_fence_count = 0
    for place in range(2):
        state.shown_tool_count[place] = state.shown_loot_count[place] = 0
    for tool in range(rules.tool_count):
        state.tool_discards[tool] = rules.copies[tool]
        state.shown_tools[0, tool] = state.shown_tools[1, tool] = 0
    for deck in range(3):
        state.deck_sizes[deck] = state.discard_sizes[deck] = 0
    for fence in range(rules.fence_count):
        discard(state, FENCES, state.fence_discards, fence)
    for at in range(rules.loot_count):  # each group's values are shuffled as they are dealt
        loot, first = rules.grouped_loot[at], rules.group_start[at]
        other = rules.grouped_loot[first + below(state, at - first + 1)]
        state.values[loot] = state.values[other]
        state.values[other], state.revealed[loot] = rules.grouped_values[at], 0
        discard(state, LOOT, state.loot_discards, at)
    taken = 0
    for seat in range(rules.players):
        speciality = below(state, rules.tool_count)
        while taken >> speciality & 1:
            speciality = below(state, rules.tool_count)
        taken |= 1 << speciality
        state.specialities[seat] = speciality
        state.scores[seat] = state.ranks[seat] = state.hand_sizes[seat] = state.goods_count[seat] = 0
        for tool in range(rules.tool_count):
            state.hands[seat, tool] = state.taken_in_the_open[seat, tool] = 0
        _draw_tools(rules, state, seat, rules.starting_tools[seat])
    _begin_round(rules, state)


@compiled
def _copy_first(count: int, source: Any, target: Any) -> None:
    for at in range(count):
        target[at] = source[at]


@compiled
def copy(rules: Any, source: Any, target: Any) -> None:
    """Only what is in use, which is a small part of the record."""
    target.fingerprint, target.random, target.seat = source.fingerprint, source.random, source.seat
    target.legal_count, target.phase, target.area = source.legal_count, source.phase, source.area
    target.pawn, target.due, target.round = source.pawn, source.due, source.round
    target.unplaced, target.trade, target.discounted = source.unplaced, source.trade, source.discounted
    target.shown_fence_count, target.trades_used = source.shown_fence_count, source.trades_used
    for at in range(SEATS):  # of which there are as many as areas, and places on a display
        target.scores[at], target.ranks[at] = source.scores[at], source.ranks[at]
        target.specialities[at], target.hand_sizes[at] = source.specialities[at], source.hand_sizes[at]
        target.goods_count[at], target.shown_fences[at] = source.goods_count[at], source.shown_fences[at]
        target.pawn_counts[at] = source.pawn_counts[at]
        _copy_first(PAWNS_PER_AREA, source.pawns[at], target.pawns[at])
    for seat in range(rules.players):
        _copy_first(rules.tool_count, source.hands[seat], target.hands[seat])
        _copy_first(rules.tool_count, source.taken_in_the_open[seat], target.taken_in_the_open[seat])
        _copy_first(source.goods_count[seat], source.goods[seat], target.goods[seat])
    for place in range(2):
        target.shown_tool_count[place] = source.shown_tool_count[place]
        target.shown_loot_count[place] = source.shown_loot_count[place]
        _copy_first(SEATS, source.shown_loot[place], target.shown_loot[place])
        _copy_first(rules.tool_count, source.shown_tools[place], target.shown_tools[place])
    _copy_first(3, source.deck_sizes, target.deck_sizes)
    _copy_first(3, source.discard_sizes, target.discard_sizes)
    _copy_first(rules.tool_count, source.tool_discards, target.tool_discards)
    _copy_first(rules.loot_count, source.revealed, target.revealed)
    _copy_first(rules.loot_count, source.values, target.values)
    _copy_first(source.deck_sizes[TOOLS], source.tool_deck, target.tool_deck)
    _copy_first(source.deck_sizes[LOOT], source.loot_deck, target.loot_deck)
    _copy_first(source.deck_sizes[FENCES], source.fence_deck, target.fence_deck)
    _copy_first(source.discard_sizes[LOOT], source.loot_discards, target.loot_discards)
    _copy_first(source.discard_sizes[FENCES], source.fence_discards, target.fence_discards)
    _copy_first(source.legal_count, source.legal, target.legal)


@compiled
def apply(rules: Any, state: Any, action: int) -> None:
    """`action` must be legal."""
    seat, verb, what = state.seat, rules.actions[action, 0], rules.actions[action, 1]
    if verb == PAWN:
        _place_pawn(rules, state, what)
        return
    if verb == TAKE:
        state.shown_tools[state.area >> 1, what] -= 1
        state.shown_tool_count[state.area >> 1] -= 1
        state.hands[seat, what] += 1
        state.taken_in_the_open[seat, what] += 1
        state.hand_sizes[seat] += 1
        state.due -= 1
    elif verb == SKIP:
        state.due = 0
    elif verb == BURN:
        _spend(state, what, 1)
        state.due -= 1
        if not state.due:
            _draw_tools(rules, state, seat, rules.trades[state.trade, 1])
    elif verb == TRADE:
        state.trades_used |= np.uint64(1 << what)
        state.phase, state.trade, state.due = BURN, what, rules.trades[what, 0]
    elif verb == STEAL:
        _steal(rules, state, what)
    else:
        _sell(rules, state, what, rules.actions[action, 2])
    if state.due:
        _offer(rules, state)
    else:
        _next_pawn(rules, state, state.area, state.pawn + 1)


@compiled
def _place_pawn(rules: Any, state: Any, area: int) -> None:
    state.pawns[area, state.pawn_counts[area]] = state.seat
    state.pawn_counts[area] += 1
    state.unplaced -= 1
    if not state.unplaced:
        _next_pawn(rules, state, 0, 0)
        return
    state.seat = 0 if state.seat + 1 == rules.players else state.seat + 1
    if state.pawn_counts[area] == PAWNS_PER_AREA:
        state.legal_count = remove(state.legal, state.legal_count, rules.pawn_actions[area])


@compiled
def _draw_tools(rules: Any, state: Any, seat: int, count: int) -> None:
    for _ in range(count):
        tool = draw_tool(rules, state)
        if tool < 0:
            return
        state.hands[seat, tool] += 1
        state.hand_sizes[seat] += 1


@compiled
def _spend(state: Any, tool: int, count: int) -> None:
    seat = state.seat
    state.hands[seat, tool] -= count
    state.hand_sizes[seat] -= count
    state.taken_in_the_open[seat, tool] = max(0, state.taken_in_the_open[seat, tool] - count)
    state.tool_discards[tool] += count


@compiled
def price(rules: Any, loot: int, kind: int, free_tool: int) -> Any:
    """How many of the `kind`-th tool in that loot's cost must be paid."""
    count = rules.cost[loot, kind, 1]
    return count - (rules.cost[loot, kind, 0] == free_tool) * (count if rules.is_always_free else 1)


@compiled
def _free_tool(state: Any) -> Any:
    return -1 if state.discounted >> state.seat & 1 else state.specialities[state.seat]


@compiled
def _steal(rules: Any, state: Any, loot: int) -> None:
    seat, place, free_tool = state.seat, state.area >> 1, _free_tool(state)
    for kind in range(rules.cost_kinds[loot]):
        tool = rules.cost[loot, kind, 0]
        _spend(state, tool, price(rules, loot, kind, free_tool))
        if tool == free_tool and not rules.is_always_free:
            state.discounted |= 1 << seat
    state.shown_loot_count[place] = remove(state.shown_loot[place], state.shown_loot_count[place], loot)
    if rules.is_chest[loot]:
        _cash(state, loot, 0)
    else:
        state.goods[seat, state.goods_count[seat]] = loot
        state.goods_count[seat] += 1


@compiled
def _sell(rules: Any, state: Any, loot: int, fence: int) -> None:
    seat = state.seat
    state.goods_count[seat] = remove(state.goods[seat], state.goods_count[seat], loot)
    state.shown_fence_count = remove(state.shown_fences, state.shown_fence_count, fence)
    discard(state, FENCES, state.fence_discards, fence)
    _cash(state, loot, rules.bonus[fence])


@compiled
def _cash(state: Any, loot: int, bonus: int) -> None:
    state.scores[state.seat] += state.values[loot] + bonus
    state.revealed[loot] = 1
    discard(state, LOOT, state.loot_discards, loot)


@compiled
def _next_pawn(rules: Any, state: Any, area: int, pawn: int) -> None:
    """Give the move to the first pawn at or after this one, or end the round."""
    while pawn == state.pawn_counts[area]:
        state.discounted = 0
        area, pawn = area + 1, 0
        if area == AREAS:
            _end_round(rules, state)
            return
    state.area, state.pawn, state.seat = area, pawn, state.pawns[area, pawn]
    state.phase = rules.area_phases[area]
    state.due = rules.tools_per_pawn if state.phase == TAKE else 0
    _offer(rules, state)


@compiled
def _offer(rules: Any, state: Any) -> None:
    """Each action is written, and then counted if it is legal, which spares the processor a guess."""
    seat, phase, legal, place = state.seat, state.phase, state.legal, state.area >> 1
    legal[0], count = rules.skip, np.uint64(phase != TAKE and phase != BURN)
    if phase == TAKE:
        for tool in range(rules.tool_count):
            legal[count] = rules.take_actions[tool]
            count += np.uint64(state.shown_tools[place, tool] > 0)
        if not count:
            legal[0], count = rules.skip, np.uint64(1)
    elif phase == BURN:
        for tool in range(rules.tool_count):
            legal[count] = rules.burn_actions[tool]
            count += np.uint64(state.hands[seat, tool] > 0)
    elif phase == TRADE:
        for trade in range(rules.trade_count):
            legal[count] = rules.trade_actions[trade]
            is_free = ~np.int64(state.trades_used) >> trade & 1
            count += np.uint64(is_free & (rules.trades[trade, 0] <= state.hand_sizes[seat]))
    elif phase == STEAL:
        free_tool = _free_tool(state)
        for at in range(state.shown_loot_count[place]):
            loot, can_pay = state.shown_loot[place, at], True
            for kind in range(rules.cost_kinds[loot]):
                can_pay &= state.hands[seat, rules.cost[loot, kind, 0]] >= price(rules, loot, kind, free_tool)
            legal[count] = rules.steal_actions[loot]
            count += np.uint64(can_pay)
    elif phase == SELL:
        for held in range(state.goods_count[seat]):
            for at in range(state.shown_fence_count):
                legal[count] = action = rules.sell_actions[state.goods[seat, held], state.shown_fences[at]]
                count += np.uint64(action >= 0)
    state.legal_count = count


@compiled
def _end_round(rules: Any, state: Any) -> None:
    state.area, state.pawn = -1, 0
    is_over = state.round == rules.max_rounds
    for seat in range(rules.players):
        is_over |= state.scores[seat] >= rules.target
    if not is_over:
        _begin_round(rules, state)
        return
    state.phase, state.legal_count = OVER, 0
    for seat in range(rules.players):
        state.ranks[seat] = 1
        for other in range(rules.players):
            state.ranks[seat] += state.scores[other] > state.scores[seat]


@compiled
def _begin_round(rules: Any, state: Any) -> None:
    for area in range(AREAS):
        state.pawn_counts[area], state.legal[area] = 0, rules.pawn_actions[area]
        _top_up(rules, state, rules.area_phases[area], area >> 1)
    state.seat = state.round % rules.players
    state.round += 1
    state.phase, state.area, state.pawn, state.trades_used = PAWN, -1, 0, 0
    state.legal_count, state.unplaced = AREAS, PAWNS_PER_SEAT * rules.players


@compiled
def _top_up(rules: Any, state: Any, phase: int, place: int) -> None:
    if phase == TAKE:
        while state.shown_tool_count[place] < rules.tool_display:
            tool = draw_tool(rules, state)
            if tool < 0:
                return
            state.shown_tools[place, tool] += 1
            state.shown_tool_count[place] += 1
    elif phase == STEAL:
        while state.shown_loot_count[place] < rules.players:
            loot = draw_card(state, LOOT, state.loot_deck, state.loot_discards)
            if loot < 0:
                return
            state.shown_loot[place, state.shown_loot_count[place]] = loot
            state.shown_loot_count[place] += 1
    elif phase == SELL:
        while state.shown_fence_count < rules.players:
            fence = draw_card(state, FENCES, state.fence_deck, state.fence_discards)
            if fence < 0:
                return
            state.shown_fences[state.shown_fence_count] = fence
            state.shown_fence_count += 1

"""Tries each move on many guesses at the hidden cards, and plays each out greedily, in compiled code."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

import ladder.fast
from ladder import Bot
from ladder.fast import Kernel
from ladder.games.sticky_fingers import Game, Move, View

play, copy, reseed, below = Kernel.play, Kernel.copy, Kernel.reseed, Kernel.below
PAWN, TAKE, STEAL, TRADE, BURN, SELL = range(6)  # the verbs in `rules.actions`

# It allocates nothing, so Numba need not count references, which is slow.
compiled: Callable[[Callable[..., Any]], Callable[..., Any]] = njit(_nrt=False)


@compiled
def lacking(rules: Any, state: Any, loot: int, only: int) -> Any:
    """How many tools the mover lacks for this loot: of `only` that kind, or with -1 of any."""
    count = 0
    for kind in range(rules.cost_kinds[loot]):
        tool = rules.cost[loot, kind, 0]
        if tool != state.specialities[state.seat] and (only < 0 or tool == only):
            count += max(0, rules.cost[loot, kind, 1] - state.hands[state.seat, tool])
    return count


@compiled
def need(rules: Any, state: Any, tool: int) -> Any:
    """How much the loot on show calls for this tool."""
    total = 0
    for at in range(state.shown_loot_count[0]):
        loot = state.shown_loot[0, at]
        if lacking(rules, state, loot, tool):
            total += 3 if lacking(rules, state, loot, -1) == 1 else 1
    return total - state.hands[state.seat, tool] - 3 * (tool == state.specialities[state.seat])


@compiled
def area_worth(rules: Any, state: Any, area: int) -> Any:
    mine, phase = 0, rules.area_phases[area]
    for place in range(state.pawn_counts[area]):
        mine += state.pawns[area, place] == state.seat
    if phase == SELL:
        return 4 * (state.goods_count[state.seat] > mine)
    if phase == STEAL:
        within_reach = 0
        for at in range(state.shown_loot_count[area >> 1]):
            within_reach += lacking(rules, state, state.shown_loot[area >> 1, at], -1) == 0
        return 4 * (within_reach > mine)
    if phase == TAKE:
        return 2 * (state.pawn_counts[area] * rules.tools_per_pawn < state.shown_tool_count[area >> 1])
    return 2 if state.pawn_counts[area] < 2 else 0


@compiled
def worth(rules: Any, state: Any, action: int) -> Any:
    verb, what = rules.actions[action, 0], rules.actions[action, 1]
    if verb == PAWN:
        return area_worth(rules, state, what)
    if verb in (TAKE, BURN):
        return need(rules, state, what) * (1 if verb == TAKE else -1)
    if verb == STEAL:
        return 2 - rules.is_chest[what] + rules.cost_kinds[what]
    if verb == TRADE:
        return 1 + 2 * (rules.trades[what, 1] - rules.trades[what, 0])
    return 1 + state.values[what] + rules.bonus[rules.actions[action, 2]] if verb == SELL else 0


@compiled
def total_result(rules: Any, guess: Any, state: Any, first: int, seed: int, playouts: int) -> Any:
    """Of the mover, after `first`: a lead counts up to ten either way, and being ahead as five more."""
    total = 0
    for playout in range(playouts):
        copy(rules, guess, state)
        reseed(state, seed + playout)  # the same luck for each move
        action: Any = np.int64(first)
        while action >= 0:
            play(rules, state, action)
            action, best = np.int64(-1), -(10**9)
            for at in range(state.legal_count):
                merit = 64 * worth(rules, state, np.int64(state.legal[at])) + below(state, 80)
                if merit > best:
                    action, best = np.int64(state.legal[at]), merit
        for rival in range(rules.players):
            lead = state.scores[guess.seat] - state.scores[rival]
            total += max(-10, min(10, lead)) + 5 * np.sign(lead)
    return total


class StickySearch(Bot[Game]):
    games = ("sticky-fingers",)

    def __init__(self, guesses: int = 120, playouts: int = 8) -> None:
        self.kernel = ladder.fast.kernel(self.game)
        # So many at two seats. A larger table's matches are longer, and its turns have more moves.
        self.guesses, self.playouts = max(1, guesses * 2 // self.game.players), playouts

    def act(self, view: View) -> Move:
        totals = dict.fromkeys(view.legal, 0)
        actions = [self.game.actions.index(move) for move in view.legal]
        scratch = np.zeros(1, self.kernel.dtype)[0]
        for _ in range(self.guesses):
            guess, seed = self.kernel.pack(self.game.sample(view, self.rng)), self.rng.getrandbits(48)
            for move, action in zip(view.legal, actions):
                totals[move] += total_result(self.kernel.rules, guess, scratch, action, seed, self.playouts)
            if self.time_left() < 0.25:  # only on a slow machine, or with long matches
                break
        return max(view.legal, key=totals.__getitem__)


# Compile now, under the limit for loading. One compilation serves all rules.
_kernel = ladder.fast.kernel(ladder.game("sticky-fingers"))
_state = _kernel.pack(_kernel.game.start())
total_result(_kernel.rules, _state, _state, 0, 0, 0)

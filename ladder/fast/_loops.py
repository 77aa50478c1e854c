"""What works on any game's records. Numba picks the game by the record's type, as it compiles."""

from collections.abc import Callable
from operator import index
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, int64, void
from numba.extending import intrinsic, overload, register_jitable
from numba.types import Record

from ladder.games.contract import IllegalMoveError
from ladder.games.kernel_tools import below, compiled, draw, kept, reseed
from ladder.games.registry import game_module, games_in_use

NO_ACTION = -1
COUNTER_SPACING = 16  # so that no two threads' counters share a cache line
_FEWEST_ROWS = 64  # that a thread takes at a time
_LOOKS_BEFORE_SLEEPING = 10_000  # which take longer than a run of that many rows
_ROWS_AHEAD = 24  # which take about as long as memory needs to come from another core

# A game's kernel has the record types RULES and STATE, Packer, rules_of, and the four functions named below.
KERNELS = {name: module for name in games_in_use() if (module := game_module(name, "_kernel"))}
_OTHER_RULES = "this state is of other rules than these; pack it with the kernel that has them"


def _by_game(name: str) -> Callable[..., None]:
    """Stand for the function of this name in every kernel. Its first arguments are the rules and a state."""
    by_types = {
        (from_dtype(one.RULES), from_dtype(one.STATE)): getattr(one, name) for one in KERNELS.values()
    }

    def either(rules: Any, state: Any, *rest: Any) -> None:
        raise NotImplementedError("only compiled code calls this")

    def choose(rules: Any, state: Any, *rest: Any) -> Any:
        chosen = by_types.get((rules, state))
        if not chosen or any(isinstance(one, Record) and one != state for one in rest):
            raise TypeError(_OTHER_RULES)
        return lambda rules, state, *rest: chosen(rules, state, *rest)

    overload(either, jit_options={"_nrt": False}, strict=False)(choose)
    return either


_start = _by_game("start")
_copy = _by_game("copy")
_apply = _by_game("apply")
_observe = _by_game("observe")


def as_seed(seed: int) -> np.uint64:
    return np.uint64(index(seed) % 2**64)


@compiled
def _check(rules: Any, state: Any) -> None:
    if state.fingerprint != rules.fingerprint:
        raise ValueError(_OTHER_RULES)


@compiled
def _is_legal(state: Any, action: int) -> bool:
    found = False
    for at in range(state.legal_count):
        found |= state.legal[at] == action
    return found


@register_jitable  # type: ignore[untyped-decorator,unused-ignore]
def legal(state: Any) -> Any:
    """Return the legal moves' indexes in `game.actions`, in any order. The next move overwrites the array."""
    # Python runs this as it stands, so that its slice keeps the record alive; a compiled one would not.
    return state["legal"][: state["legal_count"]]


@kept
def play(rules: Any, state: Any, action: Any) -> None:
    """Make one move, given by its index in `game.actions`. An illegal one raises `IllegalMoveError`."""
    _check(rules, state)
    if not _is_legal(state, action):
        raise IllegalMoveError("that action is not legal now")
    _play_legal(rules, state, np.int64(action))


@kept
def _play_legal(rules: Any, state: Any, action: Any) -> None:
    """Kept apart, or each new type of action would compile all the rules again."""
    _apply(rules, state, action)


@kept
def copy(rules: Any, source: Any, target: Any) -> None:
    """Copy `source` over `target`. Its generator is copied too, so `reseed` a copy that should differ."""
    _check(rules, source)
    _copy(rules, source, target)


@kept
def playout(rules: Any, state: Any) -> Any:
    """Play random moves until the match ends, and return how many were played."""
    _check(rules, state)
    steps = 0
    while state.legal_count:
        _apply(rules, state, np.int64(state.legal[below(state, state.legal_count)]))
        steps += 1
    return steps


@kept
def playouts(rules: Any, state: Any, scratch: Any, ranks: Any) -> Any:
    """One for each row of `ranks`. Gives the number of steps."""
    steps = 0
    for row in range(len(ranks)):
        copy(rules, state, scratch)
        scratch.random = draw(state)
        steps += playout(rules, scratch)
        for seat in range(rules.players):
            ranks[row, seat] = scratch.ranks[seat]
    return steps


@kept
def start_all(rules: Any, states: Any, seed: Any) -> None:
    reseed(states[0], seed)
    for row in range(1, len(states)):
        states[row].random = draw(states[0])
    for row in range(len(states)):
        _start(rules, states[row])


@kept
def first_illegal(legal_bits: Any, actions: Any) -> int:
    """Its row, or -1."""
    for row in range(len(actions)):
        action = actions[row]
        if not (0 <= action < 8 * legal_bits.shape[1] and legal_bits[row, action >> 3] >> (action & 7) & 1):
            return row
    return -1


@intrinsic  # type: ignore[untyped-decorator]
def _atomic_add(typing: Any, counters: Any, at: Any, amount: Any) -> Any:
    """Add to `counters[at]`, and return what it was, with no other thread in between."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(counters)(context, builder, values[0])
        return builder.atomic_rmw("add", builder.gep(array.data, [values[1]]), values[2], "seq_cst")

    return int64(counters, int64, int64), build


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(typing: Any, arrays: Any, row: Any) -> Any:
    """Tell the processor that this row of each array will soon be used. A row past the end is harmless."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        to_write, keep_near, is_data = flag(1), flag(3), flag(1)
        for at, array in enumerate(arrays):
            rows = context.make_array(array)(context, builder, builder.extract_value(values[0], at))
            offset = builder.mul(values[1], builder.extract_value(rows.strides, 0))
            address = builder.gep(builder.bitcast(rows.data, pointer), [offset])
            builder.call(prefetch, [address, to_write, keep_near, is_data])

    return void(arrays, int64), build


@kept
def step_all(rules: Any, arrays: Any, next_rows: Any, ends: Any, finished: Any, thread: int) -> None:
    """Each thread steps its own part of the rows. It then helps the others, since cores differ in speed."""
    stepped = 0
    for turn in range(len(ends)):
        part = (thread + turn) % len(ends)
        while True:
            # Long runs of rows are quicker, and short ones at the end let the threads finish together.
            # The counter may be stale here, which changes only the length of the run.
            count = max(_FEWEST_ROWS, (ends[part] - next_rows[part * COUNTER_SPACING]) // 3)
            first = _atomic_add(next_rows, part * COUNTER_SPACING, count)
            if first >= ends[part]:
                break
            end = min(ends[part], first + count)
            _step_rows(rules, arrays, first, end)
            stepped += end - first
    _atomic_add(finished, 0, stepped)


@kept
def soon_reaches(counter: Any, total: int) -> bool:
    """For the other threads' last rows, which take less time than going to sleep and being woken."""
    looks = _LOOKS_BEFORE_SLEEPING
    while looks and _atomic_add(counter, 0, 0) < total:
        looks -= 1
    return looks > 0


@compiled
def _step_rows(rules: Any, arrays: Any, first: int, end: int) -> None:
    """The actions must be legal. Forced moves are played too, since no bot is asked for those."""
    states, actions, seats, masks, legal_bits, vectors, scores, rewards, done = arrays
    for row in range(first, end):
        _prefetch((actions, masks, legal_bits), row + _ROWS_AHEAD)  # the caller's core used these last
        _fill_with_zeros(masks[row])
        _fill_with_zeros(legal_bits[row])
        state, action = states[row], actions[row]
        while action != NO_ACTION:
            _apply(rules, state, action)
            action = np.int64(state.legal[0]) if state.legal_count == 1 else NO_ACTION
        done[row] = not state.legal_count
        _reward(rules, state, rewards[row])
        if done[row]:
            _start(rules, state)
        seats[row] = state.seat
        for seat in range(rules.players):
            scores[row, seat] = state.scores[seat]
        for at in range(state.legal_count):
            action = np.int64(state.legal[at])
            masks[row, action] = True
            legal_bits[row, action >> 3] |= 1 << (action & 7)
        _fill_with_zeros(vectors[row])
        _observe(rules, state, np.int64(state.seat), vectors[row])


@compiled
def _fill_with_zeros(array: Any) -> None:
    for at in range(len(array)):
        array[at] = 0


@compiled
def _reward(rules: Any, state: Any, rewards: Any) -> None:
    """At the end: the share of rivals that a seat is ahead of, less the share that it is behind."""
    for seat in range(rules.players):
        lead = 0
        for other in range(0 if state.legal_count else rules.players):
            lead += np.sign(state.ranks[other] - state.ranks[seat])
        rewards[seat] = lead / (rules.players - 1)

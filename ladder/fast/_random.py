"""Each state's own generator, SplitMix64. Its stream is a released format."""

from typing import Any

import numpy as np

from ladder.fast._compiling import compiled, kept

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@compiled
def _mixed(number: Any) -> Any:
    number = (number ^ (number >> np.uint64(30))) * _FIRST
    number = (number ^ (number >> np.uint64(27))) * _SECOND
    return number ^ (number >> np.uint64(31))


@compiled
def draw(state: Any) -> Any:
    state.random += _STEP
    return _mixed(state.random)


@kept
def reseed(state: Any, seed: Any) -> None:
    """Start the state's random generator again from this seed."""
    state.random = _mixed(np.uint64(seed))


@kept
def below(state: Any, bound: int) -> Any:
    """Draw a whole number from 0 to `bound` - 1 from the state's generator. `bound` may be 1 to 2**32."""
    return np.int64(((draw(state) >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@compiled
def shuffle(state: Any, cards: Any, count: int) -> None:
    """The first `count` of them."""
    for last in range(count - 1, 0, -1):
        pick = below(state, last + 1)
        cards[last], cards[pick] = cards[pick], cards[last]

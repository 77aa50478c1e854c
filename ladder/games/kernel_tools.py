"""What every game's kernel is built from: the compiler's settings, a random generator, and packing.

Each packed state has its own generator, SplitMix64, whose stream is a released format.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from numba import njit

from ladder.core.hashing import short_hash
from ladder.games.contract import AnyGame, AnyState
from ladder.games.registry import game_file, games_in_use

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent
_SOURCE_FILES = sorted([*_PACKAGE.glob("fast/*.py"), *_PACKAGE.glob("games/**/*.py")])
# With their paths, since Numba's cache names a kernel's module, and that name depends on where the game lies.
_OTHER_GAMES = [
    code.encode() + bytes(kernel)
    for name, code in games_in_use().items()
    if code and (kernel := game_file(name, "_kernel.py") or game_file(name, "_kernel"))
]
_SOURCES = short_hash(b"".join([*(path.read_bytes() for path in _SOURCE_FILES), *_OTHER_GAMES]))

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def compiled(function: F) -> F:
    """For a function that allocates nothing, and so can do without Numba's slow reference counting."""
    return cast(F, njit(_nrt=False, nogil=True, error_model="numpy")(function))


def kept(function: F) -> F:
    """As `compiled`, for one that is called from outside. Its machine code is kept on disk, if it can be."""
    # Numba names its cache by this. It sees a change in the function's own file, but not in what that calls.
    function.__qualname__ += f"_{_SOURCES}"
    dispatcher: Any = compiled(function)
    with suppress(RuntimeError):  # there is nowhere to write
        dispatcher.enable_caching()
    return cast(F, dispatcher)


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


def new_rules(game: AnyGame, dtype: np.dtype[np.void]) -> Any:
    rules = np.zeros(1, dtype)[0]
    rules["fingerprint"] = int(
        short_hash(msgspec.msgpack.encode((game.players, game.rules), order="sorted")), 16
    )
    rules["players"], rules["target"] = game.players, game.rules.target
    return rules


def put(array: Any, items: Iterable[Any]) -> int:
    """Write the items at the start of the array, and return their number."""
    if listed := list(items):
        array[: len(listed)] = listed
    return len(listed)


def bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def pack_common_fields(state: AnyState, actions: dict[str, int], rules: Any, packed: Any) -> None:
    packed["fingerprint"], packed["seat"] = rules["fingerprint"], state.seat
    packed["legal_count"] = put(packed["legal"], (actions[move] for move in state.legal))
    put(packed["scores"], state.scores)
    put(packed["ranks"], state.ranks or ())

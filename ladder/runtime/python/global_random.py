"""Seed the generators that a bot can use without naming one: those of `random`, NumPy, PyTorch and Numba."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple

from ladder.runtime.python import libraries


class _Generator(NamedTuple):
    seed: Callable[[int], object]
    get_state: Callable[[], Any]
    set_state: Callable[[Any], object]


def _loaded_generators() -> Iterator[_Generator]:
    if numpy := sys.modules.get("numpy"):
        with suppress(AttributeError):  # a bot's own module of that name
            yield _Generator(numpy.random.seed, numpy.random.get_state, numpy.random.set_state)
    if torch := sys.modules.get("torch"):
        with suppress(AttributeError):
            generator = torch.default_generator
            yield _Generator(generator.manual_seed, generator.get_state, generator.set_state)


def seed_for_import() -> None:
    random.seed(0)
    _seed_libraries(0)


def seed_for_match(seed: int) -> None:
    random.seed(seed + 1)  # not the stream of self.rng
    _seed_libraries(seed % 2**32)


def _seed_libraries(seed: int) -> None:
    if "numpy" not in sys.modules:  # which the others all need
        return
    for generator in _loaded_generators():
        generator.seed(seed)
    if libraries.seed_numba:
        libraries.seed_numba(seed)


class GlobalRandom:
    """One bot's state of those generators, where bots share a process. Numba's cannot be set aside."""

    active: ClassVar["GlobalRandom"]
    callers: ClassVar["GlobalRandom"]  # that of the program that the bots run in

    def __init__(self) -> None:
        self._states: list[tuple[Callable[[Any], object], Any]] = []

    def activate(self) -> None:
        if self is GlobalRandom.active:
            return
        GlobalRandom.active._states = [
            (random.setstate, random.getstate()),
            *((generator.set_state, generator.get_state()) for generator in _loaded_generators()),
        ]
        for set_state, state in self._states:
            set_state(state)
        GlobalRandom.active = self


GlobalRandom.active = GlobalRandom.callers = GlobalRandom()

"""Many matches on a compiled kernel, stepped at once."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ladder.core.errors import UsageError
from ladder.fast import _loops, kernel
from ladder.games.contract import AnyGame, IllegalMoveError
from ladder.learn._observer import Observer
from ladder.runtime import machine

_MAX_SIZE = 100_000


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """By process, since threads do not survive a fork."""
    return ThreadPoolExecutor(threads)


class Batch:
    """Many matches that are stepped together.

    The arrays `seat`, `mask`, `observation` and `scores` have one row for each match. Each step makes
    new arrays, so you may keep the old ones.
    """

    def __init__(self, game: AnyGame, size: int, seed: int, threads: int | None) -> None:
        if not 1 <= size <= _MAX_SIZE:
            raise UsageError(f"size is {size}; give 1 to {_MAX_SIZE:,}")
        if threads is not None and threads < 1:
            raise UsageError(f"threads is {threads}; give at least 1, or None for every core")
        self.game, self.size = game, size
        self._kernel, self._width = kernel(game), Observer(game).size
        self._states = np.zeros(size, self._kernel.dtype)
        # One thread checks all the actions, so it reads a small copy of the masks that no caller can change.
        self._legal_bits = np.zeros((size, len(game.actions) // 8 + 1), np.uint8)
        threads = min(size, threads or machine.usable_cpus())
        self._bounds = np.arange(threads + 1, dtype=np.int64) * size // threads  # of each thread's rows
        _loops.start_all(self._kernel.rules, self._states, _loops.as_seed(seed))
        self._step(np.full(size, _loops.NO_ACTION, np.int64))

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Make one move in each match, and return each seat's reward and whether each match ended.

        A match that ends is replaced by a new one. If any action is illegal, this raises
        `IllegalMoveError`, and no match moves.
        """
        chosen = np.asarray(actions)
        if chosen.shape != (self.size,) or chosen.dtype.kind not in "iu":
            raise UsageError(
                f"actions must be {self.size} whole numbers, not {chosen.dtype} of shape {chosen.shape}"
            )
        chosen = chosen.astype(np.int64)
        if (row := _loops.first_illegal(self._legal_bits, chosen)) >= 0:
            raise IllegalMoveError(
                f"action {chosen[row]} is not legal in match {row}; choose one that its mask allows"
            )
        return self._step(chosen)

    def _step(self, actions: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        size, players = self.size, self.game.players
        self.seat = np.empty(size, np.int64)
        self.mask = np.empty((size, len(self.game.actions)), np.bool_)
        self.observation = np.empty((size, self._width), np.float32)
        self.scores = np.empty((size, players), np.int32)
        rewards, done = np.empty((size, players), np.float32), np.empty(size, np.bool_)
        arrays: Any = (
            self._states,
            actions,
            self.seat,
            self.mask,
            self._legal_bits,
            self.observation,
            self.scores,
            rewards,
            done,
        )
        next_rows, ends = self._bounds[:-1].repeat(_loops.COUNTER_SPACING), self._bounds[1:]
        finished = np.zeros(1, np.int64)
        work = partial(_loops.step_all, self._kernel.rules, arrays, next_rows, ends, finished)
        others = [_pool(os.getpid(), len(ends)).submit(work, thread) for thread in range(1, len(ends))]
        work(0)
        # A helper may return later, since it has no rows left to touch. But helpers must not queue up.
        have_begun = all(other.running() or other.done() for other in others)
        if not (have_begun and _loops.soon_reaches(finished, size)):
            for other in others:
                other.result()
        return rewards, done

"""Many matches on a compiled kernel, stepped at once."""

import os
import weakref
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from queue import SimpleQueue
from threading import Thread
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ladder.core.errors import UsageError
from ladder.fast import _loops, kernel
from ladder.games.contract import AnyGame, IllegalMoveError
from ladder.learn._observer import Observer
from ladder.runtime import machine

_MAX_SIZE = 100_000
_HEAD_START = 384  # rows of a quick game that the caller can step while its helpers wake up


_Job = tuple[Callable[[int], None], SimpleQueue[Exception | None]]  # the work, and where to say how it ended


@cache
def _helper(process: int, thread: int) -> SimpleQueue[_Job]:
    """Start a thread, and return its queue. It is by process, since threads do not survive a fork.

    An executor's futures would hold the GIL just when the caller needs it, which slows a quick step.
    """
    jobs: SimpleQueue[_Job] = SimpleQueue()

    def do(work: Callable[[int], None], ended: SimpleQueue[Exception | None]) -> None:
        try:
            work(thread)
            ended.put(None)
        except Exception as error:
            ended.put(error)

    def serve() -> None:
        while True:
            do(*jobs.get())

    Thread(target=serve, daemon=True).start()
    return jobs


class _ArrayPool:
    """Arrays of one shape, whose memory is used again once nothing refers to them or to a view of them.

    Fresh memory is slow to touch, and threads that touch it wait for each other in the kernel.
    """

    def __init__(self, dtype: DTypeLike, *shape: int) -> None:
        self._dtype, self._shape = dtype, shape
        self._spare: deque[NDArray[Any]] = deque(maxlen=2)

    def take(self) -> NDArray[Any]:
        memory = self._spare.pop() if self._spare else np.empty(self._shape, self._dtype)
        # NumPy makes this array, and not `memory`, the base of every view.
        lent = np.asarray(memory.data)
        weakref.finalize(lent, self._spare.append, memory)
        return lent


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
        self._kernel = kernel(game)
        self._masks = _ArrayPool(np.bool_, size, len(game.actions))
        self._observations = _ArrayPool(np.float32, size, Observer(game).size)
        self._states = np.zeros(size, self._kernel.dtype)
        # One thread checks all the actions, so it reads a small copy of the masks that no caller can change.
        self._legal_bits = np.zeros((size, len(game.actions) // 8 + 1), np.uint8)
        threads = min(size, threads or machine.usable_cpus())
        self._bounds = np.linspace(min(_HEAD_START, size // 8), size, threads + 1, dtype=np.int64)
        self._bounds[0] = 0  # of each thread's rows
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
        self.mask: NDArray[np.bool_] = self._masks.take()
        self.observation: NDArray[np.float32] = self._observations.take()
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
        helpers = [_helper(os.getpid(), thread) for thread in range(1, len(ends))]
        ended: SimpleQueue[Exception | None] = SimpleQueue()
        for jobs in helpers:
            jobs.put((work, ended))
        work(0)
        # A helper may return later, since it has no rows left to touch. But helpers must not queue up.
        have_begun = all(jobs.empty() for jobs in helpers)
        if not (have_begun and (finished[0] == size or _loops.soon_reaches(finished, size))):
            for _ in helpers:
                if error := ended.get():
                    raise error
        return rewards, done

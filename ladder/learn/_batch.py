"""Many matches on a compiled kernel, stepped at once."""

import os
import time
import weakref
from collections import deque
from collections.abc import Callable
from copy import deepcopy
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


_stepped_here: "weakref.WeakSet[Batch]" = weakref.WeakSet()  # not a flag on each, which a pickle would carry

_Job = tuple[Callable[[int], None], SimpleQueue[Exception | None]]  # the work, and where to say how it ended


@cache
def _helper(process: int, thread: int) -> SimpleQueue[_Job]:
    """Start a thread, and return its queue. It is by process, since threads do not survive a fork.

    An executor's futures would hold the GIL just when the caller needs it, which slows a quick step.
    """
    jobs: SimpleQueue[_Job] = SimpleQueue()

    def do(work: Callable[[int], None], ended: SimpleQueue[Exception | None]) -> None:
        """A function of its own, so that an idle thread holds none of the last job's arrays."""
        try:
            work(thread)
            ended.put(None)
        except Exception as error:
            ended.put(error)

    def serve() -> None:
        while True:
            do(*jobs.get())

    Thread(target=serve, name=f"ladder-batch-{thread}", daemon=True).start()
    return jobs


class _ArrayPool:
    """Arrays of one shape, whose memory is used again once nothing refers to them or to a view of them.

    Fresh memory is slow to touch, and threads that touch it wait for each other in the kernel.
    """

    def __init__(self, dtype: DTypeLike, *shape: int) -> None:
        self._dtype, self._shape = dtype, shape
        self._loans: deque[tuple[weakref.ref[NDArray[Any]], NDArray[Any]]] = deque(maxlen=3)

    def __reduce__(self) -> tuple[Any, ...]:
        return _ArrayPool, (self._dtype, *self._shape)  # a weak reference cannot be pickled

    def take(self) -> NDArray[Any]:
        # We ask, since a weak reference's callback would swallow a Ctrl-C that came while it ran.
        is_oldest_free = self._loans and self._loans[0][0]() is None
        memory = self._loans.popleft()[1] if is_oldest_free else np.empty(self._shape, self._dtype)
        # With a memoryview in between, NumPy makes this array, and not `memory`, the base of every view.
        lent = np.asarray(memory.data)
        self._loans.append((weakref.ref(lent), memory))
        return lent


class Batch:
    """Many matches that are stepped together.

    The arrays `seat`, `mask`, `observation` and `scores` have one row for each match. Each step makes
    new arrays, so you may keep the old ones.
    """

    seat: NDArray[np.int64]
    mask: NDArray[np.bool_]
    observation: NDArray[np.float32]
    scores: NDArray[np.int32]

    def __init__(self, game: AnyGame, size: int, seed: int, threads: int | None) -> None:
        if not (isinstance(size, int | np.integer) and 1 <= size <= _MAX_SIZE):
            raise UsageError(f"size is {size!r}; give 1 to {_MAX_SIZE:,}")
        if not (threads is None or (isinstance(threads, int | np.integer) and threads >= 1)):
            raise UsageError(f"threads is {threads!r}; give a whole number from 1, or None for every core")
        if not isinstance(seed, int | np.integer):
            raise UsageError(f"seed is {seed!r}; give a whole number")
        self.game, self.size = game, size
        self._kernel = kernel(game)
        self._masks = _ArrayPool(np.bool_, size, len(game.actions))
        self._observations = _ArrayPool(np.float32, size, Observer(game).size)
        self._states = np.zeros(size, self._kernel.dtype)
        # One thread checks all the actions, so it reads a small copy of the masks that no caller can change.
        self._legal_bits = np.zeros((size, len(game.actions) // 8 + 1), np.uint8)
        threads = min(size, threads or machine.usable_cpus())
        head_start = min(_HEAD_START, size // 8)  # a small batch is still shared
        ends = np.linspace(head_start, size, threads + 1, dtype=np.int64)[1:]
        self._bounds = np.array([0, *ends], np.int64)  # of each thread's rows
        _loops.start_all(self._kernel.rules, self._states, _loops.as_seed(seed))
        self._step(np.full(size, _loops.NO_ACTION, np.int64))

    def __copy__(self) -> "Batch":
        return deepcopy(self)  # a shallow copy would step this batch's matches too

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
        seat, mask, observation = np.empty(size, np.int64), self._masks.take(), self._observations.take()
        scores = np.empty((size, players), np.int32)
        rewards, done = np.empty((size, players), np.float32), np.empty(size, np.bool_)
        arrays = self._states, actions, seat, mask, self._legal_bits, observation, scores, rewards, done
        next_rows, ends = self._bounds[:-1].repeat(_loops.COUNTER_SPACING), self._bounds[1:]
        finished = np.zeros(1, np.int64)
        work = partial(_loops.step_all, self._kernel.rules, arrays, next_rows, ends, finished)
        try:
            self.seat, self.mask, self.observation, self.scores = seat, mask, observation, scores
            self._share_out(work, finished)
        except KeyboardInterrupt:
            # Finish the step, since a notebook or a checkpoint may go on with this batch.
            if actions[0] != _loops.NO_ACTION:  # otherwise it is being made, and perhaps compiled
                work(0)
                while not _loops.soon_reaches(finished, size):
                    time.sleep(0.001)
            raise
        return rewards, done

    def _share_out(self, work: Callable[[int], None], finished: NDArray[np.int64]) -> None:
        """Work on every thread, until `finished` counts all the rows."""
        if self not in _stepped_here:
            # The first step may compile. A helper could still hold Numba's lock after it, and hang a fork.
            work(0)
            _stepped_here.add(self)
            return
        helpers = [_helper(os.getpid(), thread) for thread in range(1, len(self._bounds) - 1)]
        ended: SimpleQueue[Exception | None] = SimpleQueue()
        for jobs in helpers:
            jobs.put((work, ended))
        work(0)
        # A helper may return later, since it has no rows left to touch. But its jobs must not queue up.
        if all(jobs.empty() for jobs in helpers) and _loops.soon_reaches(finished, self.size):
            return
        for _ in helpers:
            if error := ended.get():
                raise error

"""Free a match's garbage before the next, or a bot's memory would depend on what it has played before."""

import gc
from time import process_time

_CHEAP_SECONDS = 0.001
_FEW_OBJECTS = 1000
_WORK_PER_SWEEP = 20


class Sweeper:
    """A full sweep visits all that a bot keeps, such as a cache. One that was in vain delays the next."""

    def __init__(self) -> None:
        self._due = 0.0

    def sweep(self, has_garbage: bool) -> None:
        """With `has_garbage`, where some is known to be there, the sweep is always full."""
        began = process_time()
        if began < self._due and not has_garbage:
            gc.collect(1)
            return
        freed = gc.collect()
        took = process_time() - began
        was_in_vain = took > _CHEAP_SECONDS and freed < _FEW_OBJECTS
        self._due = began + _WORK_PER_SWEEP * took if was_in_vain else 0.0

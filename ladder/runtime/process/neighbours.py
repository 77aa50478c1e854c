"""Keep the bots that share a worker's core from taking it while another is thinking."""

from collections.abc import Iterator
from contextlib import contextmanager

from ladder.runtime.process.child import ChildProcess


class Neighbours:
    def __init__(self) -> None:
        self.awake: set[ChildProcess] = set()

    @contextmanager
    def paused_for(self, thinker: ChildProcess) -> Iterator[None]:
        """Only for an answer that is slow to come, since pausing costs more than a quick move does."""
        others = self.awake - {thinker}
        for child in others:
            child.set_paused(True)
        try:
            yield
        finally:
            for child in others & self.awake:
                child.set_paused(False)

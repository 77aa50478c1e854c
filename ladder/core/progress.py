"""How long work tells of its progress, without knowing who listens."""

from collections.abc import Iterator
from contextlib import contextmanager

from ladder.core.errors import warning_lines


class ProgressListener:
    def notify(self, message: str) -> None:
        """Something that the user should know."""

    def warn_of(self, error: Exception) -> None:
        for line in warning_lines(error):
            self.notify(line)

    @contextmanager
    def step(self, unit: str, may_end_early: bool = False) -> Iterator[None]:
        """A long step, whose updates count `unit`, such as "bots tried"."""
        yield

    def update(self, done: int, total: int, remark: str = "") -> None:
        """Called during a step, whenever there may be news."""

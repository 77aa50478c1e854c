"""Progress on standard error: a bar on a terminal, and a line now and then elsewhere."""

import sys
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from ladder.core.progress import ProgressListener
from ladder.output import formatting
from ladder.output.streams import remark

_BAR_SECONDS = 0.1
_FIRST_LINE_SECONDS = 5
_LONGEST_SILENCE = 60


class TerminalProgress(ProgressListener):
    def __init__(self, unit: str = "matches") -> None:
        self._unit = unit
        self._start: tuple[float, int] | None = None
        self._bar: Progress | None = None
        self._due = 0.0

    def tell(self, message: str) -> None:
        remark(message)

    def show(self, done: int, total: int, remark: str = "") -> None:
        now = monotonic()
        if not self._start:
            self._begin(now, done)
        if self._start and now >= self._due:
            elapsed = now - self._start[0]
            rate = (done - self._start[1]) / elapsed if elapsed else 0
            pace = (
                [
                    f"{rate:,.{0 if rate >= 10 else 1}f}/s",
                    remark or f"{formatting.duration((total - done) / rate)} left",
                ]
                if rate
                else []
            )
            line = ", ".join([f"{done:,} of {total:,} {self._unit}", *pace])
            if self._bar:
                self._bar.update(
                    self._bar.task_ids[0], description=line, completed=done, total=total, refresh=True
                )
            else:
                self.tell(line)
            self._due = now + (_BAR_SECONDS if self._bar else min(elapsed, _LONGEST_SILENCE))

    def _begin(self, now: float, done: int) -> None:
        self._start, self._due = (now, done), now + _FIRST_LINE_SECONDS
        if sys.stderr.isatty() and (console := Console(stderr=True)).is_interactive:
            columns = BarColumn(bar_width=24), TextColumn("{task.description}")
            # No thread to refresh it, since workers are forked from this process.
            self._bar = Progress(
                *columns,
                console=console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task("")
            self._bar.start()
            self._due = now

    def finish(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = self._start = None

"""Progress on standard error: a bar on a terminal, and a line now and then elsewhere."""

import sys
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from ladder.core.progress import ProgressListener
from ladder.output import formatting
from ladder.output.streams import write_stderr

_BAR_SECONDS = 0.1
_FIRST_LINE_SECONDS = 5
_LONGEST_SILENCE = 60


class TerminalProgress(ProgressListener):
    def __init__(self, unit: str = "matches") -> None:
        self._unit = unit
        self._began: float | None = None
        self._done_before = 0
        self._bar: Progress | None = None
        self._next_update = 0.0

    def notify(self, message: str) -> None:
        write_stderr(message)

    def update(self, done: int, total: int, remark: str = "") -> None:
        now = monotonic()
        if self._began is None:
            self._began, self._done_before = now, done
            self._bar = _start_bar()
            self._next_update = now if self._bar else now + _FIRST_LINE_SECONDS
        if now < self._next_update:
            return
        elapsed = now - self._began
        line = f"{done:,} of {total:,} {self._unit}"
        if elapsed and done > self._done_before:
            rate = (done - self._done_before) / elapsed
            pace = f"{rate:,.0f}/s" if rate >= 10 else f"{rate:.1f}/s"
            time_left = f"{formatting.duration((total - done) / rate)} left"
            line += f", {pace}, {remark or time_left}"
        if self._bar:
            self._bar.update(
                self._bar.task_ids[0], description=line, completed=done, total=total, refresh=True
            )
            self._next_update = now + _BAR_SECONDS
        else:
            self.notify(line)
            self._next_update = now + min(elapsed, _LONGEST_SILENCE)

    def finish(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None
        self._began = None


def _start_bar() -> Progress | None:
    """None where standard error is no terminal."""
    console = Console(stderr=True)
    if not (sys.stderr.isatty() and console.is_interactive):
        return None
    bar = Progress(
        BarColumn(bar_width=24),
        TextColumn("{task.description}"),
        console=console,
        auto_refresh=False,  # which would take a thread, and workers are forked from this process
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("")
    bar.start()
    return bar

"""Progress on standard error: a bar on a terminal, and a line now and then elsewhere."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from ladder.core import formatting
from ladder.core.escaping import printable
from ladder.core.progress import ProgressListener
from ladder.terminal.streams import silence, write_stderr

_BAR_SECONDS = 0.1
_FIRST_LINE_SECONDS = 5
_LONGEST_SILENCE = 60


class TerminalProgress(ProgressListener):
    def __init__(self, ticks: bool = False) -> None:
        """With `ticks`, a thread shows life between updates. Not for a command that forks workers."""
        self._ticks = ticks
        self._unit = self._at_most = ""
        self._began = self._next_update = 0.0
        self._latest = 0, 0, ""
        self._done_before: int | None = None
        self._bar: Progress | None = None

    def notify(self, message: str) -> None:
        write_stderr(message)

    @contextmanager
    def step(self, unit: str, may_end_early: bool = False) -> Iterator[None]:
        self._at_most = "at most " if may_end_early else ""
        self._unit, self._began, self._done_before = unit, monotonic(), None
        self._bar = _make_bar()
        self._next_update = self._began + (0 if self._bar else _FIRST_LINE_SECONDS)
        is_over = threading.Event()
        ticker = threading.Thread(target=self._tick, args=(is_over,), daemon=True)
        if self._ticks:
            ticker.start()
        try:
            yield
        finally:
            is_over.set()
            if self._ticks:
                ticker.join()
            if self._bar and self._bar.live.is_started:
                with _terminal_may_close():
                    self._bar.stop()

    def _tick(self, is_over: threading.Event) -> None:
        while not is_over.wait(_BAR_SECONDS):
            if self._done_before is not None:
                self._draw(*self._latest)

    def update(self, done: int, total: int, remark: str = "") -> None:
        self._latest = done, total, remark
        if self._done_before is None:
            self._done_before = done
        if not self._ticks:
            self._draw(done, total, remark)

    def _draw(self, done: int, total: int, remark: str) -> None:
        assert self._done_before is not None
        now = monotonic()
        if now < self._next_update:
            return
        elapsed = now - self._began
        parts = [f"{done:,} of {self._at_most}{total:,} {self._unit}"]
        if elapsed and done > self._done_before:
            rate = (done - self._done_before) / elapsed
            parts.append(f"{rate:,.0f}/s" if rate >= 10 else f"{rate:.1f}/s")
            remark = remark or f"{self._at_most}{formatting.duration((total - done) / rate)} left"
        line = printable(", ".join(filter(None, [*parts, remark])))
        if self._bar:
            self._bar.update(self._bar.task_ids[0], description=line, completed=done, total=total)
            with _terminal_may_close():
                self._bar.start()
                self._bar.refresh()
            self._next_update = now + _BAR_SECONDS
        else:
            self.notify(line)
            self._next_update = now + min(elapsed, _LONGEST_SILENCE)


@contextmanager
def _terminal_may_close() -> Iterator[None]:
    try:
        yield
    except OSError:
        silence(sys.stderr)


def _make_bar() -> Progress | None:
    """None where standard error is no terminal."""
    console = Console(stderr=True)
    if not (sys.stderr.isatty() and console.is_interactive):
        return None
    bar = Progress(
        BarColumn(bar_width=24),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
        console=console,
        auto_refresh=False,  # which would take a thread, and workers are forked from this process
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("")
    return bar

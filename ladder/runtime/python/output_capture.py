"""Catch what bots print when they share our process."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from ladder.runtime.connection import LogBuffer

LOG_FORMAT = "%(levelname)s %(message)s"


class _LogRouter(io.RawIOBase):
    """Sends what is printed to the log of the bot that is running."""

    log = LogBuffer()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.log.add(data)
        return len(data)

    def close(self) -> None:
        """Stays open for the other bots."""


log_router = _LogRouter()


@contextmanager
def output_to_logs() -> Iterator[None]:
    """Route `print` and `logging` to the bots' logs, and give `input` an end of file."""
    stream = io.TextIOWrapper(log_router, "utf-8", "backslashreplace", write_through=True)  # type: ignore[type-var]
    handler, root = logging.StreamHandler(stream), logging.getLogger()
    handler.setFormatter(logging.Formatter(LOG_FORMAT))
    before = root.handlers, root.level, sys.stdin
    root.handlers, sys.stdin = [handler], io.StringIO()
    root.setLevel(logging.DEBUG)
    try:
        with redirect_stdout(stream), redirect_stderr(stream):
            yield
    finally:
        root.handlers, level, sys.stdin = before
        root.setLevel(level)

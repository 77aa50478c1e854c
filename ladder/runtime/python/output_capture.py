"""Turn what bots log into text, and catch what they print when they share our process."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from ladder.runtime.connection import LogBuffer

_LOG_FORMAT = "%(levelname)s %(message)s"
_PACKAGE_FOLDERS = re.compile(r"[\\/](site|dist)-packages[\\/]")
_STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")


def log_handler(stream: TextIO) -> logging.Handler:
    """It passes all that a bot's own code logs, and the libraries' warnings."""
    handler = logging.StreamHandler(stream)
    handler.setFormatter(logging.Formatter(_LOG_FORMAT))
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or not _is_library(record.pathname))
    return handler


def _is_library(file: str) -> bool:
    return file.startswith(_STANDARD_LIBRARY) or bool(_PACKAGE_FOLDERS.search(file))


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
    handler, root = log_handler(stream), logging.getLogger()
    before = root.handlers, root.level, sys.stdin
    root.handlers, sys.stdin = [handler], io.StringIO()
    root.setLevel(logging.DEBUG)
    try:
        with redirect_stdout(stream), redirect_stderr(stream):
            yield
    finally:
        root.handlers, level, sys.stdin = before
        root.setLevel(level)

"""One log file for all workers."""

import logging
import threading
from pathlib import Path

from multiprocessing_logging import MultiProcessingHandler

_FORMAT = logging.Formatter("%(asctime)s %(processName)s[%(process)d] %(levelname)s %(message)s")


class _QuietFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the store."""

    def close(self) -> None:
        try:
            super().close()
        except OSError:
            return


class WorkerLog:
    """A queue for each worker: one that is killed while writing to a shared queue would hang the rest."""

    def __init__(self, path: Path, name: str) -> None:
        self._file = _QuietFile(path, encoding="utf-8", errors="backslashreplace")
        self._file.setFormatter(_FORMAT)
        self._handler = MultiProcessingHandler(name, self._file)
        self.queue = queue = self._handler.queue
        # The real count is missing on macOS, and stays wrong for ever once a worker is killed.
        queue.qsize = lambda: int(not queue.empty())
        self._closer = threading.Thread(target=self._handler.close, daemon=True)

    def warn(self, message: str) -> None:
        self._file.handle(logging.makeLogRecord({"msg": message, "levelname": "WARNING"}))

    def begin_closing(self) -> None:
        self._closer.start()

    def await_closed(self, seconds: float) -> None:
        self._closer.join(seconds)

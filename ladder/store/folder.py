"""An output folder: where things are in it, and the lock that keeps it to one run."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ladder.core.errors import RunError

REPORT_MARK = "made-by-ladder.txt"
REPORT_FOLDERS = ("assets", "bots", "matches")


class OutputFolder:
    def __init__(self, folder: Path, store: Path | None = None) -> None:
        self.folder = folder
        self.store = store or folder / "ladder.db"
        self.report = folder / "report"
        self.private = folder / "private"
        self.logs = self.private / "logs.db"
        self.run_log = self.private / "run.log"
        self.work = self.private / "bots-in-play"  # as they were when the run began
        self.builds = self.private / "builds"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """SQLite's lock works on every system, is not inherited by workers, and dies with its holder."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.private.mkdir(mode=0o700, exist_ok=True)
            lock = sqlite3.connect(self.private / "lock", timeout=0, isolation_level=None)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                cure = "wait for it, or choose another output"
                raise RunError(f"another run is using {self.folder}; {cure}") from None
            why = getattr(error, "strerror", error)
            raise RunError(
                f"cannot write to {self.folder} ({why}); fix that, or choose another output"
            ) from None
        with closing(lock):
            shutil.rmtree(self.work, ignore_errors=True)  # left by a run that was killed
            try:
                yield
            finally:
                shutil.rmtree(self.work, ignore_errors=True)

    def erase(self) -> None:
        for database in (self.store, self.logs):
            remove_database(database)
        if (self.report / REPORT_MARK).exists():
            for part in REPORT_FOLDERS:
                shutil.rmtree(self.report / part, ignore_errors=True)
            for page in self.report.glob("*.html"):
                page.unlink()
            # Beside the organiser's own files the mark stays, or `report` would refuse the folder.
            if [file.name for file in self.report.iterdir()] == [REPORT_MARK]:
                (self.report / REPORT_MARK).unlink()
                with suppress(OSError):  # a link, or a mount
                    self.report.rmdir()


def remove_database(path: Path) -> None:
    for ending in ("", "-wal", "-shm", "-journal"):
        Path(f"{path}{ending}").unlink(missing_ok=True)

"""What bots printed, and their faults in full. Private, since they can show a bot's source."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from ladder.core.logs import CUT, LogEntry
from ladder.store.database import Schema, connect, transaction

LOG_BYTES_PER_BOT = 2**20  # for what a version prints, and as much again for its faults

_SCHEMA = Schema(
    application_id=int.from_bytes(b"LADL"),
    migrations=[
        """
        CREATE TABLE notes (
            bot TEXT NOT NULL, version TEXT NOT NULL, match TEXT NOT NULL, seat INTEGER NOT NULL,
            text TEXT NOT NULL, kind TEXT, step INTEGER, summary TEXT NOT NULL
        );
        CREATE UNIQUE INDEX once ON notes (version, match, seat, kind IS NULL)
        """
    ],
    cure="delete it: it holds logs, and no results",
)
_OVERHEAD = 100


@contextmanager
def open_logs(path: Path, writing: bool = False) -> Iterator["Logs"]:
    with connect(path, _SCHEMA, writing) as db:
        yield Logs(db)


class Logs:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._used: dict[tuple[str, bool], int] = {}

    def add(self, log_entries: Iterable[LogEntry]) -> None:
        """A note on a match that is played again replaces the old one."""
        with transaction(self._db):
            rows = [
                msgspec.structs.astuple(kept)
                for log_entry in log_entries
                if (kept := self._within_cap(log_entry))
            ]
            self._db.executemany("REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def _within_cap(self, log_entry: LogEntry) -> LogEntry | None:
        key = log_entry.version, log_entry.kind is None
        if key not in self._used:
            query = "SELECT total(length(text) + ?) FROM notes WHERE version = ? AND (kind IS NULL) = ?"
            self._used[key] = self._db.execute(query, (_OVERHEAD, *key)).fetchone()[0]
        before = self._used[key]
        self._used[key] += len(log_entry.text.encode()) + _OVERHEAD
        if before > LOG_BYTES_PER_BOT:
            return None
        if self._used[key] <= LOG_BYTES_PER_BOT:
            return log_entry
        what = "faults" if log_entry.kind else "output"
        return LogEntry(
            log_entry.bot,
            log_entry.version,
            CUT,
            int(log_entry.kind is None),
            f"[log cut: over 1 MB of {what}]",
        )

    def log_entries(self, version: str | None = None) -> list[LogEntry]:
        rows = self._db.execute(
            "SELECT * FROM notes WHERE ?1 IS NULL OR version = ?1 ORDER BY rowid", (version,)
        )
        return msgspec.convert(rows.fetchall(), list[LogEntry])

"""The finished runs in ladder.db. Their checksums form a chain, which shows an edit, a gap or a swap."""

import sqlite3
from collections.abc import Iterable

import msgspec

from ladder.core.hashing import digest
from ladder.store.database import decoder, transaction
from ladder.store.schema import FinishedRun

_read_run = decoder(FinishedRun)


class History:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def latest(self, most: int = -1) -> list[FinishedRun]:
        """Oldest first. By default, all of them."""
        rows = self._db.execute("SELECT value FROM history ORDER BY number DESC LIMIT ?", (most,))
        return [_read_run(value) for (value,) in rows][::-1]

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM history").fetchone()[0])

    def extend(self, runs: Iterable[FinishedRun]) -> None:
        """All or none."""
        with transaction(self._db):
            (checksum,) = self._db.execute("SELECT last_checksum FROM history_chain").fetchone() or ("",)
            for run in runs:
                value = msgspec.json.encode(run).decode()
                checksum = digest(checksum, value)
                self._db.execute("INSERT INTO history (value, checksum) VALUES (?, ?)", (value, checksum))
            self._db.execute("UPDATE history_chain SET last_checksum = ?", (checksum,))

    def alteration(self) -> str | None:
        """The first sign that it was changed. Rows from format 1 have no checksum, and are only counted."""
        chain = self._db.execute("SELECT unchecked_rows, last_checksum FROM history_chain").fetchone()
        if not chain:
            return "the history's checksum was removed"
        unchecked_rows, last_checksum = chain
        rows = self._db.execute("SELECT number, CAST(value AS TEXT), checksum FROM history ORDER BY number")
        count, expected = 0, ""
        for count, (number, value, checksum) in enumerate(rows, 1):
            if count > unchecked_rows:
                expected = digest(expected, value)
                if checksum != expected:
                    return f"run {number} of the history was changed, or one before it was removed"
        if count < unchecked_rows or expected != last_checksum:
            return "a run was removed from the history"
        return None

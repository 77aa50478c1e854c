"""What bots printed, their faults in full, and their times. Private, since they can show a bot's source."""

import sqlite3
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple

from ladder.core.errors import RunError
from ladder.core.hashing import digest
from ladder.core.logs import CUT, LOADING, TRIAL, LogEntry, MoveTimes, PlayTimes
from ladder.store.database import Schema, compact, connect, explained, transaction

LOG_BYTES_PER_BOT = 2**20  # for what a version prints, and as much again for its faults

SCHEMA = Schema(
    application_id=int.from_bytes(b"LADL"),
    migrations=[
        """
        CREATE TABLE notes (
            bot TEXT NOT NULL, version TEXT NOT NULL, match TEXT NOT NULL, seat INTEGER NOT NULL,
            text TEXT NOT NULL, kind TEXT, step INTEGER, summary TEXT NOT NULL
        );
        CREATE UNIQUE INDEX once ON notes (version, match, seat, kind IS NULL)
        """,
        """
        CREATE TABLE move_times (
            version TEXT PRIMARY KEY, moves INTEGER NOT NULL, seconds REAL NOT NULL, longest REAL NOT NULL
        )
        """,
        """
        CREATE TABLE play_times (
            setup TEXT NOT NULL, version TEXT NOT NULL, matches INTEGER NOT NULL, seconds REAL NOT NULL,
            start_up REAL, PRIMARY KEY (setup, version)
        )
        """,
        """
        ALTER TABLE move_times ADD COLUMN idle REAL NOT NULL DEFAULT 0;
        CREATE TABLE merged_times (digest TEXT PRIMARY KEY) WITHOUT ROWID
        """,
    ],
    cure="delete it: it holds logs, and no results",
)
_COLUMNS = ("bot", "version", "match", "seat", "text", "kind", "step", "summary")
_OVERHEAD = 100  # bytes that an entry counts for, beside its text


@contextmanager
def open_logs(path: Path, writing: bool = False, briefly: bool = False) -> Iterator["Logs"]:
    with connect(path, SCHEMA, writing, briefly) as db:
        yield Logs(db, path)


class Logs:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self._path = db, path
        self._used: dict[tuple[str, bool], int] = {}

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A store is mostly open too, and must not be blamed for this file."""
        with explained(self._path, SCHEMA, writing=True), transaction(self._db):
            yield

    def _rows(self, query: str, *values: object) -> list[Any]:
        with explained(self._path, SCHEMA, writing=False):
            return self._db.execute(query, values).fetchall()

    def add(self, entries: Iterable[LogEntry]) -> None:
        """An entry on a match that is played again replaces the old one."""
        with self._writing():
            for entry in entries:
                if kept := self._within_cap(entry):
                    row = [getattr(kept, column) for column in _COLUMNS]
                    self._db.execute("REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _within_cap(self, entry: LogEntry) -> LogEntry | None:
        """The entry; or, for the first one past the cap, a mark that says so."""
        is_output = entry.kind is None
        key = entry.version, is_output
        if key not in self._used:
            query = "SELECT total(length(text) + ?) FROM notes WHERE version = ? AND (kind IS NULL) = ?"
            (self._used[key],) = self._db.execute(query, (_OVERHEAD, entry.version, is_output)).fetchone()
        before = self._used[key]
        self._used[key] += len(entry.text.encode()) + _OVERHEAD
        if before > LOG_BYTES_PER_BOT:
            return None
        if self._used[key] <= LOG_BYTES_PER_BOT:
            return entry
        text = f"[log cut: over 1 MB of {'output' if is_output else 'faults'}]"
        # The two marks differ in their seat, so that neither replaces the other.
        return LogEntry(entry.bot, entry.version, CUT, seat=int(is_output), text=text)

    def entries(self, version: str | None = None) -> list[LogEntry]:
        query = "SELECT * FROM notes WHERE ?1 IS NULL OR version = ?1 ORDER BY rowid"
        try:
            return msgspec.convert(self._rows(query, version), list[LogEntry])
        except msgspec.ValidationError as error:
            raise RunError(f"{self._path} is damaged ({error}); {SCHEMA.cure}") from None

    def forget_matches(self, ids: Container[str]) -> None:
        self._db.create_function("is_forgotten", 1, ids.__contains__)
        with self._writing():
            self._db.execute("DELETE FROM notes WHERE is_forgotten(match)")

    def forget_admission(self, loaded: Iterable[str], tried: Iterable[str]) -> None:
        """Drop the old failures to load of the first versions, and the old trials of the second."""
        with self._writing():
            query = "DELETE FROM notes WHERE version = ? AND match = ? AND kind IS NOT NULL"
            self._db.executemany(query, [(version, LOADING) for version in loaded])
            query = "DELETE FROM notes WHERE version = ? AND match LIKE ?"
            self._db.executemany(query, [(version, f"{TRIAL}%") for version in tried])

    def add_move_times(self, by_version: Mapping[str, MoveTimes]) -> None:
        with self._writing():
            self._add_move_times(by_version)

    def merge_move_times(self, shard: Mapping[str, MoveTimes]) -> None:
        """Only once, so that a merge that was killed can be repeated."""
        key = digest({version: astuple(times) for version, times in shard.items()})
        with self._writing():
            if self._db.execute("INSERT OR IGNORE INTO merged_times VALUES (?)", (key,)).rowcount:
                self._add_move_times(shard)

    def _add_move_times(self, by_version: Mapping[str, MoveTimes]) -> None:
        query = """
            INSERT INTO move_times VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (version) DO UPDATE
            SET moves = moves + ?2, seconds = seconds + ?3, longest = max(longest, ?4), idle = idle + ?5
        """
        self._db.executemany(query, [(version, *astuple(times)) for version, times in by_version.items()])

    def move_times(self) -> dict[str, MoveTimes]:
        """By version."""
        rows = self._rows("SELECT version, moves, seconds, longest, idle FROM move_times")
        return {version: MoveTimes(*times) for version, *times in rows}

    def add_play_times(self, setup: str, by_version: Mapping[str, PlayTimes]) -> None:
        """`setup` stands for the game, rules, limits and isolation, without which a time means nothing."""
        query = """
            INSERT INTO play_times VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (setup, version)
            DO UPDATE SET matches = matches + ?3, seconds = seconds + ?4,
                start_up = coalesce(min(start_up, ?5), start_up, ?5)
        """
        with self._writing():
            self._db.executemany(query, [(setup, one, *astuple(times)) for one, times in by_version.items()])

    def play_times(self, setup: str) -> dict[str, PlayTimes]:
        """By version."""
        query = "SELECT version, matches, seconds, start_up FROM play_times WHERE setup = ?"
        return {version: PlayTimes(*times) for version, *times in self._rows(query, setup)}

    def keep_only(self, versions: Collection[str], is_stored: Callable[[str], bool]) -> None:
        """Drop what is about any other version, or about a match that is no longer stored."""

        def is_wanted(version: str, match: str) -> bool:
            return version in versions and (match.startswith((LOADING, TRIAL, CUT)) or is_stored(match))

        self._db.create_function("is_wanted", 2, is_wanted)
        with self._writing():
            self._db.execute("DELETE FROM notes WHERE NOT is_wanted(version, match)")
            for table in ("move_times", "play_times"):
                self._db.execute(f"DELETE FROM {table} WHERE NOT is_wanted(version, ?)", (LOADING,))
        compact(self._db)

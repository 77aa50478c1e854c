"""Open a SQLite file of ours: create, check and migrate it, and put its failures into words."""

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from ladder.core.errors import RunError, UnreadableData
from ladder.store.folder import remove_database

T = TypeVar("T")

_MAGIC = b"SQLite format 3\0"
_BUSY_SECONDS = 10
_CANNOT_WRITE = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN}


class Schema(NamedTuple):
    application_id: int
    migrations: Sequence[str]  # the n-th takes a file from format n to n + 1; a released one never changes
    cure: str  # for a damaged file


@contextmanager
def connect(path: Path, schema: Schema, writing: bool, briefly: bool = False) -> Iterator[sqlite3.Connection]:
    """A reader gets a copy of one moment, even during a run. A file that is refused stays untouched.

    To read `briefly` is to read a few rows of the file itself, without checking the rest.
    """
    with explained(path, schema, writing):
        if writing and not path.exists():
            _create(path, schema)
        _check_header(path, schema)
        with closing(_open(path)) if writing else _open_to_read(path) as db:
            version = _version(db)
            _check_version(path, version, schema)
            if briefly and version == len(schema.migrations):
                yield db
                return
            if (finding := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(finding.splitlines()[-1])
            with (_writer if writing else _reader)(db, version, schema) as ready:
                yield ready


@contextmanager
def explained(path: Path, schema: Schema, writing: bool) -> Iterator[None]:
    """Put down to this file what goes wrong in reading or writing a database."""
    try:
        yield
    except (sqlite3.Error, UnreadableData) as error:
        code = _code(error)
        if code in _CANNOT_WRITE:
            cure = "free some disk space or make it writable, and run again: what was stored stays"
            place = path if writing else f"{path}, or its copy in the temporary folder"
            raise RunError(f"cannot write to {place} ({error}); {cure}") from None
        if code == sqlite3.SQLITE_BUSY:
            cure = "close that, and run again before you copy it"
            raise RunError(f"{path} is held by another program; {cure}") from None
        raise RunError(f"{path} is damaged ({error}); {schema.cure}") from None


Stamp = tuple[tuple[int, int, int], ...]


def stamp_of(path: Path) -> Stamp:
    """Changes whenever the database may have. It has a second part while that is being written."""
    parts = []
    for file in (path, Path(f"{path}-wal")):
        with suppress(OSError):
            if (status := file.stat()).st_size:
                parts.append((status.st_mtime_ns, status.st_ino, status.st_size))
    return tuple(parts)


def decoder(kind: type[T]) -> Callable[[str], T]:
    """For a column that holds JSON."""
    decode = msgspec.json.Decoder(kind).decode

    def read(text: str) -> T:
        try:
            return decode(text)
        except (msgspec.DecodeError, TypeError) as error:
            raise UnreadableData(str(error)) from None

    return read


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0) & 0xFF)


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _open(path: Path) -> sqlite3.Connection:
    address = f"{_uri(path)}?mode=rw"  # SQLite falls back on reading where it must
    return sqlite3.connect(
        address, timeout=_BUSY_SECONDS, isolation_level=None, uri=True, check_same_thread=False
    )


@contextmanager
def _open_to_read(path: Path) -> Iterator[sqlite3.Connection]:
    """A run that was cut off leaves a journal, which SQLite can only take in where it may write."""
    with ExitStack() as stack:
        db = stack.enter_context(closing(_open(path)))
        try:
            _version(db)
        except sqlite3.OperationalError as error:
            if _code(error) not in _CANNOT_WRITE:
                raise
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ladder-")), path.name)
            for ending in ("", "-wal", "-journal"):
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{path}{ending}", f"{copy}{ending}")
            db = stack.enter_context(closing(_open(copy)))
        yield db


def _uri(path: Path) -> str:
    """SQLite refuses a host, so the server of a Windows network path goes into the path."""
    return re.sub(r"^file://(?!/)", "file:////", path.absolute().as_uri())


def _create(path: Path, schema: Schema) -> None:
    """Under another name first, so that a kill never leaves half a file."""
    draft = path.with_name(f"{path.name}.new")
    remove_database(path)
    remove_database(draft)
    try:
        with closing(sqlite3.connect(draft, isolation_level=None)) as db:
            db.execute(f"PRAGMA application_id = {schema.application_id}")
            _migrate(db, 0, schema)
        os.replace(draft, path)
    finally:
        remove_database(draft)


def _check_header(path: Path, schema: Schema) -> None:
    with path.open("rb") as file:
        header = file.read(100)
    if not header.startswith(_MAGIC) or int.from_bytes(header[68:72]) != schema.application_id:
        raise RunError(f"{path} is not a ladder store; move it away, or name another place")
    _check_version(path, int.from_bytes(header[60:64]), schema)


def _check_version(path: Path, version: int, schema: Schema) -> None:
    if version > len(schema.migrations):
        formats = f"format {version}, and this one reads up to {len(schema.migrations)}"
        raise RunError(f"{path} is from a newer release of ladder ({formats}); open it with that release")


def _migrate(db: sqlite3.Connection, version: int, schema: Schema) -> None:
    for reached, script in enumerate(schema.migrations[version:], version + 1):
        db.executescript(f"BEGIN; {script}; PRAGMA user_version = {reached}; COMMIT")


@contextmanager
def _reader(db: sqlite3.Connection, version: int, schema: Schema) -> Iterator[sqlite3.Connection]:
    """The copy keeps a slow reader, such as a pager, out of a run's way, and an old file unchanged."""
    with closing(sqlite3.connect("", isolation_level=None, check_same_thread=False)) as copy:
        db.backup(copy)
        db.close()
        _migrate(copy, version, schema)
        yield copy


@contextmanager
def _writer(db: sqlite3.Connection, version: int, schema: Schema) -> Iterator[sqlite3.Connection]:
    _migrate(db, version, schema)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000")
    try:
        yield db
    except BaseException:
        with suppress(sqlite3.OperationalError):
            _fold_in_journal(db)
        raise
    _fold_in_journal(db)


def _fold_in_journal(db: sqlite3.Connection) -> None:
    """Back to one file, which can be copied, and read where nothing may be written."""
    db.rollback()
    is_blocked = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    try:
        db.execute("PRAGMA journal_mode = DELETE")
    except sqlite3.OperationalError:
        if is_blocked:  # otherwise the file is whole, and only still open elsewhere
            raise


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def compact(db: sqlite3.Connection) -> None:
    """Give back the room of deleted rows. SQLite does that in one transaction."""
    if db.execute("PRAGMA freelist_count").fetchone()[0]:
        db.execute("VACUUM")

"""The private record of an entries folder: every submission, whose it is, and what became of it.

Each table holds JSON by key. To change the format, see docs/maintainers/architecture.md.
"""

import sqlite3
from collections.abc import Iterator, MutableMapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from datetime import datetime
from itertools import takewhile
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ladder.store.database import Schema, connect, decoder, transaction
from ladder.submissions.handed_in import Sender
from ladder.submissions.kept_files import KeptFiles
from ladder.submissions.register_folder import RegisterFolder

T = TypeVar("T")

_FORMAT_1 = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE entrants (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE unmatched (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE people (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE accounts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE placed (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE downloads (key TEXT PRIMARY KEY, value TEXT NOT NULL)
"""
_FORMAT_2 = """
CREATE TABLE invitations (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE ratings (key TEXT PRIMARY KEY, value TEXT NOT NULL)
"""
SCHEMA = Schema(
    int.from_bytes(b"LADE"), [_FORMAT_1, _FORMAT_2], cure="put it back from a copy that `ladder backup` made"
)


class Submission(Struct, frozen=True, kw_only=True):
    number: int = 0  # from 1, among its entrant's
    config: str  # the one that it was handed in to
    game: str = ""  # unknown for what was put in the folder by hand
    source: str
    sender: Sender | None = None
    attempt: int | None = None  # the platform's own count, which is higher for a later one
    received: datetime
    time: datetime | None = None  # when it was handed in, if that is known. It may have no time zone.
    is_time_given: bool = False  # by the organiser, for a whole import, and not by a platform
    is_late: bool = False  # by the platform's account
    late_by: float | None = None  # seconds, by the platform's account
    identity: str = ""  # the same for the same bytes, whatever they are called
    original: str | None = None  # the key of the kept files, as they were handed in
    files: str | None = None  # the key of those that make its entry
    is_folder: bool = True
    content: str = ""  # a hash of the entry, which ignores what a bot's version ignores
    status: Literal["plays", "broken", "unchecked", "waiting"] = "unchecked"  # only an upload waits
    check: str | None = None  # for an upload: the key of the kept report of its check
    reason: str = ""  # why it is broken
    remark: str = ""  # what a marker should know of how it was read
    is_void: bool = False  # it turned out not to be this entrant's


class Event(Struct, frozen=True):
    """A step in an entrant's history. `current.py` works out which submission these leave current."""

    # "removed" is from the folder, by hand. A "clash" is between submissions that cannot be put in order.
    kind: Literal["handed in", "uploaded", "restored", "withdrawn", "removed", "clash"]
    config: str
    time: datetime
    number: int = 0  # of a submission


class Entrant(Struct):
    """A student, a team or a club's member, known by their bot's name."""

    name: str
    submissions: list[Submission] = []
    events: list[Event] = []

    def add(self, submission: Submission) -> Submission:
        self.submissions.append(replace(submission, number=len(self.submissions) + 1))
        return self.submissions[-1]

    @property
    def game(self) -> str:
        """That of their last submission, if it is known."""
        return self.submissions[-1].game if self.submissions else ""

    def waiting(self) -> list[Submission]:
        """The uploads that have not been checked yet."""
        return [one for one in self.submissions if one.status == "waiting"]

    def awaited(self) -> list[Submission]:
        """Those of them that nothing has been withdrawn, restored or handed in after."""
        latest = {one.number for one in takewhile(lambda one: one.kind == "uploaded", reversed(self.events))}
        return [one for one in self.waiting() if one.number in latest]


class Unmatched(Struct):
    submission: Submission
    sender: Sender
    attachment: str
    why: str
    is_settled: bool = False
    owner: str | None = None  # the id of whoever it went to


class Member(Struct, frozen=True):
    """Someone who is, or once was, on a roster."""

    id: str
    bot: str
    team: str
    name: str
    emails: tuple[str, ...]
    school_ids: tuple[str, ...]
    numbers: frozenset[tuple[str, str]]
    roster: str  # the file that last listed them
    has_left: bool = False


class Account(Struct, frozen=True):
    """How a platform last named someone, which is also how their feedback finds them."""

    config: str
    sender: Sender
    attachment: str
    owner: str  # an id
    is_for_a_team: bool
    is_assigned: bool  # by the organiser, whatever the roster says


class Placed(Struct, frozen=True):
    """What was last seen or put in the entries folder under one name."""

    known: tuple[str, ...]  # hashes of entries that are not new there, as `Submission.content` is made
    shows: str | None  # the `content` of the submission that it is. None while it is being changed.
    config: str  # of that submission


class Invitation(Struct, frozen=True):
    """Whom a token lets in."""

    kind: Literal["student", "entrant", "anyone"]  # the last is for the link by which people join
    who: str = ""  # a student's id, or an entrant's name


class Hosting(Struct, frozen=True):
    """How these entries were last hosted. It is kept among the settings."""

    config: str = ""
    address: str = "http://127.0.0.1:8000"
    deadline: datetime | None = None
    excluded: tuple[str, ...] = ()


class VersionRating(Struct, frozen=True):
    """Where one version of a bot last stood on a hosted ladder."""

    version: str
    matches: int = 0
    mu: float = 0.0
    margin: float = 0.0  # as the standings show it
    rank: int = 0
    field_size: int = 0
    conditions: str = ""  # a hash of the game, the rules and the limits


class Table(MutableMapping[str, T]):
    """Read whole, and written through. A value that is changed in place must be set again."""

    def __init__(self, db: sqlite3.Connection, name: str, kind: type[T]) -> None:
        self._db, self._name, decode = db, name, decoder(kind)
        self._rows = {
            key: decode(text) for key, text in db.execute(f"SELECT key, value FROM {name} ORDER BY rowid")
        }

    def __getitem__(self, key: str) -> T:
        return self._rows[key]

    def __setitem__(self, key: str, value: T) -> None:
        self._db.execute(
            f"REPLACE INTO {self._name} VALUES (?, ?)", (key, msgspec.json.encode(value).decode())
        )
        self._rows.pop(key, None)  # the last one set comes last, as it will when they are read again
        self._rows[key] = value

    def __delitem__(self, key: str) -> None:
        del self._rows[key]
        self._db.execute(f"DELETE FROM {self._name} WHERE key = ?", (key,))

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._rows))

    def __len__(self) -> int:
        return len(self._rows)


class Register:
    def __init__(self, db: sqlite3.Connection, place: RegisterFolder, is_a_copy: bool) -> None:
        self._db, self.place = db, place
        self.is_a_copy = is_a_copy  # so no change to it lasts, and nothing may be written for it
        self.files = KeptFiles(place.files)
        self.settings = Table(db, "settings", str)
        self.entrants = Table(db, "entrants", Entrant)  # by the name, casefolded
        self.unmatched = Table(db, "unmatched", Unmatched)
        self.people = Table(db, "people", Member)  # by the id, casefolded
        self.accounts = Table(db, "accounts", Account)
        self.placed = Table(db, "placed", Placed)  # by the name, casefolded
        self.downloads = Table(db, "downloads", str)  # the name of each that was imported, by a hash of it
        self.invitations = Table(db, "invitations", Invitation)  # by a hash of the token
        # By the name, casefolded, and then by a submission's `content`.
        self.ratings = Table(db, "ratings", dict[str, VersionRating])

    def step(self) -> AbstractContextManager[None]:
        """All of the changes within it are kept, or none."""
        return transaction(self._db)

    @property
    def hosting(self) -> Hosting:
        return decoder(Hosting)(self.settings.get("hosting", "{}"))

    @hosting.setter
    def hosting(self, value: Hosting) -> None:
        self.settings["hosting"] = msgspec.json.encode(value).decode()

    def entrant(self, name: str) -> Entrant:
        """A new one is kept only once it is saved."""
        return self.entrants.get(name.casefold()) or Entrant(name)

    def save(self, entrant: Entrant) -> None:
        self.entrants[entrant.name.casefold()] = entrant

    def rename(self, old: str, new: str) -> None:
        if entrant := self.entrants.pop(old.casefold(), None):
            self.save(replace(entrant, name=new))
        if ratings := self.ratings.pop(old.casefold(), None):
            self.ratings[new.casefold()] = ratings

    def bot_of(self, who: str) -> str:
        """`who` is a bot's name, or the id of someone who has been on the roster."""
        member = self.people.get(who.casefold())
        is_entered_under_the_id = (
            member and who.casefold() in self.entrants and member.bot.casefold() not in self.entrants
        )
        return member.bot if member and not is_entered_under_the_id else who


@contextmanager
def open_register(place: RegisterFolder, writing: bool) -> Iterator[Register]:
    """A writer creates it if need be. Anyone else gets a copy, which is empty if there is no register."""
    with ExitStack() as stack:
        if writing:
            place.create()
            stack.enter_context(place.locked())
        if writing or place.database.exists():
            db = stack.enter_context(connect(place.database, SCHEMA, writing))
            db.execute("PRAGMA synchronous = FULL")  # a submission must outlast a power cut
        else:
            db = stack.enter_context(closing(sqlite3.connect(":memory:", isolation_level=None)))
            db.executescript(";".join(SCHEMA.migrations))
        yield Register(db, place, is_a_copy=not writing)

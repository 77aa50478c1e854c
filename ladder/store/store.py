"""Read and write ladder.db."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import blake2b
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from ladder.core.errors import RunError, UsageError
from ladder.core.hashing import hashed_form, later_fields
from ladder.core.records import Fault, MatchBrief, Outcome, Record, Scores
from ladder.store.cohorts import Cohorts
from ladder.store.database import compact, connect, decoder, transaction
from ladder.store.history import History
from ladder.store.schema import SCHEMA, CachedStandings, Manifest, MatchConditions

T = TypeVar("T")

_COLUMNS = "id, deal, deal_id, bots, versions, scores, ranks, faults, length, decisions, isolation, script"
_COUNTED = "matches JOIN plan USING (id)"
_UNCOUNTED = "id NOT IN (SELECT id FROM plan)"
_INSERT = f"INSERT OR IGNORE INTO matches VALUES ({', '.join('?' * 14)})"
_first_fields, _FAULTS_AT = attrgetter(*Record.always_hashed), Record.always_hashed.index("faults")
_encode = msgspec.json.Encoder().encode
_names = decoder(tuple[str, ...])
_numbers = decoder(tuple[int, ...])
_scores = decoder(Scores)
_faults = decoder(tuple[Fault, ...])


def _json(value: object) -> str:
    return _encode(value).decode()


def _digest_of(ids: Iterable[str]) -> str:
    running = blake2b(digest_size=8)
    for identity in ids:
        running.update(identity.encode())
    return running.hexdigest()


def checksum(record: Record) -> bytes:
    """Shows a changed move even where the match would still be legal and end the same."""
    hashed = list(_first_fields(record))
    if record.faults:
        hashed[_FAULTS_AT] = hashed_form(record.faults)
    if later := later_fields(record):
        hashed.append(hashed_form(later))
    return blake2b(msgspec.msgpack.encode(hashed), digest_size=8).digest()


def parse_record(row: Sequence[Any]) -> Record:
    identity, deal, deal_id, bots, versions, scores, ranks, faults, length, decisions, isolation, script = row
    return Record(
        id=identity,
        deal=deal,
        deal_id=deal_id,
        bots=_names(bots),
        versions=_names(versions),
        scores=_scores(scores),
        ranks=_numbers(ranks),
        faults=_faults(faults),
        length=length,
        decisions=decisions,
        isolation=isolation,
        script=script,
    )


def _row(record: Record, conditions: int) -> tuple[Any, ...]:
    return (
        record.id,
        record.deal,
        record.deal_id,
        _json(record.bots),
        _json(record.versions),
        _json(record.scores),
        _json(record.ranks),
        _json(record.faults),
        record.length,
        record.decisions,
        record.isolation,
        record.script,
        conditions,
        checksum(record),
    )


@contextmanager
def open_store(path: Path, writing: bool = False, briefly: bool = False) -> Iterator["Store"]:
    with connect(path, SCHEMA, writing, briefly) as db:
        yield Store(db, path)


class Store:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self.path = db, path
        self.history = History(db)
        self.cohorts = Cohorts(db)

    def _one(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row[0] if row else None

    def _get_meta(self, key: str, kind: type[T]) -> T | None:
        text = self._one("SELECT value FROM meta WHERE key = ?", key)
        return None if text is None else decoder(kind)(text)

    def _set_meta(self, key: str, value: object) -> None:
        self._db.execute("REPLACE INTO meta VALUES (?, ?)", (key, _json(value)))

    def cached_standings(self) -> dict[str, CachedStandings]:
        """By the release that worked them out. Any that cannot be read are left out, to be made anew."""
        found = {}
        for key, value in self._db.execute("SELECT key, value FROM meta WHERE key LIKE 'standings %'"):
            with suppress(msgspec.DecodeError):
                found[key.removeprefix("standings ")] = msgspec.json.decode(value, type=CachedStandings)
        return found

    def cache_standings(self, release: str, cached: CachedStandings) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM meta WHERE key LIKE 'standings %'")
            self._set_meta(f"standings {release}", cached)

    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)

    # The plan

    def last_manifest(self) -> Manifest | None:
        return self._get_meta("manifest", Manifest)

    def manifest(self) -> Manifest:
        if not (manifest := self.last_manifest()):
            if_copied = "If it was copied during a run, it lacks the ladder.db-wal that lay beside it"
            raise UsageError(f"{self.path} holds no run yet; play one with `ladder run`. {if_copied}")
        return manifest

    def write_plan(self, ids: Iterable[str], new_manifest: Manifest | None = None) -> None:
        """Add to the plan; or, with a manifest, replace both at once."""
        with transaction(self._db):
            if new_manifest:
                self._set_meta("manifest", new_manifest)
                self._db.execute("DELETE FROM plan")
            self._db.executemany("INSERT OR IGNORE INTO plan VALUES (?)", ((one,) for one in ids))
            self._set_meta("plan", _digest_of(self.planned_ids()))

    def amend_manifest(self, manifest: Manifest) -> None:
        """For the same plan."""
        self._set_meta("manifest", manifest)

    def planned_ids(self) -> Iterator[str]:
        return map(itemgetter(0), self._db.execute("SELECT id FROM plan ORDER BY id"))

    def is_planned(self, identity: str) -> bool:
        return bool(self._one("SELECT 1 FROM plan WHERE id = ?", identity))

    def plan_digest(self) -> str:
        return self._get_meta("plan", str) or ""

    def is_plan_intact(self) -> bool:
        return self.plan_digest() == _digest_of(self.planned_ids())

    def is_plan_played(self) -> bool:
        return not self._one("SELECT 1 FROM plan WHERE id NOT IN (SELECT id FROM matches) LIMIT 1")

    # Matches

    def present(self, ids: Sequence[str]) -> set[str]:
        query = f"SELECT id FROM matches WHERE id IN ({', '.join('?' * len(ids))})"
        return {identity for (identity,) in self._db.execute(query, ids)}

    def among(self, ids: Sequence[str]) -> Iterator[Record]:
        """Those of these matches that are stored, whether or not they count."""
        query = f"SELECT {_COLUMNS} FROM matches WHERE id IN (SELECT value FROM json_each(?))"
        return map(parse_record, self._db.execute(query, (_json(ids),)))

    def add(self, records: Iterable[Record], conditions: MatchConditions) -> None:
        with transaction(self._db):
            self._db.execute("INSERT OR IGNORE INTO terms (value) VALUES (?)", (_json(conditions),))
            number = self._one("SELECT number FROM terms WHERE value = ?", _json(conditions))
            self._db.executemany(_INSERT, (_row(record, number) for record in records))

    def count(self) -> int:
        """Of the matches that count: those both planned and played."""
        return int(self._one(f"SELECT count(*) FROM {_COUNTED}"))

    def count_all(self) -> int:
        return int(self._one("SELECT count(*) FROM matches"))

    def totals(self) -> tuple[int, set[str]]:
        """The counted matches' decisions, and their levels of isolation."""
        levels = dict(self._db.execute(f"SELECT isolation, total(decisions) FROM {_COUNTED} GROUP BY 1"))
        return int(sum(levels.values())), set(levels)

    def lengths(self) -> Counter[int]:
        """How many of the counted matches have each number of steps."""
        return Counter(dict(self._db.execute(f"SELECT length, count(*) FROM {_COUNTED} GROUP BY 1")))

    def outcomes(self, with_scores: bool = False) -> Iterator[Outcome]:
        """The counted matches in the order of rating, which is never the order of finishing."""
        scores = "scores" if with_scores else "NULL"
        query = f"SELECT deal_id, bots, ranks, faults, {scores} FROM {_COUNTED} ORDER BY deal, deal_id"
        rows = self._db.execute(query)
        for _, deal in groupby(rows, itemgetter(0)):
            yield from sorted(
                [
                    Outcome(
                        deal_id, _names(bots), _numbers(ranks), _faults(faults), _scores(own) if own else ()
                    )
                    for deal_id, bots, ranks, faults, own in deal
                ]
            )

    def outcomes_by_table(self) -> dict[tuple[tuple[str, ...], int], list[Outcome]]:
        """The counted matches, by their sorted bots and their deal's number."""
        found = defaultdict(list)
        for deal, deal_id, bots, ranks, faults, scores in self._db.execute(
            f"SELECT deal, deal_id, bots, ranks, faults, scores FROM {_COUNTED}"
        ):
            outcome = Outcome(deal_id, _names(bots), _numbers(ranks), _faults(faults), _scores(scores))
            found[tuple(sorted(outcome.bots)), deal].append(outcome)
        return found

    def records(self) -> Iterator[Record]:
        """The counted matches, by id."""
        return map(parse_record, self._db.execute(f"SELECT {_COLUMNS} FROM {_COUNTED} ORDER BY id"))

    def records_by_deal(self) -> Iterator[Record]:
        """The counted matches, with each deal's together."""
        return map(
            parse_record, self._db.execute(f"SELECT {_COLUMNS} FROM {_COUNTED} ORDER BY deal, deal_id")
        )

    def results(self, of_bot: str | None = None) -> Iterator[MatchBrief]:
        """As `records`, but quicker. It may give a few more than those `of_bot`."""
        query = (
            f"SELECT id, deal, bots, scores, ranks, faults FROM {_COUNTED} WHERE instr(bots, ?) ORDER BY id"
        )
        for identity, deal, bots, scores, ranks, faults in self._db.execute(
            query, (_json(of_bot or "")[1:-1],)
        ):
            yield MatchBrief(identity, deal, _names(bots), _scores(scores), _numbers(ranks), _faults(faults))

    def find(self, start_of_id: str) -> tuple[Record, MatchConditions]:
        """Any stored match, even one that no longer counts."""
        prefix = start_of_id.strip().lower().encode(errors="replace").decode()
        query = f"SELECT {_COLUMNS}, terms FROM matches WHERE id >= ?1 AND id < ?1 || 'z' LIMIT 2"
        rows = self._db.execute(query, (prefix,)).fetchall()
        if len(rows) != 1:
            how_many = "several matches have ids that start" if rows else "no match has the id"
            raise UsageError(f"{how_many} {start_of_id!r}; `ladder matches` lists them")
        *row, conditions = rows[0]
        return parse_record(row), self.all_conditions()[conditions]

    def record(self, start_of_id: str) -> Record:
        return self.find(start_of_id)[0]

    def all_conditions(self) -> dict[int, MatchConditions]:
        rows = self._db.execute("SELECT number, value FROM terms")
        return {number: decoder(MatchConditions)(value) for number, value in rows}

    def all_rows(self) -> Iterator[Sequence[Any]]:
        """Every match, counted or not: what `parse_record` takes, its conditions' number and its checksum."""
        return self._db.execute(f"SELECT {_COLUMNS}, terms, checksum FROM matches")

    def plays(self) -> Iterator[tuple[Any, ...]]:
        """Every match's id, isolation, bots, faults and script, by id."""
        return self._db.execute("SELECT id, isolation, bots, faults, script FROM matches ORDER BY id")

    def intact_records(self, conditions: int) -> Iterator[Record]:
        """For copying, which must not give an altered match a new checksum."""
        query = f"SELECT {_COLUMNS}, checksum FROM matches WHERE terms = ?"
        for *row, stored in self._db.execute(query, (conditions,)):
            if checksum(record := parse_record(row)) != stored:
                raise RunError(f"{self.path}: match {record.id} was altered; see `ladder verify`")
            yield record

    # Matches that are to be played again

    def unconfined(self) -> list[str]:
        """The ids of the counted matches that no sandbox held."""
        return [one for (one,) in self._db.execute(f"SELECT id FROM {_COUNTED} WHERE isolation != 'sandbox'")]

    def isolations(self) -> Iterator[tuple[str, str]]:
        """Every match's id and isolation."""
        return self._db.execute("SELECT id, isolation FROM matches")

    def withdraw(self, ids: Collection[str]) -> None:
        """Drop these matches, so that others can take their ids."""
        with transaction(self._db):
            self._db.executemany("DELETE FROM matches WHERE id = ?", ((one,) for one in ids))
            self._set_meta("withdrawals", self.withdrawals() + 1)
            for run in self.history.latest(1):
                self._set_meta("pruned plan", run.plan)

    def withdrawals(self) -> int:
        return self._get_meta("withdrawals", int) or 0

    # Matches that no longer count

    def uncounted(self) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], int, int]]:
        """Their bots, their versions and their conditions' number; and how many matches have those."""
        query = f"SELECT bots, versions, terms, count(*) FROM matches WHERE {_UNCOUNTED} GROUP BY 1, 2, 3"
        for bots, versions, conditions, count in self._db.execute(query):
            yield _names(bots), _names(versions), conditions, count

    def drop_uncounted(self, is_kept: Callable[[tuple[str, ...], tuple[str, ...], int], bool]) -> None:
        """All or none. `is_kept` is given a match's bots, their versions and its conditions' number."""
        self._db.create_function(
            "is_kept", 3, lambda bots, versions, terms: is_kept(_names(bots), _names(versions), terms)
        )
        with transaction(self._db):
            query = f"DELETE FROM matches WHERE {_UNCOUNTED} AND NOT is_kept(bots, versions, terms)"
            dropped = self._db.execute(query).rowcount
            for run in self.history.latest(1):
                if dropped and run.plan != self.plan_digest():
                    self._set_meta("pruned plan", run.plan)

    def pruned_plan(self) -> str | None:
        """That of a finished run whose matches were dropped before another run had finished."""
        return self._get_meta("pruned plan", str)

    def forget_pruned_plan(self) -> None:
        self._db.execute("DELETE FROM meta WHERE key = 'pruned plan'")

    def compact(self) -> None:
        compact(self._db)

    # What outlasts a run

    def first_versions(self) -> dict[str, str] | None:
        """Those of the first run, in a store from before there were cohorts."""
        return self._get_meta("first versions", dict[str, str])

    def erase_old_reasons(self, coming: Manifest) -> None:
        """Earlier exclusions may name a student, so they must go from the file's unused room too."""
        last = self.last_manifest()
        if last and not set(last.excluded) <= set(coming.excluded):
            still = tuple(one for one in coming.excluded if one.bot not in last.lineup)
            with transaction(self._db):
                self._set_meta("manifest", replace(last, excluded=still))
                self._set_meta("is clean", False)
        if last and not self._get_meta("is clean", bool):  # nor is any store of a release before 1.3
            self._db.execute("DELETE FROM meta WHERE key LIKE 'standings %'")
            self._db.execute("VACUUM")
        self._set_meta("is clean", True)

    def published_replays(self) -> list[str]:
        """For a nightly job, which keeps its store but not its report."""
        return self._get_meta("published replays", list[str]) or []

    def set_published_replays(self, ids: list[str]) -> None:
        self._set_meta("published replays", ids)

    def passed_trials(self) -> set[str]:
        return {key for (key,) in self._db.execute("SELECT key FROM passed_trials")}

    def add_passed_trials(self, keys: Iterable[str]) -> None:
        with transaction(self._db):
            self._db.executemany("INSERT OR IGNORE INTO passed_trials VALUES (?)", ((key,) for key in keys))

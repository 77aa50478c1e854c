"""Read a file of records, which may have been made by anything: JSON Lines, or the CSV of `export`."""

import csv
import io
import json
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ladder.core.errors import UsageError
from ladder.core.limits import MAX_BOTS, MAX_MATCHES, MB
from ladder.core.records import Fault, FaultKind

_MAX_SEATS = 50
_LONGEST_LINE = 64 * MB
_MAX_PROBLEMS = 10
_LINES_ABOVE_HEADER = 20
_EXAMPLE = 'a line is like {"bots": ["a", "b"], "ranks": [1, 2]}'
_COLUMNS = {"id", "bot", "rank"}
_FORMULA_GUARD = re.compile(r"^'(?=\s*[-=+@])")  # that `export` puts before a name

_WANTED = {
    "bots": "a list of two or more names",
    "ranks": "a list of numbers",
    "rank": "a number",
    "seat": "a number",
    "deal": "a whole number",
    "deal_id": "a word or a whole number",
    "fault": f"one of {', '.join(FaultKind)}",
    "faults": "a list as `ladder export` writes it",
}

Numbered = tuple[int, str]


class _NoMatch(ValueError):
    """Why values that were each well-formed make no match."""


class MatchLine(Struct, gc=False):
    bots: Annotated[tuple[Annotated[str, Meta(min_length=1)], ...], Meta(min_length=2)]
    ranks: tuple[float, ...]
    deal: int | None = None
    deal_id: str | int | None = None
    game: Any = None
    faults: tuple[Fault, ...] | None = None
    id: Any = None


class _SeatRow(Struct, gc=False):
    id: str
    bot: str
    rank: float
    seat: float = 0
    deal: float | None = None
    deal_id: str | None = None
    game: str | None = None
    fault: FaultKind | None = None


def read_matches(path: Path) -> list[MatchLine]:
    lines = _numbered_lines(path)
    head = list(islice(lines, _LINES_ABOVE_HEADER))
    problems = _Problems(path)
    if not head or any(re.match(r'\s*\{\s*"', text) for _, text in head):
        found = _from_json(chain(head, lines), problems)
    else:
        found = _from_csv(head, lines, problems)
    matches = list(islice(found, MAX_MATCHES + 1))
    problems.check()
    if len(matches) > MAX_MATCHES:
        raise UsageError(f"{path}: is over the limit of {MAX_MATCHES:,} matches; split it")
    if not matches:
        raise UsageError(f"{path}: holds no records; {_EXAMPLE}")
    return matches


class _Problems:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._found: list[str] = []

    def add(self, line: int, problem: str) -> None:
        self._found.append(f"{self.path}, line {line}: {problem}")
        if len(self._found) == _MAX_PROBLEMS:
            self.check()

    def check(self) -> None:
        if self._found:
            raise UsageError(*self._found)


def _from_json(lines: Iterable[Numbered], problems: _Problems) -> Iterator[MatchLine]:
    decode = msgspec.json.Decoder(MatchLine, strict=False).decode
    exported: set[int] = set()  # two nights' exports have most matches in common
    for number, text in lines:
        try:
            line = _checked(decode(text.strip()))
            if line.id and line.deal_id:
                if (key := hash((str(line.id), line.deal_id, line.bots))) in exported:
                    continue
                exported.add(key)
            yield line
        except (ValueError, RecursionError) as error:
            problems.add(number, f"{_in_our_words(error)}; {_EXAMPLE}")


def _from_csv(head: list[Numbered], rest: Iterable[Numbered], problems: _Problems) -> Iterator[MatchLine]:
    """A row is one seat of a match. The rows may have been sorted by any column."""
    at, delimiter, header = _find_header(head, problems.path)
    by_match = defaultdict[tuple[str, str | None], list[tuple[int, _SeatRow]]](list)
    for number, text in chain(head[at + 1 :], rest):
        try:
            cells = _cells(text.encode().decode(), delimiter)
            if any(cells) and _as_header(cells) != header:
                given = {name: cell for name, cell in zip(header, cells) if cell}
                row = msgspec.convert(given, _SeatRow, strict=False)
                by_match[row.id, row.deal_id].append((number, row))
        except UnicodeError:
            problems.add(number, "is not UTF-8 text; save the file as CSV UTF-8")
        except (ValueError, csv.Error) as error:
            cure = "each row needs an id, a bot and a rank, so remove any totals or notes"
            problems.add(number, f"{_in_our_words(error)}; {cure}")
        if len(by_match) > MAX_MATCHES:
            break
    problems.check()
    for numbered_rows in by_match.values():
        rows = sorted((row for _, row in numbered_rows), key=lambda row: row.seat)
        try:
            yield _checked(_joined(rows))
        except (ValueError, OverflowError) as error:
            cure = "give each seat one row, and remove any totals or notes"
            problems.add(numbered_rows[0][0], f"match {rows[0].id}: {_in_our_words(error)}; {cure}")


def _in_our_words(error: Exception) -> str:
    if isinstance(error, _NoMatch):
        return str(error)
    if isinstance(error, msgspec.ValidationError):
        if missing := re.fullmatch(r".*missing required field `(\w+)`", str(error)):
            return f"it has no {missing[1]}"
        if (wrong := re.search(r"`\$\.(\w+)", str(error))) and wrong[1] in _WANTED:
            return f"its {wrong[1]} must be {_WANTED[wrong[1]]}"
    return "it cannot be read as a match"


def _cells(text: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]


def _as_header(cells: list[str]) -> list[str]:
    return [cell.lower().replace(" ", "_") for cell in cells]


def _find_header(head: list[Numbered], path: Path) -> tuple[int, str, list[str]]:
    """Its place, its delimiter and its columns."""
    for at, (_, text) in enumerate(head):
        for delimiter in ",;\t":
            if set(header := _as_header(_cells(text[:10_000], delimiter))) >= _COLUMNS:
                return at, delimiter, header
    csv_form = "the CSV of `ladder export`, with a row a seat and the columns id, bot and rank"
    raise UsageError(f"{path}: is in no form that `rate` takes: {csv_form}; or JSON Lines, where {_EXAMPLE}")


def _joined(rows: list[_SeatRow]) -> MatchLine:
    if len(rows) < 2:
        raise _NoMatch("it has only one bot")
    return MatchLine(
        bots=tuple(_FORMULA_GUARD.sub("", row.bot) for row in rows),
        ranks=tuple(row.rank for row in rows),
        deal=None if rows[0].deal is None else int(rows[0].deal),
        deal_id=rows[0].deal_id,
        game=rows[0].game,
        faults=tuple(Fault(seat, row.fault) for seat, row in enumerate(rows) if row.fault),
    )


def _checked(line: MatchLine) -> MatchLine:
    seats = len(line.bots)
    line.bots = tuple(map(_one_spelling, line.bots))
    if seats > _MAX_SEATS:
        raise _NoMatch(f"its {seats} bots are over the limit of {_MAX_SEATS} in one match")
    if len(line.ranks) != seats or any(math.isnan(place) for place in line.ranks):
        raise _NoMatch(f"its {seats} bots need {seats} ranks")
    if len(set(line.bots)) != seats:
        raise _NoMatch("a bot sits twice in one match")
    if line.faults and not all(0 <= fault.seat < seats for fault in line.faults):
        raise _NoMatch("a fault names a seat that the match lacks")
    return line


@lru_cache(maxsize=MAX_BOTS)
def _one_spelling(name: str) -> str:
    """Unicode can write an accent in two ways, and nobody sees the spaces around a name."""
    return unicodedata.normalize("NFC", name).strip() or name


def _numbered_lines(path: Path) -> Iterator[Numbered]:
    try:
        with path.open("rb") as raw:
            file = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="surrogateescape")
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                if (text := line.lstrip("\ufeff").rstrip()).strip():  # joined files have a BOM on any line
                    yield number, text
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", "its text is cut off or damaged")
        raise UsageError(f"{path}: cannot be read ({why}); check the file") from None

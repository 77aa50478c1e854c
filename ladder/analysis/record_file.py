"""Read and rate a file of records that anything may have made: JSON Lines, or the CSV of `export`."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from operator import attrgetter, itemgetter
from pathlib import Path
from random import Random
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from ladder.config.model import Payoff, Rating
from ladder.core.errors import UsageError, listed
from ladder.core.limits import MAX_BOTS, MAX_BOTS_BY_PAYOFF, MAX_MATCHES
from ladder.core.records import Fault, FaultKind, Outcome
from ladder.core.sheet import Sheet, heading_key
from ladder.core.standings import Standings
from ladder.core.text_files import stream_lines
from ladder.games import rank
from ladder.games.registry import canonical
from ladder.rating.outcomes import Outcomes
from ladder.rating.ranking import tabulate

_MAX_PROBLEMS = 10

_MAX_SEATS = 50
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


class _NoMatch(ValueError):
    """Why values that were each well-formed make no match."""


class _MatchLine(Struct, gc=False):
    bots: Annotated[tuple[Annotated[str, Meta(min_length=1)], ...], Meta(min_length=1)]
    ranks: tuple[float, ...]
    scores: Any = None  # which only payoffs need
    result: Any = None
    deal: int | None = None
    deal_id: str | int | None = None
    game: Any = None
    faults: tuple[Fault, ...] | None = None
    id: Any = None


class _SeatRow(Struct, gc=False, rename=heading_key):
    id: str
    bot: str
    rank: float
    seat: float = 0
    deal: float | None = None
    deal_id: str | None = None
    game: str | None = None
    fault: FaultKind | None = None
    score: str | None = None
    result: str | None = None


def rate_file(path: Path, options: Rating) -> Standings:
    lines = _read_matches(path)
    names = {bot for line in lines for bot in line.bots}
    if len(names) > MAX_BOTS:
        raise UsageError(f"{path}: has {len(names):,} bots; the limit is {MAX_BOTS:,}")
    named_games = {str(line.game) for line in lines if line.game}
    games = sorted({canonical(unicodedata.normalize("NFKC", game)) for game in named_games})
    if len(games) > 1:
        mixed = f"has matches of {len(games)} games ({listed(games, 5)}), whose ratings cannot be compared"
        raise UsageError(f"{path}: {mixed}; put each game in a file of its own")
    if doubts := list(islice(_lookalikes(names, lines), _MAX_PROBLEMS)):
        raise UsageError(*(f"{path}: {doubt}" for doubt in doubts))
    seats = max(len(line.bots) for line in lines)
    if options.method == "auto" and any(line.result == "payoffs" for line in lines):
        options = replace(options, method="payoff")
    if options.is_by_payoff:
        _read_payoffs(path, lines, seats, len(names))
    elif any(len(line.bots) == 1 for line in lines):
        raise UsageError(f"{path}: a match has only one bot, which only --method payoff can rate")
    outcomes = Outcomes.collect(names, seats, _in_order(lines), options)
    settled = options.settled(outcomes.is_whole_round_robin())
    if options.method == "auto" and settled.method == "trueskill" and not options.tau:
        outcomes = Outcomes.collect(names, seats, _in_order(_in_rounds(lines)))
    # Many sources list the winner first. Their order is no seating, and would explain every result.
    steps = outcomes.ranks[:, 1:] - outcomes.ranks[:, :-1]
    is_seating = bool((steps < 0).any() and ((steps > 0) & outcomes.seated[:, 1:]).any())
    standings = tabulate(outcomes, settled, with_seats=is_seating)
    return replace(
        standings, name=path.stem.encode(errors="replace").decode(), game=games[0] if games else None
    )


def _read_payoffs(path: Path, lines: list[_MatchLine], seats: int, bots: int) -> None:
    if bots > MAX_BOTS_BY_PAYOFF:
        raise UsageError(f"{path}: has {bots:,} bots; the limit for payoffs is {MAX_BOTS_BY_PAYOFF:,}")
    for number, line in enumerate(lines, 1):
        try:
            line.scores = msgspec.convert(line.scores, tuple[Payoff, ...], strict=False)
        except msgspec.ValidationError:
            line.scores = ()
        if not len(line.scores) == len(line.bots) == seats:
            need = f"every match needs {seats} bots, each with a number as its score"
            raise UsageError(f"{path}: match {number:,} cannot be rated by payoff; {need}")


def _read_matches(path: Path) -> list[_MatchLine]:
    rest = stream_lines(path)
    top = list(islice(rest, _LINES_ABOVE_HEADER))
    is_json = not "".join(top).strip() or any(re.match(r'\s*\{\s*"', text) for text in top)
    lines, problems = chain(top, rest), _Problems(path)
    found = _from_json(lines, problems) if is_json else _from_csv(Sheet(path, lines, _COLUMNS), problems)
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


def _from_json(lines: Iterator[str], problems: _Problems) -> Iterator[_MatchLine]:
    decode = msgspec.json.Decoder(_MatchLine, strict=False).decode
    exported: set[int] = set()  # two nights' exports have most matches in common
    for number, text in _numbered_lines(lines):
        try:
            line = _checked(decode(text))
            if line.id and line.deal_id:
                if (key := hash((str(line.id), line.deal_id, line.bots))) in exported:
                    continue
                exported.add(key)
            yield line
        except (ValueError, RecursionError) as error:
            problems.add(number, f"{_in_our_words(error)}; {_EXAMPLE}")


def _from_csv(sheet: Sheet, problems: _Problems) -> Iterator[_MatchLine]:
    """A row is one seat of a match. The rows may have been sorted by any column."""
    if not _COLUMNS.issubset(sheet.keys):
        csv_form = "the CSV of `ladder export`, with a row a seat and the columns id, bot and rank"
        raise UsageError(
            f"{sheet.path}: is in no form that `rate` takes: {csv_form}; or JSON Lines, where {_EXAMPLE}"
        )
    sheet.refuse_repeated(("id", "bot", "rank"))
    by_match = defaultdict[tuple[str, str | None], list[tuple[int, _SeatRow]]](list)
    for number, cells, _ in sheet.rows:
        given = {key: text for key, cell in zip(sheet.keys, cells) if (text := cell.strip())}
        if all(heading_key(text) == key for key, text in given.items()):  # it is blank, or the header again
            continue
        try:
            row = msgspec.convert(given, _SeatRow, strict=False)
            by_match[row.id, row.deal_id].append((number, row))
        except ValueError as error:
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


def _joined(rows: list[_SeatRow]) -> _MatchLine:
    if len(rows) < 2 and rows[0].result != "payoffs":
        raise _NoMatch("it has only one bot")
    return _MatchLine(
        bots=tuple(_FORMULA_GUARD.sub("", row.bot) for row in rows),
        ranks=tuple(row.rank for row in rows),
        scores=[row.score for row in rows],
        result=rows[0].result,
        deal=None if rows[0].deal is None else int(rows[0].deal),
        deal_id=rows[0].deal_id,
        game=rows[0].game,
        faults=tuple(Fault(seat, row.fault) for seat, row in enumerate(rows) if row.fault),
    )


def _checked(line: _MatchLine) -> _MatchLine:
    seats = len(line.bots)
    line.bots = tuple(map(_one_spelling, line.bots))
    if seats < 2 and line.result != "payoffs":
        raise _NoMatch(f"its bots must be {_WANTED['bots']}")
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


def _numbered_lines(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if text := line.lstrip("\ufeff").strip():  # joined files have a byte-order mark on any line
            yield number, text


def _lookalikes(names: set[str], lines: list[_MatchLine]) -> Iterator[str]:
    """Two names that may be one bot's. They are not, if the two have met."""
    first_by_look: dict[str, str] = {}
    for name in sorted(names):
        look = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        first = first_by_look.setdefault(look, name)
        if first != name and not any(first in line.bots and name in line.bots for line in lines):
            cure = "spell it one way if it is one bot, or else rename one of the two"
            yield f"{first!r} and {name!r} look like the same name; {cure}"


def _in_rounds(lines: list[_MatchLine]) -> list[_MatchLine]:
    """A single pass needs the tables to take turns, and a file may list all of one table's matches first."""
    lot = Random(0).random
    rounds = Counter[frozenset[str]]()
    turns = []
    for line in sorted(lines, key=lambda _: lot()):
        rounds[frozenset(line.bots)] += 1
        turns.append((rounds[frozenset(line.bots)], lot(), line))
    return [line for *_, line in sorted(turns, key=itemgetter(0, 1))]


def _in_order(lines: list[_MatchLine]) -> Iterator[Outcome]:
    """Lines with a deal come first, in the order that a store rates them. Each other line is its own deal."""
    dealt = [line for line in lines if line.deal is not None]
    for line in dealt:
        line.deal_id = repr((line.deal, sorted(line.bots))) if line.deal_id is None else str(line.deal_id)
    dealt.sort(key=attrgetter("deal", "deal_id", "bots"))
    for number, line in enumerate(dealt + [line for line in lines if line.deal is None]):
        deal_id = number if line.deal is None else line.deal_id
        yield Outcome(str(deal_id), line.bots, _from_one(line.ranks), line.faults or (), line.scores)


@lru_cache(maxsize=4096)
def _from_one(ranks: tuple[float, ...]) -> tuple[int, ...]:
    return rank([-place for place in ranks])

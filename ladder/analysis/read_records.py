"""Rate a file of records, which may have been made by anything."""

import io
import json
import math
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from ladder.config.model import Rating
from ladder.core.errors import UsageError
from ladder.core.limits import MAX_BOTS, MAX_MATCHES, MB
from ladder.core.records import Fault, Outcome
from ladder.core.standings import Standings
from ladder.games import rank
from ladder.rating.outcomes import Outcomes
from ladder.rating.ranking import tabulate

_LONGEST_LINE = 64 * MB
_MAX_PROBLEMS = 10
_EXAMPLE = 'a line is like {"bots": ["a", "b"], "ranks": [1, 2]}'


class _Line(Struct, gc=False):
    bots: Annotated[tuple[Annotated[str, Meta(min_length=1)], ...], Meta(min_length=2, max_length=50)]
    ranks: tuple[float, ...]
    deal: int | None = None
    deal_id: str | int | None = None
    game: Any = None
    faults: tuple[Fault, ...] | None = None


def rate_file(path: Path, options: Rating) -> Standings:
    lines = _read(path)
    names = {bot for line in lines for bot in line.bots}
    if len(names) > MAX_BOTS:
        raise UsageError(f"{path}: has {len(names):,} bots; the limit is {MAX_BOTS:,}")
    games = {str(line.game) for line in lines if line.game}
    outcomes = Outcomes.collect(names, max(len(line.bots) for line in lines), _in_order(lines))
    # Many sources list the winner first. Their order is no seating, and would explain every result.
    steps = outcomes.ranks[:, 1:] - outcomes.ranks[:, :-1]
    is_seating = bool((steps < 0).any() and ((steps > 0) & outcomes.seated[:, 1:]).any())
    standings = tabulate(outcomes, options, with_seats=is_seating)
    name = path.stem.encode(errors="replace").decode()
    warnings = (*standings.warnings, *islice(_lookalikes(names), _MAX_PROBLEMS))
    return replace(standings, name=name, game=games.pop() if len(games) == 1 else None, warnings=warnings)


def _lookalikes(names: set[str]) -> Iterator[str]:
    first_by_look: dict[str, str] = {}
    for name in sorted(names):
        look = unicodedata.normalize("NFKC", name).casefold().strip().rstrip(".")
        if (first := first_by_look.setdefault(look, name)) != name:
            yield f"{first!a} and {name!a} are rated as two bots; if they are one, spell it one way."


def _in_order(lines: list[_Line]) -> Iterator[Outcome]:
    """Lines with a deal come first, in the order that a store rates them. Each other line is its own deal."""
    dealt = [line for line in lines if line.deal is not None]
    for line in dealt:
        line.deal_id = repr((line.deal, sorted(line.bots))) if line.deal_id is None else str(line.deal_id)
    dealt.sort(key=attrgetter("deal", "deal_id", "bots"))
    for number, line in enumerate(dealt + [line for line in lines if line.deal is None]):
        deal_id = number if line.deal is None else line.deal_id
        yield Outcome(str(deal_id), line.bots, _from_one(line.ranks), line.faults or ())


@lru_cache(maxsize=4096)
def _from_one(ranks: tuple[float, ...]) -> tuple[int, ...]:
    return rank([-place for place in ranks])


def _read(path: Path) -> list[_Line]:
    decode = msgspec.json.Decoder(_Line, strict=False).decode
    lines: list[_Line] = []
    problems = []
    for number, text in _numbered_lines(path):
        try:
            lines.append(_checked(decode(text)))
        except (ValueError, RecursionError) as error:
            problems.append(f"{path}, line {number}: {error}; {_EXAMPLE}")
        if len(problems) == _MAX_PROBLEMS:
            break
        if len(lines) > MAX_MATCHES:
            raise UsageError(f"{path}: is over the limit of {MAX_MATCHES:,} matches; split it")
    if problems:
        raise UsageError(*problems)
    if not lines:
        raise UsageError(f"{path}: holds no records; {_EXAMPLE}")
    return lines


def _checked(line: _Line) -> _Line:
    seats = len(line.bots)
    if len(line.ranks) != seats or any(math.isnan(place) for place in line.ranks):
        raise ValueError(f"its {seats} bots need {seats} ranks")
    if len(set(line.bots)) != seats:
        raise ValueError("a bot sits twice in one match")
    if line.faults and not all(0 <= fault.seat < seats for fault in line.faults):
        raise ValueError("a fault names a seat that the match lacks")
    return line


def _numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open("rb") as raw:
            file = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="surrogateescape")
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                if text := line.lstrip("\ufeff").strip():  # joined files have a BOM on any line
                    yield number, text
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", "its text is cut off or damaged")
        raise UsageError(f"{path}: cannot be read ({why}); check the file") from None

"""Rate a file of records, which may have been made by anything."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from ladder.analysis.record_files import MatchLine, read_matches
from ladder.config.model import Rating
from ladder.core.errors import UsageError, listed
from ladder.core.limits import MAX_BOTS
from ladder.core.records import Outcome
from ladder.core.standings import Standings
from ladder.games import rank
from ladder.rating.outcomes import Outcomes
from ladder.rating.ranking import tabulate

_MAX_WARNINGS = 10


def rate_file(path: Path, options: Rating) -> Standings:
    lines = read_matches(path)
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
    warnings = (*standings.warnings, *islice(_lookalikes(names), _MAX_WARNINGS))
    if len(games) > 1:
        mixed = f"These are of {len(games)} games ({listed(sorted(games), 5)}), rated as one; split the file."
        warnings = (mixed, *warnings)
    return replace(standings, name=name, game=games.pop() if len(games) == 1 else None, warnings=warnings)


def _lookalikes(names: set[str]) -> Iterator[str]:
    first_by_look: dict[str, str] = {}
    for name in sorted(names):
        look = unicodedata.normalize("NFKC", name).casefold().strip().rstrip(".")
        if (first := first_by_look.setdefault(look, name)) != name:
            yield f"{first!a} and {name!a} are rated as two bots; if they are one, spell it one way."


def _in_order(lines: list[MatchLine]) -> Iterator[Outcome]:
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

"""Rate a file of records, which may have been made by anything."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import attrgetter, itemgetter
from pathlib import Path
from random import Random

from msgspec.structs import replace

from ladder.analysis.record_files import MatchLine, read_matches
from ladder.config.model import Rating
from ladder.core.errors import UsageError, listed
from ladder.core.limits import MAX_BOTS
from ladder.core.records import Outcome
from ladder.core.standings import Standings
from ladder.games import rank
from ladder.games.registry import canonical
from ladder.rating.outcomes import Outcomes
from ladder.rating.ranking import tabulate

_MAX_PROBLEMS = 10


def rate_file(path: Path, options: Rating) -> Standings:
    lines = read_matches(path)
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
    outcomes = Outcomes.collect(names, seats, _in_order(lines))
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


def _lookalikes(names: set[str], lines: list[MatchLine]) -> Iterator[str]:
    """Two names that may be one bot's. They are not, if the two have met."""
    first_by_look: dict[str, str] = {}
    for name in sorted(names):
        look = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        first = first_by_look.setdefault(look, name)
        if first != name and not any(first in line.bots and name in line.bots for line in lines):
            cure = "spell it one way if it is one bot, or else rename one of the two"
            yield f"{first!r} and {name!r} look like the same name; {cure}"


def _in_rounds(lines: list[MatchLine]) -> list[MatchLine]:
    """A single pass needs the tables to take turns, and a file may list all of one table's matches first."""
    lot = Random(0).random
    rounds = Counter[frozenset[str]]()
    turns = []
    for line in sorted(lines, key=lambda _: lot()):
        rounds[frozenset(line.bots)] += 1
        turns.append((rounds[frozenset(line.bots)], lot(), line))
    return [line for *_, line in sorted(turns, key=itemgetter(0, 1))]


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

"""The rounds and placings of a format that has them, found by leading it through the stored matches again."""

from collections import defaultdict
from typing import NamedTuple

from ladder.core.records import Outcome
from ladder.core.standings import Rounds
from ladder.formats.base import FormatProgress, Points, Table
from ladder.formats.registry import make_format
from ladder.rating.outcomes import Outcomes
from ladder.store.schema import Manifest
from ladder.store.store import Store

Place = tuple[int, int]  # a round, and a table in it, both counted from 0


class PlayedRounds(NamedTuple):
    rounds: Rounds
    placings: dict[str, int] | None
    planned: int  # matches, with the play-offs that are known to be needed
    deals: dict[tuple[int, Table], list[int]]  # the deal numbers of each table in each round


def read_rounds(store: Store, manifest: Manifest) -> PlayedRounds:
    format = make_format(manifest.settings, manifest.lineup, manifest.seeding)
    progress, stored = FormatProgress(format), store.outcomes_by_table()
    so_far: list[Outcome] = []
    unfinished: Points = {}
    dealt = defaultdict[tuple[int, Table], list[int]](list)
    for batch in progress.batches():
        current = len(format.rounds({})) - 1  # a play-off is a later batch of the same round
        for table, numbers in batch:
            dealt[current, table] += numbers
        deals = [stored.pop((table, deal), []) for table, numbers in batch for deal in numbers]
        so_far += [outcome for deal in deals for outcome in deal]
        outcomes = Outcomes.collect(manifest.lineup, format.players, so_far, manifest.settings.rating)
        if any(len(deal) < format.players for deal in deals):
            tallies = outcomes.tallies_by_table() if so_far else {}
            unfinished = progress.latest_points(tallies, outcomes.payoff_range[0])
            break
        progress.take_results(outcomes)
    # Matches are left over only where an earlier release paired a round otherwise.
    return PlayedRounds(() if stored else format.rounds(unfinished), format.placings(), format.total, dealt)


def matches_by_table(store: Store, manifest: Manifest) -> dict[Place, list[str]]:
    """Return the ids of each table's matches, in an order that tells nothing of the results."""
    played, ids = read_rounds(store, manifest), defaultdict[tuple[Table, int], list[str]](list)
    for match in store.results():
        ids[tuple(sorted(match.bots)), match.deal].append(match.id)
    found = {}
    for number, tables in enumerate(played.rounds):
        for at, table in enumerate(tuple(sorted(one.bots)) for one in tables):
            found[number, at] = [one for deal in played.deals[number, table] for one in ids[table, deal]]
    return found

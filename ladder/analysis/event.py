"""The rounds and placings of a format that has them, found by leading it through the stored matches again."""

from typing import NamedTuple

from ladder.core.records import Outcome
from ladder.core.standings import Rounds
from ladder.formats.base import Points
from ladder.formats.progress import FormatProgress
from ladder.formats.registry import make_format
from ladder.rating.outcomes import Outcomes
from ladder.store.schema import Manifest
from ladder.store.store import Store


class Event(NamedTuple):
    rounds: Rounds
    placings: dict[str, int] | None
    planned: int  # matches, with the play-offs that are known to be needed


def read_event(store: Store, manifest: Manifest) -> Event:
    format = make_format(manifest.settings, manifest.roster, manifest.seeding)
    progress, stored = FormatProgress(format), store.outcomes_by_table()
    so_far: list[Outcome] = []
    unfinished: Points = {}
    for batch in progress.batches():
        deals = [stored.pop((table, deal), []) for table, numbers in batch for deal in numbers]
        so_far += [outcome for deal in deals for outcome in deal]
        outcomes = Outcomes.collect(manifest.roster, format.players, so_far)
        if any(len(deal) < format.players for deal in deals):
            unfinished = progress.latest_points(outcomes.points_by_table() if so_far else {})
            break
        progress.take_results(outcomes)
    # Matches are left over only where an earlier release paired a round otherwise.
    return Event(() if stored else format.rounds(unfinished), format.placings(), format.total)

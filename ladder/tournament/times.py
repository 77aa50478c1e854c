"""Add up, by version, how long some matches took."""

from collections import defaultdict
from collections.abc import Iterable

from ladder.core.logs import MoveTimes, PlayTimes
from ladder.play.jobs import MatchResult


def add_up(
    results: Iterable[MatchResult], crowding: float
) -> tuple[dict[str, MoveTimes], dict[str, PlayTimes]]:
    """A bot's part of a match is its own moves, and an equal share of all the rest.

    `crowding` is how many workers shared each core, which stretched the wall clock's times.
    """
    by_seating = defaultdict[tuple[str, ...], list[MatchResult]](list)
    for result in results:
        by_seating[result.record.versions].append(result)
    moves, plays = defaultdict[str, list[MoveTimes]](list), defaultdict[str, list[PlayTimes]](list)
    for versions, alike in by_seating.items():
        own = [MoveTimes.total(seat) for seat in zip(*[result.move_times for result in alike])]
        starts = [list(filter(None, seat)) for seat in zip(*[result.start_ups for result in alike])]
        wall = (sum([result.seconds for result in alike]) - sum(map(sum, starts))) / crowding
        rest = wall - MoveTimes.total(own).seconds
        for version, times, start_ups in zip(versions, own, starts):
            seconds = times.seconds + max(0.0, rest) / len(versions)
            moves[version].append(times)
            quickest = min(start_ups) / crowding if start_ups else None
            plays[version].append(PlayTimes(len(alike), seconds, quickest))
    return (
        {version: MoveTimes.total(parts) for version, parts in moves.items()},
        {version: PlayTimes.total(parts) for version, parts in plays.items()},
    )

"""What the matches say of the game itself: its seats, its draws and its length."""

import statistics
from collections import Counter
from typing import Literal, NamedTuple

from ladder.core.standings import FactRow, SeatRow
from ladder.rating.outcomes import Outcomes
from ladder.store.store import Store

_ROUNDING = 1e-9


class MatchStatistics(NamedTuple):
    draws: int
    lengths: Counter[int]  # matches by their number of steps
    shortest: int
    median: int
    longest: int


def match_statistics(store: Store, outcomes: Outcomes) -> MatchStatistics | None:
    """None before the first match."""
    lengths = store.lengths()
    if not lengths:
        return None
    _, drawn = outcomes.first_places()
    return MatchStatistics(
        draws=int(drawn.any(axis=1).sum()),
        lengths=lengths,
        shortest=min(lengths),
        median=statistics.median_low(lengths.elements()),
        longest=max(lengths),
    )


def edge(row: SeatRow | FactRow, fair: float) -> Literal["favoured", "hindered"] | None:
    """None where luck could explain its result."""
    found = row.payoff or row
    if found.low > fair + _ROUNDING:
        return "favoured"
    return "hindered" if found.high < fair - _ROUNDING else None

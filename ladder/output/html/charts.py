"""The numbers behind the site's charts."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ladder.core.standings import Row
from ladder.rating.outcomes import Outcomes
from ladder.store.schema import FinishedRun

_MAX_BARS = 24


def _round_step(least: float) -> float:
    power: float = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least)


class Scale:
    """Places values along an axis whose ends and ticks are round numbers."""

    def __init__(self, values: Iterable[float]) -> None:
        low, high = min(listed := list(values) or [0.0]), max(listed)
        step = _round_step(max(high - low, 1e-3) / 5)
        self.ticks = [round(n * step, 9) for n in range(math.floor(low / step), math.floor(high / step) + 2)]

    def __call__(self, value: float) -> float:
        """From 0 to 100."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


def interval(row: Row) -> tuple[float, float]:
    return row.mu - 2 * row.sigma, row.mu + 2 * row.sigma


class Bar(NamedTuple):
    first: int
    last: int
    matches: int


class Lengths(NamedTuple):
    bars: list[Bar]
    shortest: int
    median: int
    longest: int


def summarise_lengths(lengths: Counter[int]) -> Lengths | None:
    if not lengths:
        return None
    shortest, longest = min(lengths), max(lengths)
    width = int(_round_step(max(1, (longest - shortest) / _MAX_BARS)))
    counts = Counter[int]()
    for length, matches in lengths.items():
        counts[length // width] += matches
    bars = [Bar(at * width, (at + 1) * width - 1, counts[at]) for at in range(min(counts), max(counts) + 1)]
    return Lengths(bars, shortest, statistics.median_low(lengths.elements()), longest)


class Meeting(NamedTuple):
    rival: str
    ahead: int
    level: int
    behind: int

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / (self.ahead + self.level + self.behind)


def meetings(outcomes: Outcomes) -> dict[str, dict[str, Meeting]]:
    """By bot and then by rival, for those that have met."""
    ahead, level = outcomes.head_to_head()
    found: dict[str, dict[str, Meeting]] = {name: {} for name in outcomes.names}
    for one, other in zip(*(ahead + ahead.T + level).nonzero()):
        rival, counts = outcomes.names[other], (ahead[one, other], level[one, other], ahead[other, one])
        found[outcomes.names[one]][rival] = Meeting(rival, *map(int, counts))
    return found


class Stage(NamedTuple):
    """A bot in one finished run."""

    time: str
    version: str
    is_new_version: bool
    row: Row
    field: int


def careers(history: Sequence[FinishedRun]) -> dict[str, list[Stage]]:
    found: dict[str, list[Stage]] = {}
    for run in history:
        for row in run.standings:
            stages, version = found.setdefault(row.bot, []), run.roster[row.bot]
            is_new = not stages or stages[-1].version != version
            stages.append(Stage(run.time, version, is_new, row, len(run.standings)))
    return found

"""The geometry of the charts: axes, whiskers and bars."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ladder.core.standings import BotRow, FactRow, SeatRow, rating_interval

_MAX_BARS = 24


def _round_step(least: float) -> float:
    power: float = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least)


class Scale:
    """Places values along an axis whose ends and ticks are round numbers."""

    def __init__(self, values: Iterable[float]) -> None:
        listed = list(values) or [0.0]
        low, high = min(listed), max(listed)
        step = _round_step((max(high - low, 1e-6) if high > low else 1e-3) / 5)
        self.ticks = [round(n * step, 9) for n in range(math.floor(low / step), math.floor(high / step) + 2)]

    def __call__(self, value: float) -> float:
        """From 0 to 100."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


def rating_scale(rows: Iterable[BotRow]) -> Scale:
    return Scale(end for row in rows for end in rating_interval(row))


def tally_scale(rows: Iterable[SeatRow | FactRow], fair: float) -> Scale:
    """That of shares starts at zero."""
    ends = [(row.payoff.low, row.payoff.high) if row.payoff else (0, row.high) for row in rows]
    return Scale([fair, *(end for pair in ends for end in pair)])


def shades(values: Iterable[float], middle: float) -> Callable[[float], int]:
    """Return a function that gives each of these values one of seven shades, with 3 at the middle."""
    furthest = max((abs(value - middle) for value in values), default=0) or 1
    return lambda value: int(((value - middle) / furthest + 1) * 3.499)


class Bar(NamedTuple):
    first: int
    last: int
    matches: int


def histogram(counts: Counter[int]) -> list[Bar]:
    """Bars of one round width, from the lowest value to the highest."""
    width = int(_round_step(max(1, (max(counts) - min(counts)) / _MAX_BARS)))
    by_bar = Counter[int]()
    for value, count in counts.items():
        by_bar[value // width] += count
    bars = range(min(by_bar), max(by_bar) + 1)
    return [Bar(first=bar * width, last=(bar + 1) * width - 1, matches=by_bar[bar]) for bar in bars]

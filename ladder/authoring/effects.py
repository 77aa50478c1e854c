"""Work out from a search's scores what each value of a parameter is worth.

It is a least-squares fit, in which each parameter adds its own part to the luck of the deals.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from scipy.special import stdtrit

from ladder.authoring.parameters import Span, Values
from ladder.config.bots import as_typed
from ladder.rating.outcomes import Floats

Params = dict[str, Any]

_MOST_WHOLE_NUMBERS = 12  # in a span whose values each get a point
_STRETCHES = 7  # into which any other span is pooled
_RIDGE = 1e-6  # so that a value which the scores say nothing of gets a huge interval


class Effect(Struct, frozen=True):
    """How the score with one value of a parameter differs from that with the best, with its 95% interval."""

    value: Any
    change: float
    low: float
    high: float
    tries: int  # a candidate that comes again in a later generation counts again
    stretch: tuple[float, float] | None  # the lowest and highest values, if several are pooled here

    @property
    def label(self) -> str:
        return " to ".join(map(as_typed, self.stretch or [self.value]))


class Group(NamedTuple):
    """Different candidates that played the same deals, which no others played."""

    candidates: list[Params]
    scores: Floats  # by candidate, the mean of each cluster of those deals
    deals: list[int]  # in each cluster


def fit_effects(
    groups: Sequence[Group], parameters: Mapping[str, Values], best: Params, is_luck_shared: bool = True
) -> dict[str, list[Effect]]:
    """Without `is_luck_shared`, the scores count as independent, and intervals are too narrow to show."""
    tried = [one for group in groups for one in group.candidates]
    points = {
        name: np.array([point_of(values, one[name]) for one in tried]) for name, values in parameters.items()
    }
    others = [
        (name, point)
        for name, values in parameters.items()
        for point in np.unique(points[name]).tolist()
        if point != point_of(values, best[name])
    ]
    design = np.array([points[name] == point for name, point in others], float).reshape(-1, len(tried)).T
    ends = np.cumsum([len(group.candidates) for group in groups])
    clusters = [
        (_centred(rows) * np.sqrt(deals), _centred(scores) * np.sqrt(deals))
        for group, rows in zip(groups, np.split(design, ends[:-1]))
        for scores, deals in zip(group.scores.T, group.deals)
    ]
    changes, margins = _fit(clusters, is_luck_shared)
    found = dict(zip(others, zip(changes.tolist(), margins.tolist())))
    effects: dict[str, list[Effect]] = {name: [] for name in parameters}
    for name, values in parameters.items():
        for point in sorted({*points[name].tolist(), point_of(values, best[name])}):
            members = [one[name] for one, own in zip(tried, points[name]) if own == point]
            change, margin = found.get((name, point), (0.0, 0.0))
            value = _typical(values, members) if (name, point) in found else best[name]
            stretch = _stretch(values, [value, *members])
            effects[name].append(
                Effect(value, change, change - margin, change + margin, len(members), stretch)
            )
    return effects


def _centred(values: Floats) -> Floats:
    """Values that tie give exactly zero, though their mean may be rounded."""
    leads: Floats = values - values[0]
    leads -= leads.mean(axis=0)
    return leads


def _fit(clusters: Sequence[tuple[Floats, Floats]], is_luck_shared: bool) -> tuple[Floats, Floats]:
    """The coefficients with their 95% margins, from each cluster's design and scores.

    A deal favours some values, so like candidates share their luck in it. The margin therefore comes from how
    far the fit moves when each cluster is left out. A few clusters may agree by chance, so it is never less
    than the margin for independent scores.
    """
    design, scores = (np.concatenate(parts) for parts in zip(*clusters))
    columns = design.shape[1]
    inverse = np.linalg.inv(design.T @ design + _RIDGE * np.eye(columns))
    fitted = inverse @ (design.T @ scores)

    spare = len(scores) - len(clusters) - columns
    noise = np.sum((scores - design @ fitted) ** 2) / spare if spare > 0 else np.mean(scores**2)
    independent = stdtrit(max(1, spare), 0.975) * np.sqrt(noise * np.diag(inverse))
    # Where scores have no luck, the ridge's own error would otherwise pass for an effect.
    independent += 2 * _RIDGE * np.diag(inverse) * np.abs(fitted).sum()
    if not is_luck_shared:
        return fitted, independent

    shifts, shares = [], []
    for rows, own in clusters:
        pulls = rows @ inverse
        shifts.append(np.linalg.solve(np.eye(len(own)) - pulls @ rows.T, own - rows @ fitted) @ pulls)
        shares.append(np.sum(pulls**2, axis=0))
    # A value that the search soon left rests on a few of the clusters, however many there are.
    effective = np.sum(shares, axis=0) ** 2 / np.maximum(np.sum(np.square(shares), axis=0), 1e-100)
    clustered = stdtrit(np.maximum(1, effective - 1), 0.975) * np.linalg.norm(shifts, axis=0)
    return fitted, np.maximum(independent, clustered)


def point_of(values: Values, value: Any) -> int:
    """Each choice is one point of a plot, and so is each stretch of a span."""
    if not isinstance(values, Span):
        return list(map(repr, values)).index(repr(value))  # since True equals 1
    if values.is_whole and values.high - values.low < _MOST_WHOLE_NUMBERS:
        return int(value)
    return min(_STRETCHES - 1, int(values.place_of(value) * _STRETCHES))


def _stretch(values: Values, members: Sequence[Any]) -> tuple[float, float] | None:
    return (min(members), max(members)) if isinstance(values, Span) and len(set(members)) > 1 else None


def _typical(values: Values, members: Sequence[Any]) -> Any:
    if isinstance(values, Span):
        return values.value_at(float(np.mean(list(map(values.place_of, members)))))
    return members[0]

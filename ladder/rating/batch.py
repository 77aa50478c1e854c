"""TrueSkill's model with seat effects, fitted to all matches at once. Units are betas."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import log_ndtr

from ladder.rating.outcomes import Floats, Outcomes

_PRIOR_PRECISION = 1 / 6**2  # wide, but it keeps an unbeaten bot finite
_PAIR_NOISE = np.sqrt(2)
_DRAWS_FOR_RANGES = 2000


class Fit(NamedTuple):
    skills: Floats  # less the mean of those who played
    covariance: Floats
    seat_effects: Floats
    draw_margin: float
    has_intervals: bool


class _Cells(NamedTuple):
    """Each distinct meeting (two bots, their seats, the result) with how often it happened."""

    upper: Any  # times the parameters: the top of the range in which the noise must have fallen
    lower: Any  # and its bottom, which counts for ties only
    is_tie: Any
    counts: Floats
    by_deal: Any  # a row a deal, a column a cell


def fit(outcomes: Outcomes, with_seats: bool = True) -> Fit:
    bots = len(outcomes.names)
    cells = _tabulate(outcomes, with_seats)
    # The skills, the seat effects, and last the draw margin.
    parameters = np.zeros(cells.upper.shape[1])
    if cells.is_tie.any():
        parameters[-1] = 0.1  # without a margin to start from, a tie would be impossible
    for _ in range(100):
        loss, by_cell, hessian = _derivatives(cells, parameters)
        gradient = by_cell.T @ cells.counts + _PRIOR_PRECISION * parameters
        step = np.linalg.solve(hessian, gradient)
        if np.abs(step).max() < 1e-8:
            break
        for _ in range(40):
            if _loss(cells, parameters - step)[0] <= loss + 1e-9 * abs(loss):
                break
            step /= 2
        parameters -= step

    played = np.array(outcomes.count(outcomes.seated)) > 0
    mean = played / max(1, int(played.sum()))
    covariance = _robust_covariance(cells.by_deal @ by_cell, hessian)[:bots, :bots]
    covariance = covariance - covariance @ mean[:, None]
    covariance -= mean @ covariance
    skills = np.where(played, parameters[:bots] - mean @ parameters[:bots], 0)
    return Fit(
        skills=skills,
        covariance=covariance,
        seat_effects=parameters[bots:-1],
        draw_margin=float(parameters[-1]),
        has_intervals=outcomes.deal_count > 1,
    )


def _keys(outcomes: Outcomes) -> Iterator[tuple[Any, Any]]:
    bots, seats = len(outcomes.names), outcomes.bots.shape[1]
    for (one, other), first, second, result, deal in outcomes.pairs():
        meeting = ((one * seats + other) * bots + first.astype(np.int64)) * bots + second
        yield meeting * 3 + result + 1, deal


def _tabulate(outcomes: Outcomes, with_seats: bool) -> _Cells:
    bots, seats = len(outcomes.names), outcomes.bots.shape[1]
    # One pair of seats at a time, so that memory does not grow with the square of the table.
    distinct, blocks = [], []
    for keys, deals in _keys(outcomes):
        distinct.append(np.unique(keys))
        places = deals, np.searchsorted(distinct[-1], keys).astype(np.int32)
        shape = outcomes.deal_count, len(distinct[-1])
        blocks.append(sparse.csr_array((np.ones(len(keys), np.float32), places), shape))
    by_deal = sparse.hstack(blocks, "csr")
    one, other, first, second, result = np.unravel_index(
        np.concatenate(distinct), (seats, seats, bots, bots, 3)
    )
    is_tie = result == 1
    lead = np.where(result == 0, -1.0, 1.0)
    rows = np.repeat(np.arange(len(result)), 5)
    columns = np.stack([first, second, bots + one, bots + other, np.full_like(one, bots + seats)], 1).ravel()

    def bound(margin: Any) -> Any:
        weights = np.stack([lead, -lead, lead * with_seats, -lead * with_seats, margin * is_tie.any()], 1)
        return sparse.csr_array(
            (weights.ravel() / _PAIR_NOISE, (rows, columns)), (len(lead), bots + seats + 1)
        )

    counts = np.bincount(by_deal.indices, by_deal.data, len(lead)).astype(float)
    return _Cells(
        upper=bound(np.where(is_tie, 1.0, -1.0)),
        lower=bound(-np.ones(len(lead))),
        is_tie=is_tie,
        counts=counts,
        by_deal=by_deal,
    )


def _loss(cells: _Cells, parameters: Floats) -> tuple[float, Floats, Floats, Floats]:
    """The negative log posterior; and for each cell its two bounds and its log probability."""
    upper, lower = cells.upper @ parameters, np.where(cells.is_tie, cells.lower @ parameters, -1e3)
    # The lower tail keeps its precision, so mirror a tie that lies in the upper one.
    mirror = cells.is_tie & (lower > 0)
    top, bottom = log_ndtr(np.where(mirror, -lower, upper)), log_ndtr(np.where(mirror, -upper, lower))
    with np.errstate(all="ignore"):  # a step too far gives NaN, and is halved
        log_chance = top + np.log1p(-np.exp(bottom - top))
    loss = _PRIOR_PRECISION * parameters @ parameters / 2 - cells.counts @ log_chance
    return float(loss), upper, lower, log_chance


def _derivatives(cells: _Cells, parameters: Floats) -> tuple[float, Any, Floats]:
    """The loss, the gradient of one meeting in each cell, and the whole Hessian."""
    loss, upper, lower, log_chance = _loss(cells, parameters)
    at_upper, at_lower = (np.exp(-(x**2) / 2 - log_chance) / np.sqrt(2 * np.pi) for x in (upper, lower))

    def scaled(rows: Any, by: Floats) -> Any:
        return rows.multiply(by[:, None]).tocsr()

    by_cell = scaled(cells.lower, at_lower) - scaled(cells.upper, at_upper)
    curvature = (
        by_cell.T @ scaled(by_cell, cells.counts)
        + cells.upper.T @ scaled(cells.upper, cells.counts * upper * at_upper)
        - cells.lower.T @ scaled(cells.lower, cells.counts * lower * at_lower)
    )
    return loss, by_cell, curvature.toarray() + _PRIOR_PRECISION * np.eye(len(parameters))


def _robust_covariance(by_deal: Any, hessian: Floats) -> Floats:
    """Matches on one deal are not independent, so the deals' own gradients measure the noise."""
    deals = by_deal.shape[0]
    values, vectors = np.linalg.eigh(hessian)
    inverse: Floats = vectors / values @ vectors.T
    if deals < 2:
        return inverse
    # A bot that never loses has no noise, so it needs a floor. That is capped at the posterior's own
    # spread, or a bot that lost a thousand matches in a row would seem to have a chance of being best.
    floor = vectors * (_PRIOR_PRECISION + np.minimum(values, 1)) @ vectors.T
    covariance: Floats = inverse @ (deals / (deals - 1) * (by_deal.T @ by_deal).toarray() + floor) @ inverse
    return covariance


def rank_ranges(fitted: Fit, among: list[int]) -> list[tuple[int, int]]:
    """The middle 95% of each of these bots' ranks, over skills drawn from the fit."""
    if not fitted.has_intervals:
        return [(1, len(among))] * len(among)
    root = np.linalg.cholesky(fitted.covariance[np.ix_(among, among)] + 1e-9 * np.eye(len(among)))
    # The legacy generator's stream is frozen across NumPy versions.
    noise = np.random.RandomState(0).standard_normal((_DRAWS_FOR_RANGES, len(among)))
    drawn_skills = fitted.skills[among] + noise @ root.T
    drawn_ranks = (-drawn_skills).argsort(axis=1).argsort(axis=1) + 1
    ranks = np.sort(drawn_ranks, axis=0)
    tail = _DRAWS_FOR_RANGES // 40  # 2.5% at each end
    return list(zip(ranks[tail].tolist(), ranks[-1 - tail].tolist()))

"""How far the batch fit may be off. Matches on one deal share their luck, so deals measure the noise."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ladder.rating.batch import MOST_BOTS_EXACTLY, PRIOR_PRECISION, Fit, solve
from ladder.rating.outcomes import Floats

_DRAWS = 2000
_DRAWS_FOR_A_HUGE_FIELD = 1000
_DRAWS_AT_ONCE = 50


class Uncertainty(NamedTuple):
    """By bot, for those that have played."""

    variances: dict[int, float]
    rank_ranges: dict[int, tuple[int, int]]  # the middle 95% of its ranks, over skills drawn from the fit


def uncertainty(fitted: Fit) -> Uncertainty:
    played = np.flatnonzero(fitted.played)
    if len(fitted.skills) <= MOST_BOTS_EXACTLY:
        among = covariance(fitted)[np.ix_(played, played)]
        root = np.linalg.cholesky(among + 1e-9 * np.eye(len(played)))
        errors = _generator().standard_normal((_DRAWS, len(played))) @ root.T
        variances = np.diag(among)
    else:
        errors = np.concatenate(list(drawn_errors(fitted)))
        variances = np.mean(errors**2, axis=0)
    if fitted.deal_gradients.shape[0] > 1:
        ranges = _rank_ranges(fitted.skills[played], errors)
    else:
        ranges = [(1, len(played))] * len(played)
    bots = played.tolist()
    return Uncertainty(dict(zip(bots, variances.tolist())), dict(zip(bots, ranges)))


def covariance(fitted: Fit) -> Floats:
    """Of the skills. It takes time by the cube of their number."""
    by_deal, bots = fitted.deal_gradients, len(fitted.skills)
    deals = by_deal.shape[0]
    values, vectors = np.linalg.eigh(fitted.hessian.toarray())
    robust = inverse = vectors / values @ vectors.T
    if deals > 1:
        # A bot that never loses has no noise, so it needs a floor. That is capped at the posterior's own
        # spread, or a bot that lost a thousand matches in a row would seem to have a chance of being best.
        floor = vectors * (PRIOR_PRECISION + np.minimum(values, 1)) @ vectors.T
        robust = inverse @ (deals / (deals - 1) * (by_deal.T @ by_deal).toarray() + floor) @ inverse
    mean = fitted.played / max(1, int(fitted.played.sum()))
    centred: Floats = robust[:bots, :bots] - robust[:bots, :bots] @ mean[:, None]
    centred -= mean @ centred
    return centred


def drawn_errors(fitted: Fit) -> Iterator[Floats]:
    """Draws with about that covariance, from sparse solves alone: a row a draw, a column a bot that played.

    Each is how far the fit would move if every deal's pull on it were scaled by a normal number.
    """
    by_deal, hessian, generator = fitted.deal_gradients.astype(np.float32), fitted.hessian, _generator()
    shifted = hessian + 0.25 * sparse.eye_array(hessian.shape[0])
    for _ in range(_DRAWS_FOR_A_HUGE_FIELD // _DRAWS_AT_ONCE):
        weights, noise = (
            generator.standard_normal((size, _DRAWS_AT_ONCE)).astype(np.float32) for size in by_deal.shape
        )
        # For an eigenvalue v this scales by 1.06 - 0.225 / (v + 0.25), within a fifth of the floor's root.
        floor = 1.06 * noise - 0.225 * solve(shifted, noise, 1e-2)
        pull = (by_deal.T @ weights + floor).astype(np.float32)
        moved = solve(hessian, pull, 1e-3)[: len(fitted.skills)][fitted.played].T
        yield (moved - moved.mean(axis=1, keepdims=True)).astype(np.float32)


def _generator() -> np.random.RandomState:
    return np.random.RandomState(0)  # the legacy generator's stream is frozen across NumPy versions


def _rank_ranges(skills: Floats, errors: Floats) -> list[tuple[int, int]]:
    ranks = np.empty(errors.shape, np.int32)
    for drawn_ranks, error in zip(ranks, errors):
        drawn_ranks[np.argsort(-(skills + error))] = np.arange(1, len(skills) + 1)
    ranks.sort(axis=0)
    tail = len(errors) // 40  # 2.5% at each end
    return list(zip(ranks[tail].tolist(), ranks[-1 - tail].tolist()))

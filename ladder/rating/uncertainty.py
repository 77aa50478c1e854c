"""How far the batch fit may be off. Matches on one deal share their luck, so deals measure the noise."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtri, stdtrit

from ladder.rating.batch import MOST_BOTS_EXACTLY, PRIOR_PRECISION, Fit, solve, with_upsets
from ladder.rating.outcomes import Floats

_EXTRA_DEALS = 2.0
_MOST_LUCK = 0.75  # of the estimates' variance that is put down to it
_DRAWS = 2000
_DRAWS_FOR_A_HUGE_FIELD = 1000
_DRAWS_AT_ONCE = 50


class Uncertainty(NamedTuple):
    """For the bots that have played."""

    bots: list[int]
    variances: Floats
    errors: Floats  # what the fit's skills may be off by: a row a draw, a column a bot


def uncertainty(fitted: Fit) -> Uncertainty:
    played = np.flatnonzero(fitted.played)
    if len(fitted.skills) > MOST_BOTS_EXACTLY:
        errors = np.concatenate(list(_drawn_errors(fitted)))
        return Uncertainty(played.tolist(), np.mean(errors**2, axis=0, dtype=np.float64), errors)
    among = covariance(fitted)[np.ix_(played, played)]
    return Uncertainty(played.tolist(), np.diag(among), draws_from(among))


def draws_from(covariances: Floats) -> Floats:
    """Normal errors with these covariances: a row a draw, and a column a bot."""
    root = np.linalg.cholesky(covariances + 1e-9 * np.eye(len(covariances)))
    errors: Floats = _generator().standard_normal((_DRAWS, len(covariances))) @ root.T
    return errors


def doubts_of_order(fitted: Fit, spread: Uncertainty) -> tuple[Floats, Floats]:
    """The skills of the bots that have played, and draws of their errors, as ranks should be drawn from."""
    if softened := with_upsets(fitted):
        fitted, spread = softened, uncertainty(softened)
    skills = fitted.skills[spread.bots]
    # A spread that is measured on few deals is itself unsure, as in Student's t.
    deals = float(np.median(fitted.meetings.deals_by_bot[spread.bots])) + _EXTRA_DEALS
    widening = float(stdtrit(deals, 0.975) / ndtri(0.975)) * widening_for_ranks(skills, spread.variances)
    return skills, spread.errors * widening


def widening_for_ranks(centred: Floats, variances: Floats) -> float:
    """Luck spreads the estimates out, so the bots truly lie closer together, and swap places more easily.

    Shrinking the estimates as James and Stein do is, for ranks, the same as widening their errors.
    """
    luck = max(0, len(centred) - 3) * float(np.mean(variances)) / max(float(centred @ centred), 1e-12)
    return 1 / math.sqrt(1 - min(luck, _MOST_LUCK))


def _pulls(fitted: Fit) -> Any:
    """Sparse rows, each an independent way in which luck pulls on the parameters.

    The deals' own gradients show too little where a bot has few, since the fit has moved to suit them, and
    nothing where it never loses. So each bot also gets a few deals' worth of what the model expects.
    """
    deals, parameters = fitted.deal_gradients.shape
    meetings, curvature = fitted.meetings, fitted.hessian.diagonal()
    # The model takes a match's pairs for independent, but they share each bot's luck.
    extra_deals = _EXTRA_DEALS * (len(fitted.seat_effects) + 1) / 3
    floor = 1 / np.maximum(curvature[: len(fitted.skills)], 1)
    share = np.maximum(extra_deals / np.maximum(meetings.deals_by_bot, 1), floor)
    expected = meetings.information * np.maximum(share[meetings.first], share[meetings.second])
    return sparse.vstack(
        [
            fitted.deal_gradients * np.sqrt(deals / max(1, deals - 1)),
            sparse.diags_array(np.sqrt(expected)) @ meetings.leads,
            sparse.eye_array(parameters) * np.sqrt(PRIOR_PRECISION),
        ],
        "csr",
    )


def covariance(fitted: Fit) -> Floats:
    """Of the skills. It takes time by the cube of their number."""
    pulls, inverse = _pulls(fitted), np.linalg.inv(fitted.hessian.toarray())
    return _centred(inverse @ (pulls.T @ pulls).toarray() @ inverse, fitted)


def _centred(of_parameters: Floats, fitted: Fit) -> Floats:
    """The covariance of the skills less their mean."""
    bots = len(fitted.skills)
    mean = fitted.played / max(1, int(fitted.played.sum()))
    of_skills: Floats = of_parameters[:bots, :bots] - of_parameters[:bots, :bots] @ mean[:, None]
    of_skills -= mean @ of_skills
    return of_skills


def _drawn_errors(fitted: Fit) -> Iterator[Floats]:
    """Draws with that covariance, from sparse solves: how far the fit moves under pulls of random sign."""
    pulls, generator = _pulls(fitted).astype(np.float32), _generator()
    for _ in range(_DRAWS_FOR_A_HUGE_FIELD // _DRAWS_AT_ONCE):
        # Signs do as well as normal numbers, since each bot sums many, and are far quicker to draw.
        sizes = (2 * generator.randint(0, 2, (pulls.shape[0], _DRAWS_AT_ONCE), np.int8) - 1).astype(
            np.float32
        )
        moved = solve(fitted.hessian, pulls.T @ sizes, 1e-3)[: len(fitted.skills)][fitted.played].T
        yield (moved - moved.mean(axis=1, keepdims=True)).astype(np.float32)


def _generator() -> np.random.RandomState:
    return np.random.RandomState(0)  # the legacy generator's stream is frozen across NumPy versions


def rank_ranges(merits: Floats, errors: Floats) -> list[tuple[int, int]]:
    """Each one's 95% range of ranks, as each row of `errors` is added to the merits."""
    ranks = np.empty(errors.shape, np.int32)
    for drawn_ranks, error in zip(ranks, errors):
        drawn_ranks[np.argsort(-(merits + error))] = np.arange(1, len(merits) + 1)
    ranks.sort(axis=0)
    tail = len(errors) // 50  # 2% at each end, and not 2.5%, since the draws are only nearly right
    return list(zip(ranks[tail].tolist(), ranks[-1 - tail].tolist()))

"""Mean payoffs, allowing for whom each bot met. The method is in docs/reference/ratings.md."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from ladder.core.formatting import plain_number
from ladder.rating.intervals import unseen_spread
from ladder.rating.outcomes import Floats, Outcomes
from ladder.rating.uncertainty import draws_from, widening_for_ranks
from ladder.rating.warnings import named_groups

_RIDGE = 1e-7  # it settles only what the matches leave open, such as groups that never met
_ROUNDING = 1e-9
_SAME_SIDE = 1e-6  # of the largest unlinked variance; the ridge leaves a trace of it within a side
_LEAST_LUCK = 1e-3  # of the spread of payoffs, for a game that has none
_DRAWS_OF_SCORES = 1000
_RIVALS_IN_DRAWS = 64


class PayoffFit(NamedTuple):
    """For the bots that have played."""

    bots: list[int]
    means: Floats  # against the rest of the field
    covariance: Floats
    allowance: Floats  # the part of each variance that is for payoffs too rare to have come
    unlinked: Floats  # the part of the covariance that is for what no match could show
    spread: float  # the standard deviation of one payoff

    def errors_for_ranks(self) -> Floats:
        """Draws of what the means may be off by: a row a draw, and a column a bot."""
        widening = widening_for_ranks(
            self.means - self.means.mean(), np.diag(self.covariance) - np.diag(self.unlinked)
        )
        return draws_from(self.covariance / self.spread**2) * self.spread * widening


class _Part(NamedTuple):
    """One of the linear fits whose sum is the mean payoffs."""

    means: Floats
    weights: Floats  # how the means answer to a pull on each bot's parameter
    pulls: Any  # sparse: what each deal's luck pulled on each parameter
    variances: Floats  # of the means, if each payoff had a noise of 1
    left_open: Floats  # how the means depend on the parameters, in ways that no match shows


def fit_payoffs(outcomes: Outcomes) -> PayoffFit:
    """A payoff is its table's mean, which each bot there adds to, plus that bot's lead over the mean.

    In a zero-sum game there are only leads, and in a cooperative one there are none. What a bot lost by
    forfeiting is a third part, which is its own, and so changes no other bot's figures.
    """
    assert outcomes.payoffs is not None
    payoffs = outcomes.payoffs if outcomes.earned is None else outcomes.earned
    matches, seats = outcomes.bots.shape
    played, bots = np.unique(outcomes.bots, return_inverse=True)
    bots, count = bots.reshape(matches, seats), len(played)
    rows, deals = np.repeat(np.arange(matches), seats), np.repeat(outcomes.deals, seats)
    at_table = sparse.csr_array((np.ones(bots.size), (rows, bots.ravel())), (matches, count))
    # A bot may do far better against one rival than the fit expects, so every table must weigh the same.
    shares = outcomes.weights
    weighed = at_table * shares
    together, together_squared = (at_table.T @ weighed).toarray(), (weighed.T @ weighed).toarray()
    in_deal = sparse.csr_array((np.ones(bots.size), (deals, bots.ravel())))
    own_deals = np.bincount(in_deal.indices, minlength=count)
    own_matches = np.bincount(bots.ravel())
    # How many times its even share of a bot's mean the heaviest of its deals has.
    unevenness = weighed.max(axis=0).toarray().ravel() * own_matches / np.diag(together)
    even_deals = np.maximum(1, own_deals / unevenness)

    def part(values: Floats, hessian: Callable[[Floats], Floats], to_means: Floats, predict: Any) -> _Part:
        ridge = _RIDGE * np.diag(together)
        inverse = np.linalg.inv(hessian(together) + np.diag(ridge))
        parameters = inverse @ np.bincount(bots.ravel(), (values * shares).ravel())
        left = (values - predict(parameters[bots])) * shares
        weights = to_means @ inverse
        pulls = sparse.csr_array((left.ravel(), (deals, bots.ravel())))
        return _Part(
            to_means @ parameters,
            weights,
            pulls,
            ((weights @ hessian(together_squared)) * weights).sum(axis=1),
            weights * ridge,
        )

    own, others = np.eye(count), (1 - np.eye(count)) / max(1, count - 1)
    of_table, overall = payoffs.mean(axis=1, keepdims=True), float(payoffs.mean())
    leads = part(
        payoffs - of_table,
        lambda met: _diagonal(met) - met / seats,
        (own - others) * (seats - 1) / seats,
        lambda seated: seated - seated.mean(axis=1, keepdims=True),
    )
    tables = part(
        np.repeat(of_table - overall, seats, axis=1),
        lambda met: met / seats,
        (own + others * (seats - 1)) / seats,
        lambda seated: seated.mean(axis=1, keepdims=True),
    )
    parts = [leads, tables]
    if outcomes.forfeits:
        parts.append(part(outcomes.payoffs - payoffs, _diagonal, own, lambda seated: seated))
    means = overall + np.sum([one.means for one in parts], axis=0)
    weights = np.hstack([one.weights for one in parts])
    # The fit has moved to suit each bot's deals, so they show a little less luck than they had. A deal is
    # scaled as a whole, since its pulls must still cancel wherever the matches leave something open.
    shortfalls = np.sqrt(even_deals / np.maximum(1, even_deals - 1))
    by_deal = sparse.diags_array(np.maximum.reduceat(shortfalls[in_deal.indices], in_deal.indptr[:-1]))
    pulls = by_deal @ sparse.hstack([one.pulls for one in parts], "csr")
    covariance = weights @ ((pulls.T @ pulls) @ weights.T)
    inflation = np.maximum((leads.variances + tables.variances) * own_matches, unevenness**2)
    allowance = unseen_spread(means, outcomes.payoff_range) * inflation / own_deals**2
    spread = float(outcomes.payoffs.std()) or float(np.sqrt(allowance.max())) or 1.0
    # Where two sides only meet each other, as in a gauntlet, no match says which lifts a table's mean.
    low, high = outcomes.payoff_range
    left_open = tables.left_open * max(-low, high, high - low) * (np.ptp(of_table) > _ROUNDING * spread)
    unlinked = left_open @ left_open.T
    return PayoffFit(
        played.tolist(),
        means,
        covariance + np.diag(allowance) + unlinked,
        allowance,
        unlinked,
        spread,
    )


def _diagonal(matrix: Floats) -> Floats:
    return np.diag(np.diag(matrix))


def _sides(fitted: PayoffFit, names: Sequence[str], unlisted: Container[str]) -> list[list[str]]:
    """Two bots are on one side if the matches leave nothing open about the gap between them."""
    own = np.diag(fitted.unlinked)
    is_same_side = own[:, None] + own - 2 * fitted.unlinked < _SAME_SIDE * own.max()
    sides: dict[int, list[str]] = {}
    for bot, first_of_side in zip(fitted.bots, is_same_side.argmax(axis=1).tolist()):
        if names[bot] not in unlisted:
            sides.setdefault(first_of_side, []).append(names[bot])
    return list(sides.values())


def payoff_warnings(outcomes: Outcomes, fitted: PayoffFit, unlisted: Container[str]) -> Iterator[str]:
    assert outcomes.payoffs is not None
    if (np.diag(fitted.unlinked) > 0.5 * np.diag(fitted.covariance)).any():
        why = "The bots fall into sides that only met each other, and payoffs here do not cancel out"
        sides = named_groups(_sides(fitted, outcomes.names, unlisted))
        yield f"{why}. So compare bots only within a side, or play a round robin. The sides are {sides}."
    (low, high), seen = outcomes.payoff_range, float(np.ptp(outcomes.payoffs))
    span, stated = f"{plain_number(low)} to {plain_number(high)}", outcomes.stated_range
    if stated and high - low > 1.001 * (stated[1] - stated[0]):  # by more than a game's rounding
        why = f"Some payoffs fell outside payoff_range, so {span} stands in for it"
        yield f"{why}. The intervals cannot allow for payoffs beyond that, so set a true rating.payoff_range."
    elif high - low > 5 * seen and np.median(fitted.allowance / np.diag(fitted.covariance)) > 0.8:
        cure = "Play more deals, or set rating.payoff_range if no bot can get such payoffs"
        yield f"Sigma mostly allows for payoffs from {span}, though none came near those ends. {cure}."


def _spread_of_a_gap(outcomes: Outcomes) -> float:
    """How far luck moves the gap between two bots' payoffs. The spread of all payoffs has skill in it too."""
    assert outcomes.payoffs is not None
    seats, weights = outcomes.bots.shape[1], outcomes.weights
    bots = np.unique(outcomes.bots, return_inverse=True)[1].reshape(-1, seats)
    totals = np.bincount(bots.ravel(), (weights * outcomes.payoffs).ravel())
    if bots.size == len(totals):  # with one match each, luck cannot be told from skill
        return float(np.sqrt(2) * outcomes.payoffs.std())
    luck = outcomes.payoffs - (totals / np.bincount(bots.ravel(), np.repeat(weights, seats)))[bots]
    luck *= np.sqrt(bots.size / (bots.size - len(totals)))  # each bot's mean has moved to suit its luck
    variance = np.average((luck**2).mean(axis=1), weights=weights[:, 0])
    of_table = np.average(luck.mean(axis=1) ** 2, weights=weights[:, 0])
    covariance = (seats * of_table - variance) / max(1, seats - 1)
    # The gap is wider if one's gain is another's loss. Shared luck stays in, or partners would have none.
    return float(np.sqrt(2 * (variance - min(0, covariance))))


def _stretch_at_a_table(outcomes: Outcomes, fitted: PayoffFit) -> float:
    """The gap between two bots when they meet, divided by the gap between their means.

    It is up to 2 in a zero-sum game, where the better bot also takes from the other.
    """
    assert outcomes.payoffs is not None
    seated = fitted.means[np.searchsorted(fitted.bots, outcomes.bots)]
    expected = seated - seated.mean(axis=1, keepdims=True)
    weighed = expected * outcomes.weights
    slope = (weighed * outcomes.payoffs).sum() / ((weighed * expected).sum() or 1.0)
    return float(np.clip(slope, 1, 2))  # partners have no gap when they meet, so their means stand


def expected_scores_by_payoff(outcomes: Outcomes) -> tuple[list[int], Floats, Floats]:
    """As `expected_scores`: the chance that a bot's payoff beats another's, if both were normal."""
    fitted = fit_payoffs(outcomes)
    luck = _spread_of_a_gap(outcomes) / _stretch_at_a_table(outcomes, fitted)
    scale = max(luck, _LEAST_LUCK * fitted.spread)
    skills, errors = fitted.means / scale, fitted.errors_for_ranks()[:_DRAWS_OF_SCORES] / scale

    def against(own: Floats, rivals: Floats) -> Floats:
        scores: Floats = (ndtr(own[:, None] - rivals).sum(axis=1) - 0.5) / max(1, len(rivals) - 1)
        return scores

    sample = np.argsort(skills)[:: -(-len(skills) // _RIVALS_IN_DRAWS)]
    drawn = np.array([against(moved, moved[sample]) for moved in skills + errors])
    return fitted.bots, against(skills, skills), drawn - against(skills, skills[sample])

"""Shares and mean payoffs with their 95% intervals: a bot's against one rival, a seat's, and a fact's."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from ladder.core.standings import Mean, SeatRow, Tally
from ladder.rating.outcomes import Floats, Outcomes, widened
from ladder.rating.sprt import UNSEEN_DEALS

_DOUBTFUL_DEALS = 2  # counted as all or nothing, since a few deals may agree by luck

_TAIL = 0.025  # the chance that the truth lies beyond each end of an interval
_Z = 1.959964


class Score(NamedTuple):
    mean: float  # a share, or a payoff
    low: float
    high: float


def score_with_interval(by_deal: Sequence[float], tail: float = _TAIL) -> Score:
    """Clopper and Pearson's 95% interval. A deal is one trial, or more as far as the deals' scores agree."""
    deals = len(by_deal)
    share = round(sum(by_deal) / deals, 12)  # so that exactly 60% is not just under it
    trials = _trials(share, sum((one - share) ** 2 for one in by_deal), deals)
    won, lost = share * trials, (1 - share) * trials
    low = float(betaincinv(won, lost + 1, tail)) if won else 0.0
    high = float(betaincinv(won + 1, lost, 1 - tail)) if lost else 1.0
    return Score(share, low, high)


def _trials(share: float, squares: float, deals: float) -> float:
    """How many tosses of a coin would say as much. `squares` are of the deals' scores about the share."""
    most_variance = share * (1 - share)
    spread = squares / most_variance if most_variance > 0 else deals
    return deals * (deals + _DOUBTFUL_DEALS) / (spread + _DOUBTFUL_DEALS)


def _even_count(weights: NDArray[Any]) -> float:
    """How many of equal weight would give as sure a mean."""
    return float(weights.sum() ** 2 / (weights @ weights))


def unseen_spread(means: Any, payoff_range: tuple[float, float]) -> Any:
    """What to add to a sum of squares, for large payoffs that are too rare to have come yet."""
    low, high = payoff_range
    return UNSEEN_DEALS * np.maximum(high - means, means - low) ** 2


def payoff_with_interval(
    payoffs: Floats,
    deals: NDArray[np.integer[Any]],
    payoff_range: tuple[float, float],
    tail: float = _TAIL,
    weights: Floats | None = None,
) -> Score:
    """`deals` numbers each payoff's deal. Those of one deal share its luck."""
    weights = np.ones(len(payoffs)) if weights is None else weights
    mean = round(float(np.average(payoffs, weights=weights)), 12)
    by_deal = np.bincount(deals, weights * (payoffs - mean)) / weights.sum()
    count = _even_count(np.bincount(deals, weights))
    variance = by_deal @ by_deal * count / max(1, count - 1) + unseen_spread(mean, payoff_range) / count**2
    half = float(stdtrit(count + 1, 1 - tail)) * math.sqrt(variance)
    return Score(mean, mean - half, mean + half)


def _clipped(score: Score, outcomes: Outcomes) -> Score:
    """Where the range of payoffs is stated, no interval reaches past it."""
    low, high = outcomes.payoff_range if outcomes.stated_range else (-math.inf, math.inf)
    return Score(score.mean, max(low, score.low), min(high, score.high))


def scores_against(
    outcomes: Outcomes, entrants: Sequence[str], baselines: Sequence[str], tail: float = _TAIL
) -> dict[str, dict[str, Score]]:
    """In a benchmark: by entrant and baseline, as far as they have played.

    In a game for one, a bot's own payoff stands against every baseline.
    """
    names, bots, seats = outcomes.names, outcomes.bots, outcomes.bots.shape[1]
    rows, own_seats = np.isin(names, entrants)[bots].nonzero()
    rivals = np.where(np.isin(names, baselines)[bots], bots, -1).max(axis=1)[rows]
    if outcomes.payoffs is None:
        leads = np.sign(outcomes.ranks[rows] - outcomes.ranks[rows, own_seats][:, None]).sum(axis=1)
        scores = (leads / (seats - 1) + 1) / 2
    else:
        scores = outcomes.payoffs[rows, own_seats]
    among_baselines = np.flatnonzero(np.isin(names, baselines)[bots].all(axis=1))
    pairs = bots[rows, own_seats].astype(np.int64) * (len(names) + 1) + rivals + 1
    order = np.argsort(pairs, kind="stable")
    found: dict[str, dict[str, Score]] = {entrant: {} for entrant in entrants}
    for group in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1) if len(rows) else ():
        _, deals = np.unique(outcomes.deals[rows[group]], return_inverse=True)
        if outcomes.payoffs is None:
            score = score_with_interval(
                (np.bincount(deals, scores[group]) / np.bincount(deals)).tolist(), tail
            )
        else:
            # From its own matches and the baselines', so that a forfeit's cost is no other entrant's luck.
            earned = outcomes.payoffs if outcomes.earned is None else outcomes.earned
            own_range = widened(outcomes.stated_range, earned[np.concatenate([rows[group], among_baselines])])
            score = payoff_with_interval(np.maximum(scores[group], own_range[0]), deals, own_range, tail)
            score = _clipped(score, outcomes)
        bot, rival = divmod(int(pairs[group[0]]), len(names) + 1)
        found[names[bot]] |= dict.fromkeys([names[rival - 1]] if rival else baselines, score)
    return {bot: {one: own[one] for one in baselines if one in own} for bot, own in found.items()}


def by_seat(outcomes: Outcomes) -> Iterator[SeatRow]:
    seats = np.arange(outcomes.bots.shape[1])
    for seat in seats.tolist():
        if (chosen := outcomes.seated & (seats == seat)).any():
            yield SeatRow(seat, *astuple(tally(outcomes, chosen)))


def tally(outcomes: Outcomes, chosen: NDArray[np.bool_]) -> Tally:
    """How the chosen seats of the matches fared."""
    wins, draws = outcomes.first_places()
    credit = ((wins | draws) / np.maximum(1, (wins | draws).sum(axis=1, keepdims=True)))[chosen]
    rows = chosen.nonzero()[0]
    deals, weights = outcomes.deals[rows], outcomes.weights[rows, 0]
    share = float(np.average(credit, weights=weights))
    # A deal that favours a seat does so in every rotation, so its matches count as fewer.
    count = _even_count(np.bincount(deals, weights))
    by_deal = np.bincount(deals, weights * (credit - share)) * count / weights.sum()
    low, high = wilson(share, min(_even_count(weights), _trials(share, float(by_deal @ by_deal), count)))
    payoff = None
    if outcomes.payoffs is not None:
        score = payoff_with_interval(outcomes.payoffs[chosen], deals, outcomes.payoff_range, weights=weights)
        payoff = Mean(*_clipped(score, outcomes))
    return Tally(len(rows), int(wins[chosen].sum()), int(draws[chosen].sum()), share, low, high, payoff)


def wilson(share: float, trials: float) -> tuple[float, float]:
    """The 95% interval of a share."""
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half))

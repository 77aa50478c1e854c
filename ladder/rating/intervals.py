"""Shares with their 95% intervals: a bot's score against one rival, and each seat's part of the wins."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from ladder.core.standings import SeatRow
from ladder.rating.outcomes import Outcomes

_DOUBTFUL_DEALS = 2  # counted as all or nothing, since a few deals may agree by luck

_Z = 1.959964


class Score(NamedTuple):
    share: float
    low: float
    high: float


def score_with_interval(by_deal: Sequence[float]) -> Score:
    """Clopper and Pearson's 95% interval. A deal is one trial, or more as far as the deals' scores agree."""
    deals = len(by_deal)
    share = round(sum(by_deal) / deals, 12)  # so that exactly 60% is not just under it
    most_variance = share * (1 - share)
    spread = sum((one - share) ** 2 for one in by_deal) / most_variance if most_variance else deals
    trials = deals * (deals + _DOUBTFUL_DEALS) / (spread + _DOUBTFUL_DEALS)
    won, lost = share * trials, (1 - share) * trials
    low = float(betaincinv(won, lost + 1, 0.025)) if won else 0.0
    high = float(betaincinv(won + 1, lost, 0.975)) if lost else 1.0
    return Score(share, low, high)


def by_seat(outcomes: Outcomes) -> Iterator[SeatRow]:
    wins, draws = outcomes.first_places()
    sharers = np.maximum(1, (wins | draws).sum(axis=1))
    for seat, seated in enumerate(outcomes.seated.T):
        if not (matches := int(seated.sum())):
            continue
        credit = ((wins[:, seat] | draws[:, seat]) / sharers)[seated]
        share = float(credit.mean())
        # A deal that favours a seat does so in every rotation, so its matches count as fewer.
        by_deal = np.bincount(outcomes.deals[seated], credit - share)
        inflation = float(by_deal @ by_deal) / (matches * share * (1 - share) or 1)
        low, high = wilson(share, matches / max(1.0, inflation))
        yield SeatRow(
            seat=seat,
            matches=matches,
            wins=int(wins[:, seat].sum()),
            draws=int(draws[:, seat].sum()),
            share=share,
            low=low,
            high=high,
        )


def wilson(share: float, trials: float) -> tuple[float, float]:
    """The 95% interval of a share."""
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half))

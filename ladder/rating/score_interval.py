"""How sure a bot's score against one rival is."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import betaincinv

_DOUBTFUL_DEALS = 2  # counted as all or nothing, since a few deals may agree by luck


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

"""What each seat is worth."""

import math
from collections.abc import Iterator

import numpy as np

from ladder.core.standings import SeatRow
from ladder.rating.outcomes import Outcomes

_Z = 1.959964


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

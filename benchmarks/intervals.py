"""How often 95% intervals hold the truth, by seats, deals and shape, simulated as in ratings.py."""

import sys
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from harness import print_table
from ratings import BOTS, outcomes_of, rng, simulate

from ladder.rating.batch import fit
from ladder.rating.uncertainty import covariance

DEALS = (1, 2, 3, 5, 10, 20, 40)
KNOWN = 5  # of a gauntlet's bots; the rest are challengers


def round_robin(players: int, deals: int) -> Any:
    """Rounds in which each bot plays once. Where seats are left over, a few play once more."""
    extra = -BOTS % players
    orders = (rng.permutation(BOTS) for _ in range(deals))
    return np.concatenate([np.append(order, order[:extra]).reshape(-1, players) for order in orders])


def gauntlet(players: int, deals: int) -> Any:
    """Each challenger has that many deals, against the same tables of the known bots."""
    rivals = [rng.permutation(KNOWN)[: players - 1] for _ in range(deals)]
    return np.array([[challenger, *table] for table in rivals for challenger in range(KNOWN, BOTS)])


def chain(players: int, deals: int) -> Any:
    """Each bot meets only its neighbours, as versions of one bot do. Those inside get that many deals."""
    starts = [first for first in range(BOTS - players + 1) for _ in range(deals)][::players]
    return np.array([range(first, first + players) for first in [*starts, BOTS - players]])


def covered(shape: Callable[[int, int], Any], players: int, deals: int, ladders: int) -> float:
    """The share of the gaps between two bots that lie in their interval."""
    shares = []
    for _ in range(ladders):
        skills = rng.normal(size=BOTS)
        fitted = fit(outcomes_of(BOTS, *simulate(skills, shape(players, deals))))
        one, other = np.array(list(combinations(np.flatnonzero(fitted.played), 2))).T
        errors, spread = fitted.skills - skills, covariance(fitted)
        widths = 1.96 * np.sqrt(spread[one, one] + spread[other, other] - 2 * spread[one, other])
        shares.append(np.mean(np.abs(errors[one] - errors[other]) <= widths))
    return float(np.mean(shares))


if __name__ == "__main__":
    ladders = int(sys.argv[1]) if sys.argv[1:] else 200
    rows = (
        (
            shape.__name__.replace("_", " ").capitalize(),
            players,
            *(f"{covered(shape, players, deals, ladders):.1%}" for deals in DEALS),
        )
        for shape in (round_robin, gauntlet, chain)
        for players in (2, 3, 4, 5)
    )
    print_table(["Shape", "Seats", *(f"{deals} deals" if deals > 1 else "1 deal" for deals in DEALS)], rows)

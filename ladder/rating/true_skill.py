"""TrueSkill, one match after another."""

import math
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from ladder.config.model import Rating
from ladder.rating.outcomes import EMPTY, Outcomes

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # its docstrings have escapes that new Pythons warn of
    import trueskill

_CHUNK = 4096


def tie_share(outcomes: Outcomes) -> float:
    """The share of ties between neighbours in rank, within what the package can work with."""
    ranks = np.sort(outcomes.ranks, axis=1)
    neighbours = outcomes.seated[:, 1:]
    ties = np.count_nonzero((ranks[:, 1:] == ranks[:, :-1]) & neighbours)
    return float(np.clip(ties / max(1, int(neighbours.sum())), 0.0001, 0.95))


def rate(outcomes: Outcomes, options: Rating) -> tuple[list[float], list[float]]:
    """Each bot's mu, and its sigma."""
    draws = tie_share(outcomes) if options.draw_probability is None else options.draw_probability
    skills = _Skills(len(outcomes.names), options, draws)
    for bots, ranks in _best_first(outcomes):
        if bots[-1] == EMPTY:
            players = bots.index(EMPTY)
            bots, ranks = bots[:players], ranks[:players]
        if len(bots) == 2:
            skills.rate_duel(bots[0], bots[1], ranks[0] == ranks[1])
        else:
            skills.rate_table(bots, ranks)
    return skills.mu, [math.sqrt(variance) for variance in skills.variance]


def _best_first(outcomes: Outcomes) -> Iterator[tuple[list[int], list[int]]]:
    for start in range(0, len(outcomes), _CHUNK):
        rows = slice(start, start + _CHUNK)
        ranks = outcomes.ranks[rows]
        order = np.lexsort([ranks] if outcomes.tie_breaks is None else [outcomes.tie_breaks[rows], ranks])
        sorted_bots = np.take_along_axis(outcomes.bots[rows], order, axis=1)
        sorted_ranks = np.take_along_axis(ranks, order, axis=1)
        yield from zip(sorted_bots.tolist(), sorted_ranks.tolist())


class _Skills:
    def __init__(self, bots: int, options: Rating, draw_probability: float) -> None:
        self.mu, self.variance = [options.mu] * bots, [options.sigma**2] * bots
        self._env = trueskill.TrueSkill(
            options.mu, options.sigma, options.beta, options.tau, draw_probability
        )
        self._env.ppf = cache(self._env.ppf)  # or it works out the same draw margin for every pair
        self._env.v_win = lru_cache(1)(self._env.v_win)  # its w asks for the same v again
        self._margin = trueskill.calc_draw_margin(draw_probability, 2, self._env)
        self._noise, self._drift = 2 * options.beta**2, options.tau**2

    def rate_table(self, bots: list[int], ranks: list[int]) -> None:
        before = [(self._env.create_rating(self.mu[bot], math.sqrt(self.variance[bot])),) for bot in bots]
        try:
            after = self._env.rate(before, ranks)
        except (ArithmeticError, ValueError):  # an upset across a huge gap
            for (winner, loser), (higher, lower) in zip(pairwise(bots), pairwise(ranks)):
                self.rate_duel(winner, loser, higher == lower)
            return
        for bot, (rating,) in zip(bots, after):
            self.mu[bot], self.variance[bot] = rating.mu, rating.sigma**2

    def rate_duel(self, winner: int, loser: int, is_draw: bool) -> None:
        """What the package's factor graph comes to for two, from its own v and w, and far sooner."""
        env, mu, variance = self._env, self.mu, self.variance
        winners, losers = variance[winner] + self._drift, variance[loser] + self._drift
        total = self._noise + winners + losers
        spread = math.sqrt(total)
        lead, margin = (mu[winner] - mu[loser]) / spread, self._margin / spread
        try:
            if is_draw:
                v, w = env.v_draw(lead, margin), min(1.0, max(0.0, env.w_draw(lead, margin)))
            else:
                v, w = env.v_win(lead, margin), env.w_win(lead, margin)
        except FloatingPointError:  # so far out in the tails that their limits hold
            v, w = (0.0, 0.0) if lead > margin and not is_draw else (-lead, 1.0)
        mu[winner] += winners / spread * v
        mu[loser] -= losers / spread * v
        variance[winner] = winners * (1 - winners / total * w)
        variance[loser] = losers * (1 - losers / total * w)

"""Spend matches where the order is least sure. The method is in docs/organisers/formats.md."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import numpy as np

from ladder.config.model import Settings
from ladder.formats.base import Batch, Problem, Table, TournamentFormat
from ladder.formats.linking import LastResort
from ladder.formats.sampling import level_order, ring_tables
from ladder.rating.batch import fit
from ladder.rating.outcomes import Floats, Outcomes
from ladder.rating.payoffs import fit_payoffs
from ladder.rating.uncertainty import covariance

_BATCHES = 10
_PLAIN_SHARE = 0.1  # of each batch, so that no bot is ever written off


class Adaptive(TournamentFormat):
    needs_results = True

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        deals = self.deals_for(1)
        size, remainder = divmod(deals, _BATCHES)
        self._sizes = iter([size + 1] * remainder + [size] * (_BATCHES - remainder))
        self._plain = ring_tables(names, self.players)
        self._last_resort = LastResort(names, self.players, deals)
        self._random = Random(0).random
        self._fit: tuple[Floats, Floats] | None = None  # the skills, and their covariances

    @classmethod
    def settings_problems(cls, settings: Settings) -> Iterator[Problem]:
        if settings.deals:
            yield "deals", "adaptive chooses its own tables; use `matches`"

    def take_results(self, outcomes: Outcomes) -> None:
        # A change to the fit or to its covariance changes the tables, so stored ladders play new matches.
        if outcomes.payoffs is None:
            fitted = fit(outcomes)
            self._fit = fitted.skills, covariance(fitted)
            return
        by_payoff = fit_payoffs(outcomes)
        skills, covariances = np.zeros(len(self.names)), np.eye(len(self.names))
        skills[by_payoff.bots] = (by_payoff.means - by_payoff.means.mean()) / by_payoff.spread
        covariances[np.ix_(by_payoff.bots, by_payoff.bots)] = by_payoff.covariance / by_payoff.spread**2
        self._fit = skills, covariances

    def next_batch(self) -> Batch:
        size = next(self._sizes, 0)
        plain = round(size * _PLAIN_SHARE) if self._fit else size
        chosen = list(islice(self._plain, plain))
        if self._fit:
            skills, doubt = self._fit[0], _doubt(*self._fit)
            chosen += [self._choose(skills, doubt) for _ in range(size - plain)]
        tables = Counter(map(self._last_resort.mended, chosen))
        return [(table, tables[table]) for table in level_order(tables)]

    def _choose(self, skills: Floats, doubt: Floats) -> Table:
        chosen = [self._pick(doubt)]
        weights = np.maximum(doubt * np.exp(-((skills - skills[chosen[0]]) ** 2) / 2), 1e-300)
        while len(chosen) < self.players:
            weights[chosen[-1]] = 0
            chosen.append(self._pick(weights))
        return tuple(sorted(self.names[bot] for bot in chosen))

    def _pick(self, weights: Floats) -> int:
        running = np.cumsum(weights)
        return int(np.searchsorted(running, self._random() * running[-1], side="right"))


def _doubt(skills: Floats, covariances: Floats) -> Floats:
    """How unsure each bot's skill is, times how crowded its neighbourhood."""
    variances = np.diag(covariances)
    spreads = np.sqrt(np.maximum(variances[:, None] + variances - 2 * covariances, 1e-12))
    crowding = np.exp(-(((skills[:, None] - skills) / spreads) ** 2) / 2) / spreads
    np.fill_diagonal(crowding, 0)
    doubt: Floats = np.maximum(variances * crowding.sum(axis=1), 1e-100)
    return doubt

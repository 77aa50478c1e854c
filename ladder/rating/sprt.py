"""The generalised sequential probability ratio test behind `ladder compare`.

Its unit is a deal with all its rotations. `counts[i]` is the number of deals in which the new bot took
`i / (len(counts) - 1)` of what it could. Where two bots each play the deal against the same rivals, it
gives a lead instead.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Model = Literal["normalised", "logistic"]

UNSEEN_DEALS = 3  # what never came in n deals may, with 95% confidence, come 3 times in n

_UNSEEN = 1e-3  # stands for a count of zero, so that there is always some variance
_NORMALISED_ELO = 800 / math.log(10)
# The test stops when luck has carried it to a bound, so an interval of the usual 1.96 standard errors holds
# as seldom as 87% of the time. This many hold in 95% at least, whatever the true gain and the error rate.
_Z = 2.576


@dataclass(frozen=True)
class SequentialTest:
    elo0: float = 0
    elo1: float = 20
    error_rate: float = 0.05
    model: Model = "normalised"

    @property
    def bound(self) -> float:
        return math.log((1 - self.error_rate) / self.error_rate)

    def log_likelihood_ratio(self, counts: Sequence[int], matches_per_deal: int = 2) -> float:
        weights = [count or _UNSEEN for count in counts]
        total = sum(weights)
        seen = [weight / total for weight in weights]
        null, alternative = (self._likeliest(seen, elo, matches_per_deal) for elo in (self.elo0, self.elo1))
        return sum(weight * math.log(p1 / p0) for weight, p0, p1 in zip(weights, null, alternative))

    def ratio_for_leads(self, leads: "Leads", matches_per_deal: int) -> float:
        """The log-likelihood ratio where a deal gives a lead, which is taken to be normal."""
        # If all results are alike, the scale cancels out, so any will do.
        widest = leads.widest_possible or 1
        if not (seen := leads.variance(leads.widest_seen or widest)):
            return 0.0  # the payoffs are too small to square
        deviation = math.sqrt(seen * matches_per_deal) / _NORMALISED_ELO
        null, alternative = self.elo0 * deviation, self.elo1 * deviation
        surprise = leads.deals * (alternative - null) * (leads.mean - (null + alternative) / 2)
        return surprise / leads.variance(widest)

    def _likeliest(self, seen: list[float], elo: float, matches_per_deal: int) -> list[float]:
        """The distribution of deal scores, among those of this strength, that best explains `seen`."""
        scores = _scores(seen)
        if self.model == "logistic":
            return _tilted(seen, [score - 1 / (1 + 10 ** (-elo / 400)) for score in scores])
        edge = math.sqrt(matches_per_deal) * elo / _NORMALISED_ELO  # in standard deviations of a deal's score
        chances = [1 / len(seen)] * len(seen)
        for _ in range(10):
            mean, variance = _moments(chances)
            scale = edge * math.sqrt(variance) / 2
            gaps = [score - 0.5 - scale * (1 + (score - mean) ** 2 / variance) for score in scores]
            before, chances = chances, _tilted(seen, gaps)
            if not edge or max(abs(old - new) for old, new in zip(before, chances)) < 1e-7:
                break
        return chances


@dataclass
class Leads:
    """By how much one bot did better than another in its place, deal by deal."""

    widest_seen: float  # gap between two results
    widest_possible: float
    deals: int = 0
    mean: float = 0.0
    squares: float = 0.0  # about the mean

    def add(self, lead: float) -> None:
        self.deals += 1
        step = lead - self.mean
        self.mean += step / self.deals
        self.squares += step * (lead - self.mean)

    def variance(self, widest: float) -> float:
        """Of a deal's lead, allowing for leads as wide as this that are too rare to have come yet."""
        return (self.squares + UNSEEN_DEALS * widest**2) / self.deals

    def interval(self) -> tuple[float, float]:
        half = _Z * math.sqrt(self.variance(self.widest_possible) / self.deals)
        return self.mean - half, self.mean + half


def _scores(cells: Sequence[float]) -> list[float]:
    return [at / (len(cells) - 1) for at in range(len(cells))]


def _moments(chances: Sequence[float]) -> tuple[float, float]:
    scores = _scores(chances)
    mean = sum(chance * score for chance, score in zip(chances, scores))
    return mean, sum(chance * (score - mean) ** 2 for chance, score in zip(chances, scores))


def _tilted(seen: list[float], gaps: list[float]) -> list[float]:
    """The nearest distribution to `seen` under which `gaps` average zero, by Newton's method."""
    low, high, tilt = -1 / max(gaps), -1 / min(gaps), 0.0
    for _ in range(100):
        value = slope = 0.0
        for chance, gap in zip(seen, gaps):
            pull = gap / (1 + tilt * gap)
            value += chance * pull
            slope += chance * pull * pull
        if abs(value) < 1e-11:
            break
        low, high = (tilt, high) if value > 0 else (low, tilt)
        tilt += value / slope
        if not low < tilt < high:
            tilt = (low + high) / 2
    return [chance / (1 + tilt * gap) for chance, gap in zip(seen, gaps)]


def elo_interval(counts: Sequence[int]) -> tuple[float, float, float]:
    """The logistic Elo difference, with the ends of its 95% interval. Always finite."""
    deals = sum(counts)
    mean, variance = _moments([count / deals for count in counts])
    # With no spread to go by, the rule of three: up to 3 in n deals might have gone otherwise.
    half = _Z * math.sqrt(variance / deals) if variance > 1e-12 else 3 / deals * max(mean, 1 - mean)
    nearest = 1 / (8 * deals)  # to a clean sweep, whose Elo would be infinite

    def elo(score: float) -> float:
        score = min(max(score, nearest), 1 - nearest)
        return 400 * math.log10(score / (1 - score))

    return elo(mean), elo(mean - half), elo(mean + half)

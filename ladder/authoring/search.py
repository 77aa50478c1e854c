"""Choose which parameters to try next, and say in the end what each is worth.

The search is the `cmaes` package's CMA-ES for mixed variables. It suits noisy results, since it only ranks
the candidates of one generation, which share their deals, and since it moves by the mean of many.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from cmaes import CatCMAwM
from msgspec import Struct
from scipy.special import stdtrit

from ladder.authoring.parameters import Span, Values, as_choices

Params = dict[str, Any]

_FEWEST_GENERATIONS, _ENOUGH_GENERATIONS = 2, 16
_FEWEST_CANDIDATES = 8  # in a generation
# Luck moves the mean of a small generation at random, so a small budget goes into fewer and larger ones.
_CANDIDATES_TO_GENERATIONS = 3
_FEWEST_MATCHES = 4  # for a candidate, as a rule; starting its processes takes as long as ten quick ones
_FIRST_SPREAD = 0.3  # of each span
_LAST_SHARE = 0.5  # of the generations, whose better candidates are averaged for the answer
_MOST_POINTS = 7  # in the effect of a span
_SURE_MARGINS = 1.5  # of a 95% interval; at 1, luck overrules the search too often among so many values
NO_CHANGE = 1e-4  # the fit's own rounding gives less


class Budget(NamedTuple):
    generations: int
    candidates: int  # in each
    deals: int  # for each of those

    @classmethod
    def of(cls, matches: int, matches_per_deal: int) -> "Budget":
        """It never has more than `matches`, unless those are fewer than `least_matches`."""
        deals = matches // matches_per_deal
        affordable = matches // max(_FEWEST_MATCHES, matches_per_deal)  # candidates in all
        wanted = isqrt(affordable // _CANDIDATES_TO_GENERATIONS)
        wanted = min(_ENOUGH_GENERATIONS, max(_FEWEST_GENERATIONS, wanted))
        candidates = max(_FEWEST_CANDIDATES, _CANDIDATES_TO_GENERATIONS * wanted)
        each = max(1, deals // (candidates * wanted))
        generations = deals // (candidates * each)  # more than were wanted, if `each` was rounded down
        return cls(max(_FEWEST_GENERATIONS, generations), candidates, each)


def least_matches(matches_per_deal: int) -> int:
    return _FEWEST_GENERATIONS * _FEWEST_CANDIDATES * matches_per_deal


class Effect(Struct, frozen=True):
    """How the score with one value of a parameter differs from that with the best, with its 95% interval."""

    value: Any
    change: float
    low: float
    high: float
    candidates: int  # that had this value, or one near it


class _Tried(NamedTuple):
    generation: int
    params: Params
    score: float
    is_better: bool  # than half of its generation


class Search:
    """The same scores always give the same candidates, so a search is resumed by going through it again."""

    def __init__(self, parameters: Mapping[str, Values], candidates: int, seed: int) -> None:
        self._parameters = parameters
        self._spans = {name: one for name, one in parameters.items() if isinstance(one, Span)}
        self._choices = {name: one for name, one in parameters.items() if not isinstance(one, Span)}
        spread: dict[str, Any] = {"mean": np.full(len(self._spans), 0.5), "sigma": _FIRST_SPREAD}
        self._optimiser = CatCMAwM(
            x_space=[(0, 1)] * len(self._spans) or None,
            c_space=list(map(len, self._choices.values())) or None,
            population_size=candidates,
            seed=seed % 2**32,
            **(spread | {"cov": np.eye(len(self._spans))} if self._spans else {}),
        )
        self._asked: list[Any] = []
        self._tried: list[_Tried] = []

    def next_generation(self) -> list[Params]:
        self._asked = [self._optimiser.ask() for _ in range(self._optimiser.population_size)]
        return list(map(self._params_of, self._asked))

    def _params_of(self, solution: Any) -> Params:
        params = {
            name: span.value_at(float(solution.x[at])) for at, (name, span) in enumerate(self._spans.items())
        }
        params |= {
            name: one[int(solution.c[at].argmax())] for at, (name, one) in enumerate(self._choices.items())
        }
        return {name: params[name] for name in self._parameters}

    def take_scores(self, scores: Sequence[float]) -> None:
        """Those of the latest generation, in its order. Higher is better."""
        generation = self._optimiser.generation
        places = np.argsort(np.argsort(np.negative(scores), kind="stable"))
        for solution, score, place in zip(self._asked, scores, places):
            self._tried.append(_Tried(generation, self._params_of(solution), score, place < len(scores) / 2))
        # The optimiser divides by the spread of what it is told, and scores may all tie. Places never do.
        self._optimiser.tell(list(zip(self._asked, map(float, places))))

    def best(self) -> Params:
        """Where the search has settled, unless it has one parameter and another value did surely better.

        A short search may settle beside a narrow peak, or between two. The fit can be trusted to show that
        only value by value. Beside a time limit, it blames a value for its neighbours, and for the values
        that other parameters had with it.
        """
        settled = self._settled()
        (name, values), *others = self._parameters.items()
        if others or not (choices := as_choices(values)):
            return settled

        def sure_gain(effect: Effect) -> float:
            return effect.change - _SURE_MARGINS * (effect.change - effect.low)

        leader = max(self._effects_from(settled, {name: choices})[name], key=sure_gain)
        return {name: leader.value} if sure_gain(leader) > NO_CHANGE else settled

    def effects(self) -> dict[str, list[Effect]]:
        return self._effects_from(self.best(), self._parameters)

    def _settled(self) -> Params:
        """A mean of many, since the one candidate with the best score was mostly lucky."""
        first = int(self._optimiser.generation * (1 - _LAST_SHARE))
        late = [one for one in self._tried if one.generation >= first and one.is_better]
        weights, best = [1 + one.generation - first for one in late], {}
        for name, values in self._parameters.items():
            if isinstance(values, Span):
                places = [values.place_of(one.params[name]) for one in late]
                best[name] = values.value_at(float(np.average(places, weights=weights)))
            else:
                votes = Counter[int]()
                for one, weight in zip(late, weights):
                    votes[_group(values, one.params[name])] += weight
                best[name] = values[votes.most_common(1)[0][0]]
        return best

    def _effects_from(self, best: Params, parameters: Mapping[str, Values]) -> dict[str, list[Effect]]:
        """From a least-squares fit, in which each parameter adds its part to that of a generation's deals."""
        # Equal candidates of a generation shared their matches, and so count once.
        tried = [*{(one.generation, repr(one.params)): one for one in self._tried}.values()]
        groups = {
            name: np.array([_group(values, one.params[name]) for one in tried])
            for name, values in parameters.items()
        }
        others = [
            (name, group)
            for name, values in parameters.items()
            for group in np.unique(groups[name]).tolist()
            if group != _group(values, best[name])
        ]
        generations = np.array([one.generation for one in tried])
        columns = [
            *(groups[name] == group for name, group in others),
            *(generations == one for one in set(generations)),
        ]
        design, scores = np.array(columns, float).T, np.array([one.score for one in tried])
        weights = 1 / np.sqrt(np.bincount(generations)[generations])  # fewer candidates had more deals each
        design, scores = design * weights[:, None], scores * weights
        inverse = np.linalg.inv(design.T @ design + 1e-6 * np.eye(len(columns)))
        fitted = inverse @ design.T @ scores
        spare = len(scores) - len(columns)
        noise = np.sum((scores - design @ fitted) ** 2) / spare if spare > 0 else np.mean(scores**2)
        margins = stdtrit(max(1, spare), 0.975) * np.sqrt(noise * np.diag(inverse))
        found = dict(zip(others, zip(fitted.tolist(), margins.tolist())))
        effects: dict[str, list[Effect]] = {name: [] for name in parameters}
        for name, values in parameters.items():
            for group in sorted({*groups[name].tolist(), _group(values, best[name])}):
                members = [one.params[name] for one, own in zip(tried, groups[name]) if own == group]
                change, margin = found.get((name, group), (0.0, 0.0))
                value = _typical(values, members) if (name, group) in found else best[name]
                effects[name].append(Effect(value, change, change - margin, change + margin, len(members)))
        return effects


def _group(values: Values, value: Any) -> int:
    """Each choice is a group, and so is each stretch of a span."""
    if not isinstance(values, Span):
        return list(map(repr, values)).index(repr(value))  # since True equals 1
    if values.is_whole and values.high - values.low < _MOST_POINTS:
        return int(value)
    return min(_MOST_POINTS - 1, int(values.place_of(value) * _MOST_POINTS))


def _typical(values: Values, members: Sequence[Any]) -> Any:
    if isinstance(values, Span):
        return values.value_at(float(np.mean(list(map(values.place_of, members)))))
    return members[0]

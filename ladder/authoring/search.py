"""Choose which parameters to try next, and on which deals.

The search is the `cmaes` package's CMA-ES for mixed variables. It suits noisy results, since it only ranks
the candidates of one generation, and since it moves by the mean of many.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from math import ceil, isqrt
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from cmaes import CatCMAwM

from ladder.authoring.effects import Effect, Group, Params, fit_effects, point_of
from ladder.authoring.parameters import Span, Values, as_choices

_FEWEST_GENERATIONS, _ENOUGH_GENERATIONS = 2, 16
_FEWEST_CANDIDATES = 8  # in a generation
# Luck moves the mean of a small generation at random, so a small budget goes into fewer and larger ones.
_CANDIDATES_TO_GENERATIONS = 3
_FEWEST_MATCHES = 4  # for a candidate, as a rule; starting its processes takes as long as ten quick ones
# Sharing a deal cancels its luck, but a deal also favours some values, so a generation needs many deals.
_SHARING_DEALS = 8  # candidates, at least
_CLUSTERS = 16  # into which a generation's deals are pooled, which keeps the fit small
_USUAL_SPREAD = 1.5  # below a generation's median, in units of its best candidate's lead over that
_FIRST_SPREAD = 0.3  # of each span
_LAST_SHARE = 0.5  # of the generations, whose better candidates are averaged for the answer
_SURE_MARGINS = 1.5  # of a 95% interval; at 1, luck overrules the search too often among so many values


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


class Candidate(NamedTuple):
    params: Params
    deals: range


class _Tried(NamedTuple):
    generation: int
    params: Params
    is_better: bool  # than half of its generation


class Search:
    """The same scores always give the same candidates, so a search is resumed by going through it again."""

    def __init__(self, parameters: Mapping[str, Values], budget: Budget, seed: int) -> None:
        self._parameters, self._budget = parameters, budget
        self._spans = {name: one for name, one in parameters.items() if isinstance(one, Span)}
        self._choices = {name: one for name, one in parameters.items() if not isinstance(one, Span)}
        spread: dict[str, Any] = {"mean": np.full(len(self._spans), 0.5), "sigma": _FIRST_SPREAD}
        self._optimiser = CatCMAwM(
            x_space=[(0, 1)] * len(self._spans) or None,
            c_space=list(map(len, self._choices.values())) or None,
            population_size=budget.candidates,
            seed=seed % 2**32,
            **(spread | {"cov": np.eye(len(self._spans))} if self._spans else {}),
        )
        self._asked: list[Any] = []
        self._candidates: list[Candidate] = []
        self._next_deal = 0
        self._tried: list[_Tried] = []
        self._groups: list[Group] = []

    def next_generation(self) -> list[Candidate]:
        """Each is there once. Where the optimiser repeats itself, the different ones get more deals."""
        self._asked = [self._optimiser.ask() for _ in range(self._budget.candidates)]
        different = {repr(params): params for params in map(self._params_of, self._asked)}
        each = self._budget.deals * len(self._asked) // len(different)
        groups = max(1, len(different) // _SHARING_DEALS)
        firsts = range(self._next_deal, self._next_deal + groups * each, each)
        self._next_deal = firsts.stop
        self._candidates = [
            Candidate(params, range(first, first + each))
            for params, first in zip(different.values(), cycle(firsts))
        ]
        return self._candidates

    def _params_of(self, solution: Any) -> Params:
        params = {
            name: span.value_at(float(solution.x[at])) for at, (name, span) in enumerate(self._spans.items())
        }
        params |= {
            name: one[int(solution.c[at].argmax())] for at, (name, one) in enumerate(self._choices.items())
        }
        return {name: params[name] for name in self._parameters}

    def take_scores(self, scores: Sequence[Sequence[float]]) -> None:
        """For each of the latest candidates, its score on each of its deals. Higher is better."""
        means = np.array(list(map(fmean, scores)))
        # A forfeit says nothing of a group's luck, and would flatter the others, so outliers are left out.
        middle = np.median(means)
        is_usual = means >= middle - _USUAL_SPREAD * (means.max() - middle)
        leads: dict[str, float] = {}  # over the others that had the same deals
        all_deals = dict.fromkeys(one.deals for one in self._candidates)
        for deals in all_deals:
            members = [at for at, one in enumerate(self._candidates) if one.deals == deals]
            params = [self._candidates[at].params for at in members]
            usual = [at for at in members if is_usual[at]] or members
            leads |= zip(map(repr, params), means[members] - means[usual].mean())
            self._groups.append(
                _pooled(params, [scores[at] for at in members], ceil(_CLUSTERS / len(all_deals)))
            )
        generation, asked = self._optimiser.generation, list(map(self._params_of, self._asked))
        places = np.argsort(np.argsort([-leads[repr(one)] for one in asked], kind="stable"))
        self._tried += [_Tried(generation, one, place < len(asked) / 2) for one, place in zip(asked, places)]
        # The optimiser divides by the spread of what it is told, and scores may all tie. Places never do.
        self._optimiser.tell(list(zip(self._asked, map(float, places))))

    def best(self) -> Params:
        """Where the search has settled, unless it has one parameter and another value did clearly better.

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

        # A narrow peak may have been tried on one deal, and could never be sure if its luck were shared.
        effects = fit_effects(self._groups, {name: choices}, settled, is_luck_shared=False)
        leader = max(effects[name], key=sure_gain)
        return {name: leader.value} if sure_gain(leader) > 0 else settled

    def effects(self) -> dict[str, list[Effect]]:
        return fit_effects(self._groups, self._parameters, self.best())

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
                    votes[point_of(values, one.params[name])] += weight
                best[name] = values[votes.most_common(1)[0][0]]
        return best


def _pooled(candidates: list[Params], scores: list[Sequence[float]], most_clusters: int) -> Group:
    clusters = np.array_split(np.array(scores), min(len(scores[0]), most_clusters), axis=1)
    means = np.column_stack([one.mean(axis=1) for one in clusters])
    return Group(candidates, means, [one.shape[1] for one in clusters])

"""The matches that `tune` takes to get near a known best in five parameters, against two simple searches.

The matches are simulated. A bot's skill falls off with its distance from the best, at another rate along
each of five directions. Half of the noise is the deal's, and all three methods share deals among their
candidates. The grid and the random search get the number of candidates that suits them best at each budget.
"""

from collections.abc import Callable, Iterator
from itertools import product
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from harness import print_table, scratch
from scipy.special import ndtr

import ladder
from ladder.authoring.effects import Params
from ladder.authoring.parameters import Span
from ladder.authoring.search import Budget, Search
from ladder.rating.outcomes import Floats

PARAMETERS, BOTS = 5, 60
TUNE_BUDGETS = (1000, 2000, 5000, 10_000, 20_000)
OTHER_BUDGETS = tuple(1000 * 2**power for power in range(12))
Generator = np.random.Generator
RUNS = 200
SALTED = """
from ladder import Bot

class Salted(Bot):
    def __init__(self, salt=0.0):
        self.rng.seed(f"{salt} {self.rng.random()}")

    def act(self, view):
        return self.rng.choice(view.legal)
"""


class Bot(NamedTuple):
    best: Floats
    axes: Floats

    @classmethod
    def draw(cls, rng: Generator) -> "Bot":
        """Its parameters act together, and some matter ten times as much as others."""
        turn = np.linalg.qr(np.eye(PARAMETERS) + 0.3 * rng.standard_normal((PARAMETERS, PARAMETERS)))[0]
        return cls(rng.uniform(0.15, 0.85, PARAMETERS), turn * np.sqrt(np.geomspace(0.6, 6, PARAMETERS)))

    def skills(self, candidates: Floats) -> Floats:
        """As a lead over the rival."""
        skills: Floats = 0.5 - np.sum(((candidates - self.best) @ self.axes) ** 2, axis=-1)
        return skills

    def shortfall(self, params: Floats) -> float:
        """How much lower its score is than the best's."""
        return float(ndtr(0.5 / np.sqrt(2)) - ndtr(self.skills(params) / np.sqrt(2)))

    def scores(self, candidates: Floats, deals: int, rng: Generator) -> Floats:
        """On shared deals, each from both seats. Deals with like luck are drawn together, to save time."""
        luck, counts = np.unique(rng.standard_normal(deals).round(1), return_counts=True)
        chances = ndtr(self.skills(candidates)[:, None, None] + np.stack([luck, -luck]))
        scores: Floats = rng.binomial(counts, chances).sum(axis=(1, 2)) / (2 * deals)
        return scores


def as_array(params: Params) -> Floats:
    return np.array(list(params.values()))


def searched(
    parameters: int, matches: int, play: Callable[[Floats, range], Floats], rng: Generator
) -> Search:
    """`play` gives a candidate's score on each of some deals."""
    budget, spans = Budget.of(matches, 2), {str(at): Span(0.0, 1.0, False) for at in range(parameters)}
    search = Search(spans, budget, int(rng.integers(99)))
    for _ in range(budget.generations):
        search.take_scores(
            [play(as_array(one.params), one.deals).tolist() for one in search.next_generation()]
        )
    return search


def search_of(bot: Bot, matches: int, rng: Generator) -> Search:
    luck = rng.standard_normal(matches).round(1)

    def play(params: Floats, deals: range) -> Floats:
        chances = ndtr(bot.skills(params) + np.stack([luck[deals], -luck[deals]]))
        scores: Floats = rng.binomial(1, chances).mean(axis=0)
        return scores

    return searched(PARAMETERS, matches, play, rng)


def by_tune(bot: Bot, matches: int, rng: Generator) -> Floats:
    return as_array(search_of(bot, matches, rng).best())


def best_of(bot: Bot, candidates: Floats, matches: int, rng: Generator) -> Floats:
    best: Floats = candidates[bot.scores(candidates, matches // (2 * len(candidates)), rng).argmax()]
    return best


def shortfall(method: Callable[[Bot, Generator], Floats]) -> float:
    """The median over many bots."""
    generators = map(np.random.default_rng, range(BOTS))
    return median((bot := Bot.draw(rng)).shortfall(method(bot, rng)) for rng in generators)


def by_grid(matches: int) -> Iterator[float]:
    for steps in (one for one in range(2, 9) if 2 * one**PARAMETERS <= matches):
        grid = np.array(list(product((np.arange(steps) + 0.5) / steps, repeat=PARAMETERS)))
        yield shortfall(lambda bot, rng: best_of(bot, grid, matches, rng))  # noqa: B023


def by_chance(matches: int) -> Iterator[float]:
    for count in (one for one in (10, 30, 100, 300, 1000, 3000, 10_000, 30_000) if 10 * one <= matches):
        yield shortfall(lambda bot, rng: best_of(bot, rng.random((count, PARAMETERS)), matches, rng))  # noqa: B023


def ratio(matches: int, reached: float, others: list[float]) -> str:
    """`others` is the other method's shortfall at each of its budgets."""
    falling = np.minimum.accumulate(others)
    if reached < falling[-1]:
        return f"under {np.ceil(1000 * matches / OTHER_BUDGETS[-1]) / 1000:.3f}"
    return f"{matches / np.exp(np.interp(-np.log(reached), -np.log(falling), np.log(OTHER_BUDGETS))):.3f}"


def rows() -> Iterator[tuple[str, ...]]:
    grid, chance = ([min(method(matches)) for matches in OTHER_BUDGETS] for method in (by_grid, by_chance))
    for matches in TUNE_BUDGETS:
        reached = shortfall(lambda bot, rng: by_tune(bot, matches, rng))  # noqa: B023
        yield f"{matches:,}", f"{reached:.2%}", ratio(matches, reached, grid), ratio(matches, reached, chance)


def held(search: Search, true_score: Callable[[Floats], float]) -> Iterator[bool]:
    """For each interval in the plots, whether it holds the true change from the best values."""
    best = search.best()
    for name, effects in search.effects().items():
        for one in (effect for effect in effects if effect.value != best[name]):
            change = true_score(as_array(best | {name: one.value})) - true_score(as_array(best))
            yield one.low <= change <= one.high


def held_where_they_add_up(matches: int, rng: Generator) -> Iterator[bool]:
    """As in poker, where bluffing pays on some deals and costs on others."""
    slopes = np.array([0.2, -0.1]) + rng.standard_normal((matches, 2))
    search = searched(2, matches, lambda params, deals: rng.normal(slopes[deals] @ params, 0.3), rng)
    return held(search, lambda params: float(params @ [0.2, -0.1]))


def held_where_they_act_together(matches: int, rng: Generator) -> Iterator[bool]:
    bot = Bot.draw(rng)
    return held(search_of(bot, matches, rng), lambda params: -bot.shortfall(params))


def interval_rows() -> Iterator[tuple[str, ...]]:
    for matches in (1000, 10_000):
        shares = (
            fmean(one for seed in range(BOTS) for one in kind(matches, np.random.default_rng(seed)))
            for kind in (held_where_they_add_up, held_where_they_act_together)
        )
        yield f"{matches:,}", *(f"{share:.0%}" for share in shares)


def false_claims() -> int:
    """In real runs of `tune`, on a bot whose parameter changes its luck but not its strength."""
    with scratch() as folder:
        (bot := folder / "salted.py").write_text(SALTED)
        claims = 0
        for seed in range(RUNS):
            config = {"game": "thieves", "seed": seed, "isolation": "none", "workers": 1}
            found = ladder.tune(
                bot, {"salt": (0.0, 1.0)}, config=config, matches=200, output=folder / str(seed)
            )
            claims += found.comparison.verdict == "stronger"
    return claims


if __name__ == "__main__":
    print(f"A parameter that does nothing was called a gain in {false_claims()} of {RUNS} runs.\n")
    print_table(
        ["Matches of `tune`", "Short of the best by", "Against a grid", "Against random search"], rows()
    )
    print_table(
        ["Matches of `tune`", "Two parameters that add up", "Five that act together"], interval_rows()
    )

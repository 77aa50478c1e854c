"""How often the 95% intervals for payoffs hold the truth, in simulated ladders. It takes 15 minutes."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, permutations
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ladder.config.model import Rating
from ladder.core.records import Outcome
from ladder.games import rank
from ladder.rating.intervals import payoff_with_interval
from ladder.rating.outcomes import Floats, Outcomes
from ladder.rating.ranking import tabulate

JACKPOT = 100.0
NEIGHBOURS, UNEVEN = ", neighbours only", ", neighbours ten times as often"
Generator = np.random.Generator


class World(NamedTuple):
    """A kind of game, for bots whose skills are from 0 to 1."""

    seats: int
    expected: Callable[[Floats], Floats]  # each seat's mean payoff, from the skills at the table
    noise: Callable[[Floats, Floats, Generator], Floats]  # from those skills and the deal's luck
    stated_range: tuple[float, float] | None


def _lead(values: Floats) -> Floats:
    return values - (float(values.sum()) - values) / (len(values) - 1)


def _with_match_ups(skills: Floats) -> Floats:
    """A bot does better or worse against one rival than their skills would say."""
    return _lead(skills) + np.sin(20 * _lead(skills))


def _chance_of_jackpot(skills: Floats) -> Floats:
    return 0.002 + 0.03 * skills


def _jackpots(skills: Floats, luck: Floats, rng: Generator) -> Floats:
    chances = _chance_of_jackpot(skills)
    return JACKPOT * ((rng.random(len(skills)) < chances) - chances)


def _usual(skills: Floats, luck: Floats, rng: Generator) -> Floats:
    return 2 * luck + rng.standard_normal(len(skills))


def _zero_sum_jackpots(skills: Floats, luck: Floats, rng: Generator) -> Floats:
    return _lead(_jackpots(skills, luck, rng))


def _shared(skills: Floats, luck: Floats, rng: Generator) -> Floats:
    return np.full(len(skills), luck[0] + rng.standard_normal())


WORLDS = {
    "Zero-sum, for 2": World(2, _lead, lambda *given: _lead(_usual(*given)), None),
    "With match-ups, for 2": World(2, _with_match_ups, lambda *given: _lead(_usual(*given)), None),
    "General-sum, for 3": World(3, lambda skills: 2 * skills - skills.mean(), _usual, None),
    "Cooperative, for 2": World(2, lambda skills: np.full(2, skills.sum()), _shared, None),
    "For one": World(1, lambda skills: skills, _usual, None),
    "Rare jackpots, zero-sum": World(
        2, lambda skills: _lead(JACKPOT * _chance_of_jackpot(skills)), _zero_sum_jackpots, (-JACKPOT, JACKPOT)
    ),
    "Rare jackpots, for one": World(
        1, lambda skills: JACKPOT * _chance_of_jackpot(skills), _jackpots, (0, JACKPOT)
    ),
}


class Coverage(NamedTuple):
    means: float
    ranks: float
    marks: float  # a bot's plain mean at one table
    width: float  # of a mean's interval, as a multiple of what its true error would need


def _matches(
    world: World, skills: Floats, tables: Mapping[tuple[int, ...], int], rng: Generator
) -> Iterator[Outcome]:
    for number, (table, deals) in enumerate(tables.items()):
        for deal in range(deals):
            luck = rng.standard_normal(world.seats)
            for turn in range(world.seats):
                seated = table[turn:] + table[:turn]
                at_table = skills[list(seated)]
                payoffs = tuple((world.expected(at_table) + world.noise(at_table, luck, rng)).tolist())
                yield Outcome(f"{number} {deal}", tuple(map(str, seated)), rank(payoffs), (), payoffs)


def coverage(world: World, deals: int, ladders: int, plan: str = "", bots: int = 6) -> Coverage:
    """With a `plan`, only neighbours in skill meet, or they meet the most. A plain mean would mislead."""
    rng, rating = np.random.default_rng(deals), Rating("payoff", payoff_range=world.stated_range)
    everyone = range(bots)
    neighbours = [tuple(everyone[at : at + world.seats]) for at in range(bots - world.seats + 1)]
    tables = neighbours if plan == NEIGHBOURS else list(combinations(everyone, world.seats))
    dealt = {one: deals * (10 if plan == UNEVEN and one in neighbours else 1) for one in tables}
    errors, sigmas, ranks, marks = [], [], [], []
    for _ in range(ladders):
        skills = np.sort(rng.random(bots))
        truths = [
            fmean(
                world.expected(skills[[bot, *rivals]])[0]
                for rivals in permutations(set(everyone) - {bot}, world.seats - 1)
            )
            for bot in everyone
        ]
        matches = list(_matches(world, skills, dealt, rng))
        outcomes = Outcomes.collect(map(str, everyone), world.seats, matches, rating)
        outcomes.stops_early = plan == UNEVEN
        for row in tabulate(outcomes, rating).standings:
            errors.append(row.mu - truths[int(row.bot)])
            sigmas.append(row.sigma)
            ranks.append(row.rank_low <= rank(truths)[int(row.bot)] <= row.rank_high)
        first = Outcomes.collect(map(str, tables[0]), world.seats, matches[: deals * world.seats], rating)
        assert first.payoffs is not None
        _, low, high = payoff_with_interval(first.payoffs[first.bots == 0], first.deals, first.payoff_range)
        marks.append(low <= world.expected(skills[list(tables[0])])[0] <= high)
    held = float(np.mean(np.abs(errors) <= 1.96 * np.array(sigmas)))
    return Coverage(held, fmean(ranks), fmean(marks), fmean(sigmas) / float(np.std(errors)))


if __name__ == "__main__":
    print("| Game | Deals a table | Means | Ranks | Marks | Width |\n|---|---|---|---|---|---|")
    cases = [(name, "") for name in WORLDS] + [("Zero-sum, for 2", NEIGHBOURS)]
    cases += [("With match-ups, for 2", UNEVEN), ("Rare jackpots, zero-sum", UNEVEN)]
    for name, plan in cases:
        for deals in (3, 20, 200):
            *shares, width = coverage(WORLDS[name], deals, 300, plan)
            figures = " | ".join([*(f"{share:.1%}" for share in shares), f"{width:.2f}"])
            print(f"| {name}{plan} | {deals} | {figures} |", flush=True)

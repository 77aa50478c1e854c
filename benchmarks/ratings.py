"""How good the ratings are, on simulated ladders whose true skills are known. Units are betas."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from math import ceil
from typing import Any

import numpy as np
from harness import print_table
from scipy.stats import kendalltau

from ladder.config.model import Format, FormatKind, Rating, Settings
from ladder.formats.registry import make_format
from ladder.rating.batch import fit
from ladder.rating.outcomes import Floats, Outcomes
from ladder.rating.ranking import tabulate
from ladder.rating.sprt import SequentialTest, elo_interval
from ladder.rating.uncertainty import covariance, doubts_of_order, rank_ranges, uncertainty

BOTS = 20
LADDERS = 200
ORDER_MATCHES = 1000
LUCK = 0.5  # of a performance's variance comes from the deal, and so is the same in each rotation
rng = np.random.default_rng(0)


def simulate(skills: Floats, tables: Any) -> tuple[Any, Any]:
    """The bots and ranks of one deal at each table, in all its rotations. Later seats have an edge."""
    deals, seats = tables.shape
    tables = rng.permuted(tables, axis=1)
    bots = np.stack([np.roll(tables, turn, axis=1) for turn in range(seats)], axis=1)
    noise = np.sqrt(LUCK) * rng.normal(size=(deals, 1, seats)) + np.sqrt(1 - LUCK) * rng.normal(
        size=bots.shape
    )
    # Rounding makes about one pair in twenty tie.
    points = np.round((skills[bots] + np.linspace(0, 0.3, seats) + noise) * 4).reshape(-1, seats)
    return bots.reshape(-1, seats), 1 + (points[:, None, :] > points[:, :, None]).sum(axis=2)


def outcomes_of(count: int, bots: Any, ranks: Any) -> Outcomes:
    deals = np.arange(len(bots), dtype=np.int32) // bots.shape[1]
    return Outcomes(
        [f"{bot:04}" for bot in range(count)], bots.astype(np.int32), ranks.astype(np.int32), deals
    )


def tournament(skills: Floats, players: int, matches: int, kind: Format = Format()) -> Outcomes:
    """Planned by the real format, and listed deal number by deal number, as a store lists them."""
    settings = Settings(players=players, matches=matches, format=kind)
    format, played = make_format(settings, [f"{bot:04}" for bot in range(len(skills))]), []
    while batch := format.next_batch():
        numbered = sorted((deal, rng.random(), table) for table, deals in batch for deal in range(deals))
        played.append(simulate(skills, np.array([table for *_, table in numbered], int)))
        outcomes = outcomes_of(len(skills), *(np.concatenate(part) for part in zip(*played)))
        format.take_results(outcomes)
    return outcomes


def accuracy() -> Iterator[tuple[object, ...]]:
    one, other = np.array(list(combinations(range(BOTS), 2))).T
    for players in (2, 4):
        covered, ranged = [], []
        for _ in range(LADDERS):
            skills = rng.normal(size=BOTS)
            outcomes = tournament(skills, players, 5000)
            fitted = fit(outcomes)
            errors, spread = fitted.skills - skills, covariance(fitted)
            widths = 1.96 * np.sqrt(spread[one, one] + spread[other, other] - 2 * spread[one, other])
            covered.append(np.mean(np.abs(errors[one] - errors[other]) <= widths))
            ranges = zip(
                rank_ranges(*doubts_of_order(fitted, uncertainty(fitted))), (-skills).argsort().argsort() + 1
            )
            ranged += [low <= rank <= high for (low, high), rank in ranges]
        yield players, f"{len(outcomes):,}", f"{np.mean(covered):.1%}", f"{np.mean(ranged):.1%}"


def _one_batch(skills: Floats, tables: Sequence[Any], deals: int) -> Outcomes:
    """So many deals at each table, listed as a store lists them."""
    listed = np.concatenate([rng.permutation(np.array(tables, int)) for _ in range(deals)])
    return outcomes_of(len(skills), *simulate(skills, listed))


def neighbours(players: int) -> tuple[Floats, Outcomes]:
    """A chain of versions, each a little stronger than the last, which meet only the next few."""
    skills = np.cumsum(rng.uniform(0, 0.6, BOTS))
    near = [table for table in combinations(range(BOTS), players) if table[-1] - table[0] <= players]
    return skills, _one_batch(skills, near, ceil(ORDER_MATCHES / players / len(near)))


def planned(kind: Format, bots: int, players: int) -> tuple[Floats, Outcomes]:
    skills = rng.normal(size=bots)
    return skills, tournament(skills, players, ORDER_MATCHES, kind)


def unfinished(players: int) -> tuple[Floats, Outcomes]:
    """A whole round robin that was stopped a third of the way through its first pass over the tables."""
    skills, names = rng.normal(size=10), [f"{bot:04}" for bot in range(10)]
    batch = make_format(Settings(players=players, deals=100), names).next_batch()
    tables = [table for table, _ in batch[: len(batch) // 3]]
    return skills, _one_batch(skills, tables, ceil(ORDER_MATCHES / players / len(tables)))


def orders(ladders: int = 30) -> Iterator[tuple[object, ...]]:
    """Kendall's tau with the true order, for the standings as each method gives them."""
    shapes: dict[str, Callable[[int], tuple[Floats, Outcomes]]] = {
        "Whole round robin": partial(planned, Format(), 8),
        "Sampled round robin": partial(planned, Format(tables_per_bot=6), BOTS),
        "Neighbours": neighbours,
        "Swiss": partial(planned, Format("swiss"), BOTS),
        "Adaptive": partial(planned, Format("adaptive"), BOTS),
        "Unfinished": unfinished,
    }
    for (shape, play), players in product(shapes.items(), range(2, 6)):
        taus: dict[str, list[float]] = {"trueskill": [], "batch": [], "auto": []}
        for _ in range(ladders):
            skills, outcomes = play(players)
            for method in ("trueskill", "batch"):
                rows = tabulate(outcomes, Rating(method)).standings
                taus[method].append(
                    kendalltau([-row.rank for row in rows], [skills[int(row.bot)] for row in rows])[0]
                )
            taus["auto"].append(taus[Rating().settled(outcomes.is_whole_round_robin()).method][-1])
        single, batch, default = (float(np.mean(own)) for own in taus.values())
        yield (
            shape,
            players,
            *(f"{tau:.3f}" for tau in (single, batch, default, max(single, batch) - default)),
        )


def fitting_times() -> Iterator[tuple[object, ...]]:
    for count in (BOTS, 1000):
        first = rng.integers(count, size=500_000)
        tables = np.stack([first, (first + rng.integers(1, count, size=len(first))) % count], axis=1)
        outcomes = outcomes_of(count, *simulate(rng.normal(size=count), tables))
        began = time.perf_counter()
        fitted = fit(outcomes)
        rank_ranges(*doubts_of_order(fitted, uncertainty(fitted)))
        yield f"{count:,}", f"{len(outcomes):,}", f"{time.perf_counter() - began:.1f}"


def adaptive_savings() -> Iterator[tuple[object, ...]]:
    """Round robin plays 3,800 matches. How many does adaptive need for as few pairs in the wrong order?"""
    budgets = np.array([1200, 1700, 2400, 3400])
    for spread in (1, 2):
        fields = [spread * rng.normal(size=BOTS) for _ in range(2 * LADDERS)]

        def wrong(matches: int, kind: FormatKind, fields: list[Floats] = fields) -> float:
            taus = [
                kendalltau(fit(tournament(skills, 2, matches, Format(kind))).skills, skills)[0]
                for skills in fields
            ]
            return float(1 - np.mean(taus)) / 2

        plain = np.mean([wrong(3800, "round-robin") for _ in range(3)])
        slope, offset = np.polyfit(np.log(budgets), np.log([wrong(int(n), "adaptive") for n in budgets]), 1)
        needed = np.exp((np.log(plain) - offset) / slope)
        yield spread, f"{plain:.2%}", f"{needed:,.0f}", f"{1 - needed / 3800:.0%}"


def deal_scores(players: int, lead: float, deals: int) -> Any:
    """The half points of a bot that has this much more skill than its rivals."""
    bots, ranks = simulate(lead * np.eye(players)[0], np.tile(np.arange(players), (deals, 1)))
    own = ranks[bots == 0][:, None]
    halves = (2 * (own < ranks) + (own == ranks)).sum(axis=1) - 1
    return halves.reshape(-1, players).sum(axis=1)


def comparisons(trials: int = 1000) -> Iterator[tuple[object, ...]]:
    test = SequentialTest()
    for players, lead in product((2, 4), (0, 0.03, 0.06, 0.09, 0.3)):
        most = 2 * players * (players - 1)
        in_the_long_run = np.bincount(deal_scores(players, lead, 1_000_000), minlength=most + 1)
        truth, _, _ = elo_interval(in_the_long_run.tolist())
        stronger, held, lengths = 0, 0, []
        for _ in range(trials):
            counts = [0] * (most + 1)
            for score in deal_scores(players, lead, 5000):
                counts[score] += 1
                if abs(llr := test.log_likelihood_ratio(counts, players)) >= test.bound:
                    break
            stronger += llr >= test.bound
            _, low, high = elo_interval(counts)
            held += low <= truth <= high
            lengths.append(sum(counts))
        shares = f"{stronger / trials:.1%}", f"{held / trials:.1%}"
        yield players, f"{truth:z.0f}", *shares, f"{np.median(lengths):.0f}"


if __name__ == "__main__":
    print_table(
        ["Matches", "Seats", "Tau, TrueSkill", "Tau, batch", "Tau, default", "Short of the better"], orders()
    )
    print_table(["Players", "Matches", "Intervals cover", "Rank ranges cover"], accuracy())
    print_table(["Bots", "Matches", "Seconds to fit"], fitting_times())
    print_table(["Spread", "Pairs in the wrong order", "Adaptive needs", "Saving"], adaptive_savings())
    print_table(
        ["Players", "True gain in Elo", "Called stronger", "Interval holds", "Median deals"], comparisons()
    )

"""Rating thousands of bots: the whole `ladder rate` command, and whether its drawn intervals still cover."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np
from harness import LADDER, in_turns, print_table, scratch, timed
from ratings import rng, tournament

from ladder.rating.batch import fit
from ladder.rating.uncertainty import covariance, doubts_of_order, rank_ranges, uncertainty

SIZES = (500, 5000, 10_000)
MATCHES_PER_BOT = 10
COVERED_BOTS = 2500


def write_records(path: Path, bots: int) -> Path:
    matches = bots * MATCHES_PER_BOT // 2
    outcomes = tournament(rng.normal(size=bots), 2, matches)  # which rounds up
    rows = zip(outcomes.bots.tolist(), outcomes.ranks.tolist(), outcomes.deals.tolist())
    lines = (
        {"bots": [f"bot{one}" for one in seated], "ranks": ranks, "deal": deal}
        for seated, ranks, deal in rows
    )
    path.write_text("".join(f"{json.dumps(line)}\n" for line in islice(lines, matches)))
    return path


def costs(folder: Path) -> Iterator[tuple[object, ...]]:
    files = {bots: write_records(folder / f"{bots}.jsonl", bots) for bots in SIZES}
    taken = in_turns({bots: partial(timed, [*LADDER, "rate", files[bots], "--json"]) for bots in SIZES}, 3)
    seconds = {bots: median(run.seconds for run in runs) for bots, runs in taken.items()}
    for bots, runs in taken.items():
        yield (
            f"{bots:,}",
            f"{runs[0].json['matches']:,}",
            f"{seconds[bots]:.1f}",
            f"{seconds[bots] / seconds[SIZES[0]]:.1f}",
            f"{max(run.peak_mb for run in runs):,.0f}",
        )


def coverage() -> Iterator[tuple[object, ...]]:
    """Of one ladder for each row, in a field that is just large enough for the draws."""
    for players, matches_per_bot in ((2, 10), (2, 80), (4, 20), (4, 160)):
        skills = rng.normal(size=COVERED_BOTS)
        outcomes = tournament(skills, players, COVERED_BOTS * matches_per_bot // players)
        fitted = fit(outcomes)
        errors = np.abs(fitted.skills - (skills - skills.mean()))
        spread = uncertainty(fitted)
        drawn, exact = np.sqrt(spread.variances), np.sqrt(np.diag(covariance(fitted)))
        true_ranks = (-skills).argsort().argsort() + 1
        in_range = [
            low <= true_ranks[bot] <= high
            for bot, (low, high) in enumerate(rank_ranges(*doubts_of_order(fitted, spread)))
        ]
        shares = (np.mean(errors <= 1.96 * drawn), np.mean(errors <= 1.96 * exact), np.mean(in_range))
        yield (
            players,
            len(outcomes) * players // COVERED_BOTS,
            *(f"{share:.1%}" for share in shares),
            "{:.2f} to {:.2f}".format(*np.percentile(drawn / exact, [2.5, 97.5])),
        )


if __name__ == "__main__":
    with scratch() as temporary:
        print_table(["Bots", "Matches", "Seconds", "Against 500", "MB"], costs(temporary))
    header = ["Players", "Matches a bot", "Drawn intervals cover", "Exact ones cover", "Rank ranges cover"]
    print_table([*header, "Drawn sigma / exact, for 95% of bots"], coverage())

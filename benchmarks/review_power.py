"""How many matches it takes to tell two strong bots apart: by their results, and by their mean losses.

Each pair plays a long series. A difference of z standard errors in n matches would be 1.96 of them in
n (1.96 / z)^2 matches. Results are taken deal by deal; the losses are those that `ladder review` prints.
"""

import json
from collections import defaultdict
from math import hypot, sqrt
from pathlib import Path
from statistics import fmean, stdev

from harness import BOTS, LADDER, ROOT, print_table, scratch, timed, write_config

MATCHES = 400
SEARCH, MEMORY = ROOT / "benchmarks/expectiminimax.py", BOTS / "thieves_memory.py"
GUESSER, PLANNER = ROOT / "examples/sticky_search", BOTS / "sticky_planner.py"
JUDGES = {"thieves": BOTS / "thieves_solver", "sticky-fingers": BOTS / "sticky_net"}

Entry = tuple[Path, dict[str, int]]

# The bot that should be the stronger comes first.
PAIRS: list[tuple[str, Entry, Entry]] = [
    ("thieves", (SEARCH, {"nodes": 30_000}), (SEARCH, {"nodes": 20_000})),
    ("thieves", (SEARCH, {"nodes": 30_000}), (SEARCH, {"nodes": 10_000})),
    ("sticky-fingers", (GUESSER, {"guesses": 12}), (GUESSER, {"guesses": 8})),
    ("sticky-fingers", (GUESSER, {"guesses": 12}), (PLANNER, {})),
]


def needed(z: float) -> str:
    """Under two standard errors, the series is too short to say how many."""
    if abs(z) < 1.96:
        return f"over {MATCHES}"
    return f"{MATCHES * (1.96 / z) ** 2:.0f}" + ", the other way" * (z < 0)


def row(game: str, *entries: Entry) -> tuple[object, ...]:
    bots = [{"path": path, "params": params, "name": name} for (path, params), name in zip(entries, "ab")]
    with scratch() as folder:
        config = write_config(folder, "pair", game=game, bots=bots, matches=MATCHES, limits={"load": 60})
        timed([*LADDER, "run", config])
        records = map(json.loads, timed([*LADDER, "export", config]).output.splitlines())
        review = [*LADDER, "review", config, "--with", JUDGES[game], "--json", "--bot"]
        first, second = (timed([*review, name]).json for name in "ab")
    by_deal = defaultdict(list)
    for record in records:
        ranks = dict(zip(record["bots"], record["ranks"]))
        by_deal[record["deal_id"]].append((1 + ranks["b"] - ranks["a"]) / 2)
    scores = list(map(fmean, by_deal.values()))
    by_results = (fmean(scores) - 0.5) / stdev(scores) * sqrt(len(scores))
    by_losses = 1.96 * (second["mean_loss"] - first["mean_loss"]) / hypot(first["margin"], second["margin"])
    names = [" ".join([path.stem, *(f"{k}={v}" for k, v in params.items())]) for path, params in entries]
    losses = f"{first['mean_loss']:.2%}, {second['mean_loss']:.2%}"
    errors = f"{by_results:.1f}, {by_losses:.1f}"
    return *names, f"{fmean(scores):.1%}", losses, errors, needed(by_results), needed(by_losses)


if __name__ == "__main__":
    header = ["Bot", "Against", "Score", "Mean losses", "z of each", "Matches by results", "By review"]
    print_table(header, (row(*pair) for pair in PAIRS))

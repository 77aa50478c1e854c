"""How many matches it takes to tell two strong bots apart: by their results, and by their losses.

Each pair plays a long series with each other, and another with a common rival. A difference of z standard
errors in n matches would be 1.96 of them in n (1.96 / z)^2 matches.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from math import hypot, sqrt
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from harness import BOTS, LADDER, ROOT, print_table, scratch, timed, write_config

DEALS = 200  # each played from both seats
SEARCH, MEMORY = ROOT / "benchmarks/expectiminimax.py", BOTS / "thieves_memory.py"
GUESSER, PLANNER = ROOT / "examples/sticky_search", BOTS / "sticky_planner.py"
JUDGES = {"thieves": BOTS / "thieves_solver", "sticky-fingers": BOTS / "sticky_net"}
RIVALS = {"thieves": MEMORY, "sticky-fingers": PLANNER}

Entry = tuple[Path, dict[str, int]]

# The bot that wins between the two comes first.
PAIRS: list[tuple[str, Entry, Entry]] = [
    ("thieves", (SEARCH, {"nodes": 30_000}), (SEARCH, {"nodes": 20_000})),
    ("thieves", (SEARCH, {"nodes": 30_000}), (SEARCH, {"nodes": 10_000})),
    ("sticky-fingers", (GUESSER, {"guesses": 12}), (GUESSER, {"guesses": 8})),
    ("sticky-fingers", (PLANNER, {}), (GUESSER, {"guesses": 12})),
]


def play(game: str, entries: Iterable[Entry], rival: Path | None) -> tuple[list[Any], dict[str, Any]]:
    """The records, and the reviews of the bots `a` and `b`."""
    bots = [{"path": path, "params": params, "name": name} for (path, params), name in zip(entries, "ab")]
    keys: dict[str, Any] = {"bots": bots}
    if rival:
        bots.append({"path": rival, "name": "rival"})
        keys["format"] = {"kind": "benchmark", "baselines": ["rival"]}
    with scratch() as folder:
        config = write_config(folder, "pair", game=game, deals=DEALS, limits={"load": 60}, **keys)
        timed([*LADDER, "run", config])
        records = list(map(json.loads, timed([*LADDER, "export", config]).output.splitlines()))
        review = [*LADDER, "review", config, "--with", JUDGES[game], "--json", "--bot"]
        return records, {name: timed([*review, name]).json for name in "ab"}


def z_by_deal(gains: Iterable[tuple[Any, str, float]]) -> float:
    """Of a's lead over b. Each gain is a record, a bot in it, and what the bot got."""
    leads = defaultdict[int, float](float)
    for record, bot, gain in gains:
        leads[record["deal"]] += {"a": gain, "b": -gain, "rival": 0}[bot]
    values = [leads[deal] for deal in range(DEALS)]
    assert len(leads) == DEALS
    return fmean(values) / stdev(values) * sqrt(DEALS)


def needed(z: float, matches: int) -> str:
    """Under two standard errors, the series is too short to say how many."""
    count = f"over {matches}" if abs(z) < 1.96 else f"{matches * (1.96 / z) ** 2:.0f}"
    return f"{count} (z {z:.1f})"


def row(game: str, entries: list[Entry], rival: Path | None) -> tuple[object, ...]:
    records, reviews = play(game, entries, rival)
    by_id = {record["id"]: record for record in records}
    by_results = z_by_deal(
        (record, bot, (1 + record["ranks"][1 - seat] - record["ranks"][seat]) / 2)
        for record in records
        for seat, bot in enumerate(record["bots"])
    )
    first, second = reviews.values()
    by_mean = 1.96 * (second["mean_loss"] - first["mean_loss"]) / hypot(first["margin"], second["margin"])
    by_sum = z_by_deal(
        (by_id[move["match"]], bot, -move["loss"]) for bot in "ab" for move in reviews[bot]["blunders"]
    )
    names = [" ".join([path.stem, *(f"{k}={v}" for k, v in params.items())]) for path, params in entries]
    counts = (needed(z, len(records)) for z in (by_results, by_mean, by_sum))
    return *names, rival.stem if rival else "each other", *counts


if __name__ == "__main__":
    header = ["Stronger", "Weaker", "Playing", "By results", "By mean loss", "By summed loss"]
    print_table(header, (row(game, pair, rival) for game, *pair in PAIRS for rival in (None, RIVALS[game])))

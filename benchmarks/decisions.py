"""Sandboxed decisions a second on one core: a random bot in C, `coin`, and `coin` in an earlier commit.

Run it as `decisions.py COMMIT`. Each run is the whole command. The runs take turns, and a ratio is the
median of those within each turn, so that a slow spell of the machine hits all alike.
"""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from harness import BOTS, ROOT, in_turns, print_table, scratch, timed, write_config

ROUNDS = 5
GAMES = {"Thieves": ("thieves", 2, 8000), "Sticky Fingers, 4 players": ("sticky-fingers", 4, 1000)}


def rate(source: Path, bot: Path, game: str, players: int, matches: int) -> float:
    bots = [{"path": bot, "name": f"bot{number}"} for number in range(players)]
    with scratch() as folder:
        config = write_config(folder, "run", game=game, players=players, matches=matches, bots=bots)
        ladder = ["env", f"PYTHONPATH={source}", sys.executable, "-P", "-m", "ladder"]
        run = timed([*ladder, "run", config, "--json"], sorted(os.sched_getaffinity(0))[:1])
    assert (run.json["isolation"], run.json["forfeits"]) == ("sandbox", {})
    return float(run.json["decisions"] / run.seconds)


def rows(earlier: Path) -> Iterator[tuple[str, ...]]:
    who = {
        "C": (ROOT, ROOT / "benchmarks/random_bot"),
        "coin": (ROOT, BOTS / "coin.py"),
        "earlier": (earlier, BOTS / "coin.py"),
    }
    for title, game in GAMES.items():
        taken = in_turns(
            {name: partial(rate, source, bot, *game) for name, (source, bot) in who.items()}, ROUNDS
        )
        ratios = [
            [one / other for one, other in zip(taken[first], taken[second])]
            for first, second in (("C", "coin"), ("coin", "earlier"))
        ]
        rates = (f"{median(each):,.0f}" for each in taken.values())
        yield title, *rates, *(f"{median(one):.2f} ({min(one):.2f} to {max(one):.2f})" for one in ratios)


if __name__ == "__main__":
    with scratch() as earlier:
        timed(["git", "-C", ROOT, "archive", "--output", earlier / "source.tar", sys.argv[1]])
        timed(["tar", "-C", earlier, "-xf", earlier / "source.tar"])
        timed([sys.executable, "-m", "compileall", "-q", earlier / "ladder"])
        print_table(["", "C", "`coin`", "Earlier `coin`", "C / `coin`", "`coin` / earlier"], rows(earlier))

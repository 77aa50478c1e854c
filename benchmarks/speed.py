"""Decisions a second beside the peers, with random bots: `speed.py PEERS_PYTHON`.

Every figure is a median, taken in turns so that a slow spell of the machine hits all alike.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from statistics import median

from floors import FLOORS
from harness import LADDER, ROOT, Timed, copies, in_turns, print_table, run_ladder, scratch, timed
from peers import PEERS

ROUNDS = 9
LEAST_SECONDS = 10
CORES = sorted(os.sched_getaffinity(0))
PYTHON_SPIEL, CPP_SPIEL, PETTING_ZOO, KAGGLE = PEERS
GAMES = {
    "Thieves": ("thieves", 2),
    "Sticky Fingers, 4 players": ("sticky-fingers", 4),
    "Connect Four": ("connect-four", 2),
}
COMPARED = [
    ("Thieves, sandbox", PYTHON_SPIEL),
    ("Sticky Fingers, 4 players, sandbox", PYTHON_SPIEL),
    ("Thieves, none", CPP_SPIEL),
    ("Sticky Fingers, 4 players, none", CPP_SPIEL),
    ("Connect Four, sandbox", PETTING_ZOO),
    ("Connect Four, sandbox", KAGGLE),
]


def play(title: str, isolation: str, matches: int, workers: int = 1) -> Timed:
    game, players = GAMES[title]
    bots = copies("coin.py", players)
    return run_ladder(
        CORES[:workers], game=game, players=players, bots=bots, isolation=isolation, matches=matches
    )


def ours(title: str, isolation: str, workers: int = 1, seconds: float = LEAST_SECONDS) -> Callable[[], float]:
    """Each run is sized by the one before, and one that ends too soon does not count."""
    matches = 400

    def measure() -> float:
        nonlocal matches
        while (run := play(title, isolation, matches, workers)).seconds < seconds:
            matches = int(matches * 1.25 * seconds / run.seconds)
        return float(run.json["decisions"] / run.seconds)

    return measure


def script(python: str, file: str, name: str, seconds: float) -> float:
    return float(timed([python, ROOT / "benchmarks" / file, name, seconds], CORES[:1]).output.split()[-1])


def row(what: str, ratio: float) -> tuple[str, ...]:
    return what, f"{ratio:.2f}"


def against_peers(peers_python: str) -> list[tuple[str, ...]]:
    levels = dict.fromkeys(GAMES, ("sandbox", "process", "none")) | {"Connect Four": ("sandbox",)}
    measures = {f"{title}, {level}": ours(title, level) for title in GAMES for level in levels[title]}
    measures |= {name: partial(script, peers_python, "peers.py", name, LEAST_SECONDS) for name in PEERS}
    measures |= {name: partial(script, sys.executable, "floors.py", name, 4) for name in FLOORS}
    # Each peer is measured right beside the rows that are compared with it.
    order = [name for pair in COMPARED for name in pair] + list(measures)
    taken = in_turns({name: measures[name] for name in order}, ROUNDS)
    rates = {name: median(taken[name]) for name in measures}
    rows = [(name, *(f"{pick(taken[name]):,.0f}" for pick in (median, min, max))) for name in measures]
    print_table(["One core", "A second", "Slowest", "Fastest"], rows)
    share = rates["Thieves, sandbox"] / rates["Pipe round trips"]
    print(f"Thieves in the sandbox reaches {share:.0%} of the floor.\n")
    return [row(f"{own} / {peer}", rates[own] / rates[peer]) for own, peer in COMPARED]


def two_workers() -> tuple[str, ...]:
    """The same tournament both ways, long enough that two workers take ten seconds."""
    matches = int(1.2 * LEAST_SECONDS * ours("Thieves", "sandbox", 2)() / 61)
    one, two = in_turns({n: partial(play, "Thieves", "sandbox", matches, n) for n in (1, 2)}, 5).values()
    print(f"Two workers keep {median(run.cpu_seconds / run.seconds for run in two):.2f} cores busy.\n")
    ratio = median(run.seconds for run in one) / median(run.seconds for run in two)
    return row("Two workers on two cores / one on one", ratio)


def long_runs() -> list[tuple[str, ...]]:
    runs = in_turns({size: partial(play, "Thieves", "none", size, 2) for size in (20_000, 200_000)}, 3)
    short, long = (
        (median(run.seconds for run in size), median(run.peak_mb for run in size)) for size in runs.values()
    )
    return [
        row("200,000 matches / 20,000: time", long[0] / short[0]),
        row("200,000 matches / 20,000: memory", long[1] / short[1]),
        row("200,000 matches: MB", long[1]),
    ]


def start_up() -> tuple[str, ...]:
    commands = {"help": [*LADDER, "--help"], "click": [sys.executable, "-c", "import click"]}
    seconds = in_turns(
        {name: partial(lambda c: timed(c).seconds, command) for name, command in commands.items()}, 21
    )
    ratio = median(seconds["help"]) / median(seconds["click"])
    return row("ladder --help / import click", ratio)


if __name__ == "__main__":
    print("This part takes about half an hour, and needs a quiet machine.", file=sys.stderr)
    with scratch() as plug_ins:
        timed([sys.executable, "-m", "pip", "install", "--target", plug_ins, ROOT / "examples/connect_four"])
        os.environ["PYTHONPATH"] = str(plug_ins)
        ratios = [*against_peers(sys.argv[1]), two_workers(), *long_runs(), start_up()]
    print_table(["Ratio", "Measured"], ratios)

"""Matches a second of OpenSpiel's Connect Four, in ladder and in OpenSpiel's own loops, on one core.

Ours is the whole `ladder run` command. Theirs is the playing loop alone, which isolates and stores nothing.
Each run has its own seed, since the mean length of a few dozen matches varies by several percent.
"""

import os
import sys
import time
from collections.abc import Callable
from itertools import count
from statistics import median
from typing import Any

import numpy as np
import pyspiel
from harness import BOTS, ROOT, in_turns, print_table, run_ladder, timed
from open_spiel.python.algorithms import mcts
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots
from open_spiel.python.bots.uniform_random import UniformRandomBot

ROUNDS, LEAST_SECONDS = 5, 10
CORE = sorted(os.sched_getaffinity(0))[:1]
GAME = pyspiel.load_game("connect_four")
RANDOM, SEARCH, ALL_CPP = "evaluate_bots, random", "evaluate_bots, MCTS", "All in C++, random"


def their_match(kind: str, seed: int) -> Callable[[], object]:
    chance = np.random.RandomState(seed)
    if kind == ALL_CPP:
        compiled = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
        return lambda: pyspiel.evaluate_bots(GAME.new_initial_state(), compiled, 0)
    playouts = mcts.RandomRolloutEvaluator(1, chance)
    bots: list[Any] = [
        UniformRandomBot(seat, chance)
        if kind == RANDOM
        else mcts.MCTSBot(GAME, 2, 100, playouts, random_state=chance)
        for seat in range(2)
    ]
    return lambda: evaluate_bots(GAME.new_initial_state(), bots, chance)


def their_rate(kind: str, seed: int) -> float:
    play, began, matches = their_match(kind, seed), time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < LEAST_SECONDS:
        play()
        matches += 1
    return matches / seconds


def theirs(kind: str) -> Callable[[], float]:
    seeds = count()
    return lambda: float(timed([sys.executable, __file__, kind, next(seeds)], CORE).output)


def ours(bot: os.PathLike[str], isolation: str, matches: int) -> Callable[[], float]:
    """Each run is sized by the one before, and one that ends too soon does not count."""
    bots = [{"path": bot, "name": name} for name in ("one", "other")]
    keys = {"game": "openspiel:connect_four", "bots": bots, "isolation": isolation}
    seeds = count()

    def measure() -> float:
        nonlocal matches
        seed = next(seeds)
        while (run := run_ladder(CORE, matches=matches, seed=seed, **keys)).seconds < LEAST_SECONDS:
            matches = int(matches * 1.25 * LEAST_SECONDS / run.seconds)
        assert not run.json["forfeits"]
        return float(run.json["matches"] / run.seconds)

    return measure


def main() -> None:
    measures: dict[str, Callable[[], float]] = {
        "ladder, random, `isolation: none`": ours(BOTS / "coin.py", "none", 10_000),
        RANDOM: theirs(RANDOM),
        "ladder, random, in the sandbox": ours(BOTS / "coin.py", "sandbox", 5000),
        "ladder, MCTS, in the sandbox": ours(ROOT / "examples/open_spiel/mcts.py", "sandbox", 60),
        SEARCH: theirs(SEARCH),
        ALL_CPP: theirs(ALL_CPP),
    }
    rates = {name: median(taken) for name, taken in in_turns(measures, ROUNDS).items()}
    print_table(
        ["Connect Four", "Matches a second", "Against evaluate_bots"],
        (
            (
                name,
                f"{rate:,.{1 if rate < 100 else 0}f}",
                f"{rate / rates[SEARCH if 'MCTS' in name else RANDOM]:.2f}",
            )
            for name, rate in rates.items()
        ),
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        print(their_rate(sys.argv[1], int(sys.argv[2])))
    else:
        main()

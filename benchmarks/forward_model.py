"""Steps a second of the kernels beside the peers, on one core: `forward_model.py PEERS_PYTHON`."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import median

import numpy as np
from forward_model_peers import BATCH, PEERS
from harness import ROOT, in_turns, print_table, timed

import ladder
from ladder.fast import _loops

ROUNDS, SECONDS = 7, 2.0
CORES = sorted(os.sched_getaffinity(0))
OPEN_SPIEL, PGX = PEERS
GAMES = {"Thieves": ("thieves", 2), "Sticky Fingers for 4": ("sticky-fingers", 4)}


def engine_playouts(name: str, players: int) -> float:
    game, rng, steps, began = ladder.game(name, players), Random(0), 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < SECONDS:
        state = game.start(steps)
        state.playout(rng)
        steps += len(state._log)
    return steps / elapsed


def kernel_playouts(name: str, players: int) -> float:
    """The loop behind `ladder.fast.playouts`, which counts its steps."""
    kernel = ladder.fast.kernel(ladder.game(name, players))
    ranks, scratch = np.empty((1000, players), np.int32), kernel.pack(kernel.game.start())
    _loops.playouts(kernel.rules, kernel.pack(kernel.game.start()), scratch, ranks)
    steps, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < SECONDS:
        steps += _loops.playouts(kernel.rules, kernel.pack(kernel.game.start(steps), steps), scratch, ranks)
    return steps / elapsed


def batch_steps(name: str, players: int, size: int = BATCH, threads: int = 1) -> float:
    batch, rng = ladder.learn.batch(name, players, size=size, threads=threads), np.random.default_rng(0)
    steps, elapsed = 0, 0.0
    while elapsed < SECONDS:
        actions = (batch.mask * rng.integers(1, 256, batch.mask.shape, np.uint8)).argmax(axis=1)
        began = time.perf_counter()
        batch.step(actions)
        steps, elapsed = steps + size, elapsed + time.perf_counter() - began
    return steps / elapsed


def peer(python: str, name: str) -> float:
    return float(
        timed([python, ROOT / "benchmarks/forward_model_peers.py", name, SECONDS]).output.split()[-1]
    )


def one_core(peers_python: str) -> None:
    os.sched_setaffinity(0, CORES[:1])
    measures: dict[str, Callable[[], float]] = {name: partial(peer, peers_python, name) for name in PEERS}
    peer_of = {}
    for what, measure, beside in (
        ("`state.playout`", engine_playouts, OPEN_SPIEL),
        ("Kernel's playouts", kernel_playouts, OPEN_SPIEL),
        ("`batch.step`", batch_steps, PGX),
    ):
        for title, game in GAMES.items():
            measures[f"{what}, {title}"], peer_of[f"{what}, {title}"] = partial(measure, *game), beside
    speeds = {name: median(taken) for name, taken in in_turns(measures, ROUNDS).items()}
    rows = [
        (name, f"{speed / 1e6:.2f}", f"{speed / speeds[peer_of[name]]:.2f}" if name in peer_of else "")
        for name, speed in speeds.items()
    ]
    print_table(["One core", "Million steps a second", "Times its peer"], rows)


def in_two_processes(name: str, players: int, size: int) -> float:
    """The most that these two cores can do, since the batches share nothing."""
    with ProcessPoolExecutor(2) as pool:
        return sum(pool.map(batch_steps, [name] * 2, [players] * 2, [size] * 2))


def two_cores() -> None:
    os.sched_setaffinity(0, CORES[:2])
    rows = []
    for title, game in GAMES.items():
        measures: dict[str, Callable[[], float]] = {
            "one": partial(batch_steps, *game, 8 * BATCH, 1),
            "threads": partial(batch_steps, *game, 8 * BATCH, 2),
            "processes": partial(in_two_processes, *game, 8 * BATCH),
        }
        one, *others = map(median, in_turns(measures, 7).values())
        rows.append((title, *(f"{rate / one:.2f}" for rate in others)))
    print_table([f"`batch.step`, {8 * BATCH:,} matches", "Two threads / one", "Two processes / one"], rows)


if __name__ == "__main__":
    one_core(sys.argv[1])
    two_cores()

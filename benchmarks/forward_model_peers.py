"""Steps a second of one peer's forward model. It runs in the peers' own environment."""

import random
import sys
import time
from collections.abc import Callable
from importlib import import_module
from statistics import fmean

BATCH = 1024
ROLLOUTS = 10_000


def open_spiel_playouts(seconds: float) -> float:
    """Its evaluator does not count its steps, so they are taken from the mean length of a random match."""
    pyspiel = import_module("pyspiel")
    game, lengths = pyspiel.load_game("connect_four"), []
    for _ in range(ROLLOUTS):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        lengths.append(state.move_number())
    # Python cannot call the evaluator. A search of one simulation calls it once, on the root.
    search = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(ROLLOUTS, 0), 2.0, 1, 100, False, 0, False)
    rollouts, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        search.mcts_search(game.new_initial_state())
        rollouts += ROLLOUTS
    return rollouts * fmean(lengths) / elapsed


def pgx_steps(seconds: float) -> float:
    """Only `step` is timed. Starting anew is not, which favours pgx."""
    jax, numpy = import_module("jax"), import_module("numpy")
    env, rng = import_module("pgx").make("connect_four"), numpy.random.default_rng(0)
    start = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.key(0), BATCH))
    step = jax.jit(jax.vmap(env.step))
    step(start, jax.numpy.zeros(BATCH, "int32"))
    state, steps, elapsed = start, 0, 0.0
    while elapsed < seconds:
        if numpy.mean(numpy.asarray(state.terminated)) > 0.5:
            state = start
        mask = numpy.asarray(state.legal_action_mask)
        actions = jax.device_put((mask * rng.uniform(0.1, 1, mask.shape)).argmax(axis=1).astype("int32"))
        actions.block_until_ready()
        began = time.perf_counter()
        state = jax.block_until_ready(step(state, actions))
        steps, elapsed = steps + BATCH, elapsed + time.perf_counter() - began
    return steps / elapsed


PEERS: dict[str, Callable[[float], float]] = {
    "OpenSpiel's playouts, C++ Connect Four": open_spiel_playouts,
    "pgx's step, Connect Four": pgx_steps,
}

if __name__ == "__main__":
    random.seed(0)
    print(PEERS[sys.argv[1]](float(sys.argv[2])))

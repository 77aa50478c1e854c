"""Decisions a second of one peer with random bots. It runs in the peers' own environment.

Only the playing loop is timed, which favours the peers: ours is timed from the start of the command.
"""

import random
import sys
import time
from collections.abc import Callable
from importlib import import_module

Play = Callable[[], int]  # one match, and its number of decisions


def open_spiel(name: str) -> Play:
    import_module("open_spiel.python.games.tic_tac_toe")  # which registers it
    evaluate_bots = import_module("open_spiel.python.algorithms.evaluate_bots").evaluate_bots
    random_bot = import_module("open_spiel.python.bots.uniform_random").UniformRandomBot
    game, rng = import_module("pyspiel").load_game(name), import_module("numpy.random").RandomState(0)
    bots = [random_bot(player, rng) for player in range(2)]

    def play() -> int:
        state = game.new_initial_state()
        evaluate_bots(state, bots, rng)
        return len(state.history())

    return play


def petting_zoo() -> Play:
    env = import_module("pettingzoo.classic.connect_four_v3").env()

    def play() -> int:
        env.reset()
        decisions = 0
        for agent in env.agent_iter():
            observation, _, termination, truncation, _ = env.last()
            is_over = termination or truncation
            env.step(None if is_over else env.action_space(agent).sample(observation["action_mask"]))
            decisions += not is_over
        return decisions

    return play


def kaggle() -> Play:
    env = import_module("kaggle_environments").make("connectx")

    def play() -> int:
        env.reset()
        return len(env.run(["random", "random"])) - 1

    return play


PEERS: dict[str, Callable[[], Play]] = {
    "OpenSpiel, Python tic-tac-toe": lambda: open_spiel("python_tic_tac_toe"),
    "OpenSpiel, C++ Connect Four": lambda: open_spiel("connect_four"),
    "PettingZoo, Connect Four": petting_zoo,
    "Kaggle, ConnectX": kaggle,
}

if __name__ == "__main__":
    random.seed(0)
    play_match, total = PEERS[sys.argv[1]](), 0
    play_match()
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < float(sys.argv[2]):
        total += play_match()
    print(total / elapsed)

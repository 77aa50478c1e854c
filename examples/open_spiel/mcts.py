"""OpenSpiel's own Monte Carlo tree search, for any of its games that is played in turns and hides nothing."""

from typing import Any

import numpy as np
from open_spiel.python.algorithms import mcts

from ladder import Bot
from ladder.games.adapters import Move, View


class Mcts(Bot[Any]):
    def __init__(self, simulations: int = 100, c: float = 2.0) -> None:
        chance = np.random.RandomState(self.rng.getrandbits(32))
        playouts = mcts.RandomRolloutEvaluator(1, chance)
        self.search = mcts.MCTSBot(self.game.library_game, c, simulations, playouts, random_state=chance)

    def act(self, view: View) -> Move:
        action = self.search.step(self.game.sample(view, self.rng).library_state)
        return view.legal[view.actions.index(action)]

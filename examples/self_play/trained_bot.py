"""Plays the move that its network likes best. It needs NumPy alone."""

import numpy as np

from ladder import Bot
from ladder.games import Move, View
from ladder.learn import Observer

with np.load("network.npz") as saved:
    PARTS = [saved[name] for name in saved.files]


class Trained(Bot):
    def __init__(self) -> None:
        self.observe = Observer(self.game)
        self.numbers = {move: number for number, move in enumerate(self.game.actions)}
        if self.observe.size != len(PARTS[0]):
            raise ValueError("this network was trained for another number of players, or other cards")

    def act(self, view: View) -> Move:
        layer = self.observe(view)
        for weights, biases in zip(PARTS[::2], PARTS[1::2]):
            logits = layer @ weights + biases
            layer = np.maximum(logits, 0)
        return max(view.legal, key=lambda move: logits[self.numbers[move]])

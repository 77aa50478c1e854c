"""Plays the move that leaves the position its network likes best. scripts/train_sticky_net.py trains it."""

import math
from pathlib import Path

import numpy as np
import positions
from cards import Cards
from features import features
from network import BITS, Network

from ladder import Bot
from ladder.games.sticky_fingers import Game, Move, View
from ladder.learn import Observer

NETWORK = Network(Path(__file__).with_name("network.npz"))


class StickyNet(Bot[Game]):
    games = ("sticky-fingers",)

    def __init__(self) -> None:
        self.cards, self.observe = Cards(self.game), Observer(self.game)
        self.numbers = {move: number for number, move in enumerate(self.game.actions)}

    def act(self, view: View) -> Move:
        log_odds = self.log_odds(view)
        return max(view.legal, key=log_odds.__getitem__)

    def move_values(self, view: View) -> dict[Move, float]:
        return {move: (1 + math.tanh(odds / 2**BITS / 2)) / 2 for move, odds in self.log_odds(view).items()}

    def log_odds(self, view: View) -> dict[Move, int]:
        seen = features(self.cards, self.positions_after(view))
        return dict(zip(view.legal, NETWORK.log_odds(seen).tolist()))

    def positions_after(self, view: View) -> positions.Positions:
        before = positions.read(self.cards, self.observe.layout, self.observe(view)[None])
        actions = np.array([self.numbers[move] for move in view.legal])
        return positions.after(self.cards, before, np.zeros_like(actions), actions)

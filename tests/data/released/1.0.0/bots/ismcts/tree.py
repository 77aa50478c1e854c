"""The search tree. A node is a sequence of moves, whichever hidden cards lay under it."""

from collections.abc import Sequence
from math import log, sqrt


class Node:
    def __init__(self) -> None:
        self.children: dict[str, Node] = {}
        self.visits = 0
        self.reward = 0.0  # to the seat that made the move
        self.chances = 1  # how often the move was legal, which differs from guess to guess

    def child(self, move: str) -> "Node":
        if move not in self.children:
            self.children[move] = Node()
        return self.children[move]

    def best(self, legal: Sequence[str], c: float) -> str:
        """The move with the highest upper confidence bound."""
        best_move, highest = legal[0], -1e9
        for move in legal:
            child = self.children[move]
            child.chances += 1
            bound = child.reward / child.visits + c * sqrt(log(child.chances) / child.visits)
            if bound > highest:
                best_move, highest = move, bound
        return best_move

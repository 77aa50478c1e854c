"""Information-set Monte Carlo tree search, for any game.

Each iteration guesses the hidden cards anew, and walks one tree of moves that all guesses share.
"""

from collections import defaultdict
from collections.abc import Sequence

from judges import JUDGES, Judge
from tree import Node

from ladder import Bot
from ladder.games import Game, Move, State, View


class Ismcts(Bot[Game[Move, View]]):
    def __init__(self, iterations: int = 150, c: float = 0.7, noise: float = 0.3) -> None:
        self.iterations, self.c, self.noise = iterations, c, noise
        self.judge = JUDGES.get(self.game.name, Judge)()
        # By move: how much better than usual the playouts with it went.
        self.merit = defaultdict[str, float](float)

    def act(self, view: View) -> str:
        root, usual = Node(), [0.0] * self.game.players
        for iteration in range(1, self.iterations + 1):
            state, played = self.game.sample(view, self.rng), list[tuple[int, str]]()
            path = self.simulate(root, state, played)
            rewards = self.judge.rewards(state)
            for node, seat in path:
                node.visits += 1
                node.reward += rewards[seat]
            usual = [mean + (reward - mean) / iteration for mean, reward in zip(usual, rewards)]
            for seat, move in played:
                self.merit[move] += (rewards[seat] - usual[seat] - self.merit[move]) / 50
        return max(root.children, key=lambda move: (root.children[move].visits, root.children[move].reward))

    def simulate(
        self, node: Node | None, state: State[Move, View], played: list[tuple[int, str]]
    ) -> list[tuple[Node, int]]:
        """Play down the tree, add one node, and play on until the judge can tell. Gives the nodes passed."""
        path, last = [], ""
        while (legal := state.legal) and not (last and self.judge.can_tell(last, legal, len(played))):
            if len(legal) == 1:
                last = legal[0]
            elif node:
                untried = [move for move in legal if move not in node.children]
                last = self.guess(untried) if untried else node.best(legal, self.c)
                child = node.child(last)
                path.append((child, state.seat))
                node = None if untried else child
            else:
                last = self.guess(legal)
            if len(legal) > 1:
                played.append((state.seat, last))
            state.play(last)
        return path

    def guess(self, moves: Sequence[str]) -> str:
        """Mostly a move that has paid before."""
        return max(moves, key=lambda move: self.merit[move] + self.noise * self.rng.random())

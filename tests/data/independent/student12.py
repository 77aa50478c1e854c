"""Open-loop UCT. The tree is a dict keyed by the sequence of moves from the root."""

import math
from collections import defaultdict

from ladder import Bot


class TreeSearch(Bot):
    games = ("thieves",)

    def __init__(self, iterations=90, c=0.6, max_len=3):
        self.iterations, self.c, self.max_len = iterations, c, max_len

    def act(self, view):
        self.visits = defaultdict(int)
        self.reward = defaultdict(float)  # for whoever made the last move of the path
        self.baseline = view.scores[0] - view.scores[1]
        for _ in range(self.iterations):
            self.descend(self.game.sample(view, self.rng), ())
            self.visits[()] += 1
        return max(view.legal, key=lambda a: (self.visits[(a,)], self.reward[(a,)]))

    def descend(self, s, path):
        """One iteration. Returns the outcome for black, in [-1, 1]."""
        if s.ranks is not None:
            return s.ranks[1] - s.ranks[0]
        if len(path) == self.max_len or (path and not self.visits[path]):
            return math.tanh((s.scores[0] - s.scores[1] - self.baseline) / 3)

        # selection / expansion
        edges = [(*path, a) for a in s.legal]
        if fresh := [e for e in edges if not self.visits[e]]:
            edge = fresh[self.rng.randrange(len(fresh))]
        else:
            edge = max(edges, key=self.ucb)

        black_moved = s.seat == 0
        s.play(edge[-1])
        z = self.descend(s, edge)

        # backup
        self.visits[edge] += 1
        self.reward[edge] += z if black_moved else -z
        return z

    def ucb(self, edge):
        n = self.visits[edge]
        return self.reward[edge] / n + self.c * math.sqrt(math.log(self.visits[edge[:-1]]) / n)

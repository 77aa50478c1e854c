"""Two-ply minimax.

The root builds a payoff table (my move -> worst outcome over the replies) for each
of two determinizations, and the tables are added together.
"""

from collections import Counter
from collections.abc import Iterator

from ladder import Bot
from ladder.games.thieves import Move, State, View

WIN = 50


def successors(position: State) -> Iterator[tuple[Move, State]]:
    """Yield every legal move with the position that it leads to."""
    for action in position.legal:
        child = position.copy()
        child.play(action)
        yield action, child


def utility(position: State, player: int) -> int:
    """Static evaluation. Conceding a point is a little worse than winning one is good."""
    if position.ranks is not None and position.ranks[0] != position.ranks[1]:
        return WIN if position.ranks[player] == 1 else -WIN
    return 2 * position.scores[player] - 3 * position.scores[player ^ 1]


def backed_up(position: State, player: int) -> int:
    """The value of a position one ply below the root."""
    if position.ranks is not None:
        return utility(position, player)
    leaves = [utility(leaf, player) for _, leaf in successors(position)]
    return max(leaves) if position.seat == player else min(leaves)


class MinimaxAgent(Bot):
    """Chooses uniformly among the maximin moves."""

    games = ("thieves",)

    def act(self, view: View) -> Move:
        table: Counter[Move] = Counter()
        worlds = 1 if view.scattered else 2  # the opening branches much more
        for _ in range(worlds):
            for action, child in successors(self.game.sample(view, self.rng)):
                table[action] += backed_up(child, view.seat)
        [(_, top)] = table.most_common(1)
        return self.rng.choice([action for action in table if table[action] == top])

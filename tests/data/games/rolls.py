"""Each seat picks a number, and a hidden roll is added to it. The tests change one line or another."""

from random import Random

from ladder import games


class State(games.State):
    def __init__(self, players, seed):
        super().__init__(players)
        self.seed, self.points, rng = seed, [], Random(seed)
        self.rolls = [rng.randrange(6) for _ in range(players)]
        self.legal = ("0", "1", "2")

    def view(self, seat):
        return games.View.of(self, seat)

    def apply(self, move):
        points = int(move) + self.rolls[self.seat]
        self.points.append(points)
        self.seat += 1
        if self.seat == len(self.rolls):
            self.finish(self.points)


class Rolls(games.Game):
    seats = (2, 3)
    result = "ranks"

    def start(self, seed):
        return State(self.players, seed)

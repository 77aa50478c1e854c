"""In each of three rounds, all bid at once. The highest bid scores what it leaves of 3."""

from ladder import games


class State(games.SimultaneousState):
    def __init__(self, players):
        super().__init__(players)
        self.rounds_left = 3
        self.ask([("bid 0", "bid 1", "bid 2")] * players)

    def view(self, seat):
        return games.View.of(self, seat)

    def resolve(self, moves):
        bids = [int(move[-1]) for move in moves]
        self.scores = tuple(old + (3 - bid) * (bid == max(bids)) for old, bid in zip(self.scores, bids))
        self.rounds_left -= 1
        if self.rounds_left:
            self.ask([("bid 0", "bid 1", "bid 2")] * len(moves))
        else:
            self.finish(self.scores)


class Bids(games.Game):
    seats = (2, 3)
    result = "payoffs"

    def start(self, seed):
        return State(self.players)

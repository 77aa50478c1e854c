"""Plays the move that scores most right now. It remembers nothing, so every flip is a guess."""

from ladder import Bot


class ThievesGreedy(Bot):
    games = ("thieves",)

    def __init__(self, guesses=4):
        self.guesses = guesses

    def act(self, view):
        # Each sample is the position with one guess at the lower faces.
        states = [self.game.sample(view, self.rng) for _ in range(self.guesses)]
        # Chance breaks ties, or two of these could shuffle the same cards for ever.
        return max(view.legal, key=lambda move: (sum(self.lead(s, move) for s in states), self.rng.random()))

    def lead(self, state, move):
        after = state.copy()
        after.play(move)
        return after.scores[self.seat] - after.scores[1 - self.seat]

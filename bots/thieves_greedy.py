"""Plays the move that scores most right now. It remembers nothing, so every flip is a guess."""

from ladder import Bot
from ladder.games.thieves import Game, Move, State, View


class ThievesGreedy(Bot[Game]):
    games = ("thieves",)

    def __init__(self, guesses: int = 4) -> None:
        self.guesses = guesses

    def act(self, view: View) -> Move:
        # Each sample is the position with one guess at the lower faces.
        states = [self.game.sample(view, self.rng) for _ in range(self.guesses)]
        # Chance breaks ties, or two of these could shuffle the same cards for ever.
        return max(view.legal, key=lambda move: (sum(self.lead(s, move) for s in states), self.rng.random()))

    def lead(self, state: State, move: Move) -> int:
        after = state.copy()
        after.play(move)
        return after.scores[self.seat] - after.scores[1 - self.seat]

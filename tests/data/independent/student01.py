"""A Thieves bot. Try it with `ladder check`, and play against it with `ladder play`."""

from ladder import Bot
from ladder.games.thieves import Game, Move, View

GUESSES = 6


class Gambler(Bot[Game]):
    games = ("thieves",)

    def __init__(self) -> None:
        # A new instance plays each match, so keep what you learn on self.
        # self.seat is 0 for the black thief, and 1 for the white.
        self.decisions = 0

    def act(self, view: View) -> Move:
        self.decisions += 1

        # One guess was too noisy, so now I take several.
        states = [self.game.sample(view, self.rng) for _ in range(GUESSES)]

        # When I am losing I hope for the best case. When I am winning I fear the worst.
        behind = view.scores[1 - self.seat] - view.scores[self.seat]
        optimism = min(0.9, max(0.1, 0.4 + 0.15 * behind))
        if self.decisions > 60:
            optimism = 0.9  # don't sit there until the draw

        def lead_after(move: Move) -> float:
            leads = []
            for state in states:
                after = state.copy()
                after.play(move)
                leads.append(after.scores[self.seat] - after.scores[1 - self.seat])
            mixed = optimism * max(leads) + (1 - optimism) * min(leads)
            # Take chance from self.rng, and your matches can be repeated.
            return mixed + sum(leads) / GUESSES + self.rng.random() / 10

        return max(view.legal, key=lead_after)

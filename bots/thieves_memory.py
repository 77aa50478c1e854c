"""Remembers every face that it has seen, and searches a few turns ahead."""

from ladder import Bot
from ladder.games.thieves import Game, Move, State, View

WIN = 100


class ThievesMemory(Bot[Game]):
    games = ("thieves",)

    def __init__(self, turns: int = 3, guesses: int = 3) -> None:
        self.turns, self.guesses = turns, guesses
        self.seen: list[set[str]] = [set() for _ in range(6)]

    def act(self, view: View) -> Move:
        for card, face in enumerate(view.faces):
            self.seen[card].add(face)
        for event in view.events:
            if event.face:
                self.seen[event.cards[0]].add(event.face)
        known = {card: faces - {view.faces[card]} for card, faces in enumerate(self.seen) if len(faces) == 2}
        # sample() deduces the rest, since each card is in the deck once. Five known cards fix the sixth.
        guesses = self.guesses if len(known) < 5 else 1
        states = [self.game.sample(view, self.rng, faces=known) for _ in range(guesses)]

        def merit(move: Move) -> tuple[int, float]:
            return sum(self.value(state, move, self.turns, -WIN, WIN) for state in states), self.rng.random()

        return max(view.legal, key=merit)

    def value(self, before: State, move: Move, turns: int, alpha: int, beta: int) -> int:
        """Our lead after `move` and the best play for `turns` turns, by alpha-beta."""
        state = before.copy()
        state.play(move)
        if state.ranks:
            return (WIN + turns) * (state.ranks[1 - self.seat] - state.ranks[self.seat])
        # The last turn's put-back cannot score, so it need not be searched.
        if state.seat != before.seat or turns == 1:
            turns -= 1
        if not turns:
            return state.scores[self.seat] - state.scores[1 - self.seat]
        is_ours = state.seat == self.seat
        for reply in state.legal:
            found = self.value(state, reply, turns, alpha, beta)
            alpha, beta = (max(alpha, found), beta) if is_ours else (alpha, min(beta, found))
            if alpha >= beta:
                break
        return alpha if is_ours else beta

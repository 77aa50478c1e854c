from ladder import Bot
from ladder.games.thieves import Game, Move, State, View


class Curious(Bot[Game]):
    """The remembering bot from the tutorial, but it likes to look under new cards."""

    games = ("thieves",)

    def __init__(self) -> None:
        self.seen: list[set[str]] = [set() for _ in range(6)]

    def act(self, view: View) -> Move:
        # NEW: also learn from faces that came up between my turns
        for event in view.events:
            if event.face is not None:
                self.seen[event.cards[0]].add(event.face)
        for card, face in enumerate(view.faces):
            self.seen[card].add(face)
        lower = {card: seen - {view.faces[card]} for card, seen in enumerate(self.seen) if len(seen) == 2}
        state = self.game.sample(view, self.rng, faces=lower)
        return max(
            view.legal, key=lambda move: (self.value(state, move), self.bonus(view, move), self.rng.random())
        )

    def value(self, state: State, move: Move) -> int:
        after = state.copy()
        after.play(move)
        return after.scores[self.seat] - after.scores[1 - self.seat]

    # NEW: tie breaker for when nothing scores
    def bonus(self, view: View, move: Move) -> int:
        if move.verb == "flip":
            turned = view.row[move.position]
        elif move.flip:
            turned = move.card
        else:
            return 0

        if len(self.seen[turned]) < 2:
            return 2  # we find something out

        my_thief = "BW"[self.seat]
        their_thief = "WB"[self.seat]
        showing = view.faces[turned]
        if showing == their_thief:
            return 3 if view.faces.count(their_thief) >= 2 else 1
        if showing == my_thief:
            return -2
        if my_thief in self.seen[turned]:
            return 1
        return -1

# Started from part 3 of the tutorial. Added: cut-offs, a better leaf score,
# and a penalty for going round in circles.
from ladder import Bot
from ladder.games.thieves import Game, Move, State, View


class Mine(Bot[Game]):
    games = ("thieves",)

    def __init__(self, depth: int = 2) -> None:
        self.depth = depth
        self.seen: list[set[str]] = [set() for _ in range(6)]
        self.tried: dict[tuple[str, str], int] = {}

    def act(self, view: View) -> Move:
        for card, face in enumerate(view.faces):
            self.seen[card].add(face)
        lower = {card: seen - {view.faces[card]} for card, seen in enumerate(self.seen) if len(seen) == 2}
        state = self.game.sample(view, self.rng, faces=lower)

        order = list(view.legal)
        self.rng.shuffle(order)
        pick, bar = order[0], -1000.0
        for move in order:
            boredom = 0.2 * self.tried.get((view.row_faces, str(move)), 0)
            result = self.value(state, move, self.depth, bar) - boredom
            if result > bar:
                pick, bar = move, result
        key = (view.row_faces, str(pick))
        self.tried[key] = self.tried.get(key, 0) + 1
        return pick

    def value(self, state: State, move: Move, turns: int, bar: float) -> float:
        after = state.copy()
        after.play(move)
        if after.ranks:
            return 100 * (after.ranks[1 - self.seat] - after.ranks[self.seat])
        turns -= after.seat != state.seat  # a put-back is part of the same turn
        if turns == 0:
            # points count for more the closer you are to 7
            return after.scores[self.seat] ** 1.3 - after.scores[1 - self.seat] ** 1.3
        if after.seat == self.seat:
            return max(self.value(after, reply, turns, bar) for reply in after.legal)
        worst = 1000.0
        for reply in after.legal:
            worst = min(worst, self.value(after, reply, turns, bar))
            if worst <= bar:
                break  # already have something at least this good
        return worst

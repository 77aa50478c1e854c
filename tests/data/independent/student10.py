"""
One-step lookahead with a linear evaluation function.

    score(move) = sum of weight * feature(view after the move)

I tuned the weights by hand.
"""

from ladder import Bot


class Features:
    """Measurements of one position, from one player's point of view."""

    def __init__(self, board, player_index):
        self.board = board
        self.player_index = player_index
        self.friend, self.enemy = ("W", "B") if player_index else ("B", "W")

    def own_points(self):
        return self.board.scores[self.player_index]

    def enemy_points(self):
        return sum(self.board.scores) - self.own_points()

    def friends_visible(self):
        return min(2, self.board.row_faces.count(self.friend))

    def enemy_can_steal(self):
        pictures = self.board.faces
        return pictures.count(self.enemy) > 1 and "D" in pictures

    def friend_can_be_arrested(self):
        pictures = self.board.faces
        return pictures.count("H") > 1 and self.friend in pictures

    def diamond_danger(self):
        return "DD" in self.board.row_faces


WEIGHTS = (
    (Features.own_points, 10.0),
    (Features.enemy_points, -12.0),
    (Features.friends_visible, 1.5),
    (Features.enemy_can_steal, -5.0),
    (Features.friend_can_be_arrested, -2.0),
    (Features.diamond_danger, -3.5),
)


class HeuristicBot(Bot):
    """Plays the move whose resulting position looks best."""

    def evaluate_candidate(self, current_view, candidate):
        imagined_game = self.game.sample(current_view, self.rng)
        imagined_game.play(candidate)
        features = Features(imagined_game.view(self.seat), self.seat)
        total = 0.0
        for measure, weight in WEIGHTS:
            total += weight * measure(features)
        return total

    def act(self, current_view):
        candidates_by_score = {}
        for candidate in current_view.legal:
            score = self.evaluate_candidate(current_view, candidate)
            candidates_by_score.setdefault(score, []).append(candidate)
        return self.rng.choice(candidates_by_score[max(candidates_by_score)])

"""When a playout may stop, and who is then ahead. Only the first is needed; the others save time."""

from collections.abc import Sequence
from math import fsum  # unlike sum, it rounds alike on every Python version
from typing import Any

from ladder.games import State

WIN = 6  # points that first place is worth over last
SCALE = 6  # points to one unit of reward


class Judge:
    """For any game: play to the end."""

    def can_tell(self, last_move: Any, legal: Sequence[Any], choices: int) -> bool:
        return False

    def points(self, state: State[Any, Any]) -> list[float]:
        return [0] * len(state.scores)

    def rewards(self, state: State[Any, Any]) -> list[float]:
        """Each seat's lead over the mean of its rivals."""
        points, rivals = self.points(state), len(state.scores) - 1
        if state.ranks:
            points = [own - WIN * rank / rivals for own, rank in zip(points, state.ranks)]
        return [(own - (fsum(points) - own) / rivals) / SCALE for own in points]


class ThievesJudge(Judge):
    """Beyond a few moves, random play is only noise."""

    def can_tell(self, last_move: Any, legal: Sequence[Any], choices: int) -> bool:
        return choices >= 3

    def points(self, state: State[Any, Any]) -> list[float]:
        return list(state.scores)


class StickyJudge(Judge):
    """Stop when the round ends, and count tools and unsold loot as points to come."""

    def can_tell(self, last_move: Any, legal: Sequence[Any], choices: int) -> bool:
        return bool(legal[0].verb == "pawn" and last_move.verb != "pawn")

    def points(self, state: State[Any, Any]) -> list[float]:
        if state.ranks:
            return list(state.scores)
        view = state.view(0)
        holdings = zip(view.scores, view.hand_sizes, view.goods)
        return [score + 1.3 * tools**0.7 + 2.3 * len(goods) ** 0.8 for score, tools, goods in holdings]


JUDGES = {"thieves": ThievesJudge, "sticky-fingers": StickyJudge}

"""How each bot did against each other."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ladder.rating.outcomes import Outcomes

_MAX_OPPONENTS = 5  # among a bot's best, and among its worst


class Meeting(NamedTuple):
    """All the matches of one bot with one rival."""

    rival: str
    ahead: int
    level: int
    behind: int

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / (self.ahead + self.level + self.behind)


def meetings(outcomes: Outcomes) -> dict[str, dict[str, Meeting]]:
    """By bot and then by rival, for those that have met."""
    ahead, level = outcomes.head_to_head()
    found: dict[str, dict[str, Meeting]] = {name: {} for name in outcomes.names}
    bots, rivals = (ahead + ahead.T + level).nonzero()
    for bot, rival in zip(bots.tolist(), rivals.tolist()):
        meeting = Meeting(
            rival=outcomes.names[rival],
            ahead=int(ahead[bot, rival]),
            level=int(level[bot, rival]),
            behind=int(ahead[rival, bot]),
        )
        found[outcomes.names[bot]][meeting.rival] = meeting
    return found


def best_and_worst(of_one_bot: Iterable[Meeting]) -> tuple[list[Meeting], list[Meeting]]:
    """Those that went best, best first; and of the others those that went worst, worst first."""
    ordered = sorted(of_one_bot, key=lambda meeting: -meeting.share)
    count = min(_MAX_OPPONENTS, math.ceil(len(ordered) / 2))
    worst_first = ordered[count:][::-1]
    return ordered[:count], worst_first[:_MAX_OPPONENTS]

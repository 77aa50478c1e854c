"""How each bot did against each other."""

from typing import NamedTuple

from ladder.rating.outcomes import Outcomes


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

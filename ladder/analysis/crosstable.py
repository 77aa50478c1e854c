"""Every bot against every other: what happened, and what the batch fit expects."""

from msgspec import Struct

from ladder.analysis.standings import counted_outcomes
from ladder.core.errors import UsageError
from ladder.core.standings import Standings
from ladder.rating.chances import chances_of_winning
from ladder.store.store import Store

_MAX_BOTS = 1000


class Pairing(Struct, frozen=True, gc=False):
    bot: str
    opponent: str
    ahead: int  # matches in which it finished so
    level: int
    behind: int
    chance: float  # of finishing ahead next time


def crosstable(store: Store, standings: Standings) -> list[Pairing]:
    """Of the bots that have played, in the order of the standings."""
    if len(standings.standings) > _MAX_BOTS:
        raise UsageError(f"--by opponent takes at most {_MAX_BOTS:,} bots; work from `ladder export` instead")
    if not (ranked := [row.bot for row in standings.standings if row.matches]):
        raise UsageError(f"{store.path} rates no bots against each other; use --by seat, or play it first")
    outcomes = counted_outcomes(store, store.manifest())
    place = {name: at for at, name in enumerate(outcomes.names)}
    ahead, level, chances = (
        table.tolist() for table in (*outcomes.head_to_head(), chances_of_winning(outcomes))
    )
    pairs = ((bot, other, place[bot], place[other]) for bot in ranked for other in ranked if other != bot)
    return [
        Pairing(bot, other, ahead[i][j], level[i][j], ahead[j][i], chances[i][j])
        for bot, other, i, j in pairs
    ]

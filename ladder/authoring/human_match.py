"""Seat a person among bots, which run as they would in a ladder."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ladder.authoring.load_bots import load_bots
from ladder.config.model import Config
from ladder.core.hashing import digest
from ladder.core.progress import ProgressListener
from ladder.core.records import Match
from ladder.entrants.find import Entry
from ladder.games.contract import AnyGame
from ladder.play.jobs import MatchResult
from ladder.play.referee import Referee
from ladder.runtime.connection import BotConnection

_HUMAN = "human"


def play_with_human(
    rivals: Sequence[Entry],
    config: Config,
    seat: int,
    seed: int,
    make_human: Callable[[AnyGame, list[str]], BotConnection],
    progress: ProgressListener,
    watch: Callable[[Referee], None] = lambda referee: None,
) -> MatchResult:
    """`rivals` fill the other seats in order. `watch` is given the referee before play."""
    rivals = with_distinct_names(rivals)
    with load_bots(rivals, config, progress) as (_, entrants, job_runner):
        entrants.require_all()
        names = [rival.name for rival in rivals]
        connections = [
            job_runner.pool.connection(entrants.admitted[name], at) for at, name in enumerate(names)
        ]
        names.insert(seat, _HUMAN)
        connections.insert(seat, make_human(job_runner.game, names))
        deal = digest("sparring", seed)
        match = Match(
            id="", deal=0, deal_id=digest(deal), seed=deal.encode(), bots=tuple(names), versions=tuple(names)
        )
        referee = Referee(job_runner.game, match, connections)
        watch(referee)
        return referee.play()


def with_distinct_names(rivals: Sequence[Entry]) -> list[Entry]:
    """A bot that sits twice gets a number."""
    totals = Counter(rival.name for rival in rivals)
    seen = Counter[str]()
    renamed = []
    for rival in rivals:
        seen[rival.name] += 1
        is_repeated = totals[rival.name] > 1
        renamed.append(replace(rival, name=f"{rival.name} {seen[rival.name]}") if is_repeated else rival)
    return renamed

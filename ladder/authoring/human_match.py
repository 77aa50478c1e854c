"""Seat a person among bots, which run as they would in a ladder."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.hashing import digest
from ladder.core.progress import ProgressListener
from ladder.core.records import Match
from ladder.entrants.find import Entry
from ladder.entrants.set_up import load_bots
from ladder.games.contract import AnyGame
from ladder.play.jobs import MatchResult
from ladder.play.referee import Referee, StepWatcher
from ladder.runtime.connection import BotConnection

_HUMAN = "human"


def play_with_human(
    rivals: Sequence[Entry],
    config: Config,
    seat: int,
    seed: int,
    make_human: Callable[[AnyGame, list[str]], BotConnection],
    progress: ProgressListener,
    on_step: StepWatcher | None = None,
) -> MatchResult:
    """`rivals` fill the other seats in order."""
    names, rivals = names_by_seat(rivals, seat), _with_distinct_names(rivals)
    with load_bots(rivals, config, progress) as loaded:
        entrants, job_runner = loaded.entrants, loaded.executor.job_runner
        entrants.require_all()
        connections = [
            job_runner.pool.connection(entrants.admitted[rival.name], at) for at, rival in enumerate(rivals)
        ]
        connections.insert(seat, make_human(job_runner.game, names))
        deal = digest("sparring", seed)
        match = Match(
            id="", deal=0, deal_id=digest(deal), seed=deal.encode(), bots=tuple(names), versions=tuple(names)
        )
        return Referee(job_runner.game, match, connections, on_step=on_step).play()


def names_by_seat(rivals: Sequence[Entry], seat: int) -> list[str]:
    names = [rival.name for rival in _with_distinct_names(rivals)]
    names.insert(seat, _HUMAN)
    return names


def _with_distinct_names(rivals: Sequence[Entry]) -> list[Entry]:
    """A bot that sits twice gets a number."""
    totals = Counter(rival.name for rival in rivals)
    seen = Counter[str]()
    renamed = []
    for rival in rivals:
        seen[rival.name] += 1
        is_repeated = totals[rival.name] > 1
        renamed.append(replace(rival, name=f"{rival.name} {seen[rival.name]}") if is_repeated else rival)
    return renamed

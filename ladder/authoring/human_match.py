"""Seat a person among bots, which run as they would in a ladder."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from ladder.authoring.settings import for_author
from ladder.config.model import Config, Entry
from ladder.core.errors import UsageError
from ladder.core.hashing import digest
from ladder.core.progress import ProgressListener
from ladder.core.records import Match
from ladder.entrants.admission import admit
from ladder.games.contract import AnyGame
from ladder.play.job_runner import JobRunner
from ladder.play.jobs import MatchResult
from ladder.play.local_workers import LocalExecutor
from ladder.play.referee import Referee
from ladder.runtime.connection import BotConnection
from ladder.runtime.isolation import choose_runtime

PERSON = "human"


def play_with_human(
    rivals: Sequence[Entry],
    config: Config,
    seat: int,
    seed: int,
    make_person: Callable[[AnyGame, list[str]], BotConnection],
    progress: ProgressListener,
) -> MatchResult:
    """`rivals` fill the other seats in order."""
    names = [rival.name for rival in rivals]
    rivals = [
        replace(rival, name=f"{rival.name} {names[: at + 1].count(rival.name)}")
        if names.count(rival.name) > 1
        else rival
        for at, rival in enumerate(rivals)
    ]
    config = replace(config, settings=replace(for_author(config).settings, trials=0), bots=tuple(rivals))
    runtime = choose_runtime(config, progress)
    with tempfile.TemporaryDirectory(prefix="ladder-") as work, closing(JobRunner(runtime)) as job_runner:
        with closing(LocalExecutor(runtime, 1)) as executor:
            field = admit(config, runtime, executor, Path(work))
        if field.excluded:
            raise UsageError(*field.reasons(), "`ladder check` shows more")
        names = [rival.name for rival in rivals]
        seats = [job_runner.pool.seat(field.snapshots[name], at) for at, name in enumerate(names)]
        names.insert(seat, PERSON)
        seats.insert(seat, make_person(job_runner.game, names))
        deal = digest("sparring", seed)
        match = Match("", 0, digest(deal), deal.encode(), tuple(names), tuple(names))
        return Referee(job_runner.game, match, seats).play()

"""Play a Python bot for a short while under the profiler."""

from collections.abc import Sequence
from contextlib import closing, suppress
from time import monotonic

from ladder.core.progress import ProgressListener
from ladder.games.contract import View
from ladder.play.job_runner import JobRunner, trial_match
from ladder.play.referee import Referee
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection, BotFault
from ladder.runtime.python.profile import FunctionTime
from ladder.runtime.stand_in import StandIn

_MOST_MATCHES = 10
_ENOUGH_SECONDS = 10


class _Enough(Exception):
    pass


class _Timekeeper(StandIn):
    """A rival that breaks off the match, since one match of a slow bot can take minutes."""

    def __init__(self, deadline: float) -> None:
        super().__init__()
        self._deadline = deadline

    def act(self, view: View) -> int:
        if monotonic() > self._deadline:
            raise _Enough
        return super().act(view)


def profile_bot(
    job_runner: JobRunner, bot: BotSnapshot, matches: int, progress: ProgressListener
) -> Sequence[FunctionTime]:
    """Its slowest functions, up to its first fault."""
    matches = min(matches, _MOST_MATCHES)
    with closing(job_runner.pool.profiled(bot)) as profiled, progress.step("matches profiled"):
        with suppress(_Enough, BotFault):
            profiled.load()
            deadline = monotonic() + _ENOUGH_SECONDS
            for done in range(matches):
                progress.update(done, matches)
                match, seating = trial_match(bot, done + 1, job_runner.game.players)
                connections: list[BotConnection] = [
                    profiled if each else _Timekeeper(deadline) for each in seating
                ]
                if Referee(job_runner.game, match, connections).play().record.faults:
                    break
        return profiled.slowest_functions

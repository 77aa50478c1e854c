"""Stands for a bot that was admitted on one machine, and did not build on this one."""

from ladder.core.limits import Isolation
from ladder.games.contract import View
from ladder.runtime.connection import BotConnection, BotFault


class FailedBuild(BotConnection):
    """It forfeits every match, so that one entrant's unsteady build cannot end the run."""

    def __init__(self, fault: BotFault, isolation: Isolation) -> None:
        super().__init__()
        self._fault, self.isolation = fault, isolation

    def start(self, seat: int, seed: int) -> None:
        raise self._fault.with_traceback(None)

    def act(self, view: View) -> int:
        raise self._fault.with_traceback(None)

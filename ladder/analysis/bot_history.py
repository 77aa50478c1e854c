"""How each bot has done from one finished run to the next."""

from collections.abc import Sequence
from typing import NamedTuple

from ladder.core.standings import Row
from ladder.store.schema import FinishedRun


class PastResult(NamedTuple):
    time: str
    version: str
    is_new_version: bool
    row: Row
    field_size: int


def results_by_bot(history: Sequence[FinishedRun]) -> dict[str, list[PastResult]]:
    """Oldest first."""
    found: dict[str, list[PastResult]] = {}
    for run in history:
        for row in run.standings:
            results = found.setdefault(row.bot, [])
            version = run.roster[row.bot]
            is_new_version = not results or results[-1].version != version
            results.append(PastResult(run.time, version, is_new_version, row, field_size=len(run.standings)))
    return found

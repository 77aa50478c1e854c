"""Lead a format through its batches, numbering their deals and giving it their results."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ladder.formats.base import Points, Table, TournamentFormat

if TYPE_CHECKING:
    from ladder.rating.outcomes import Outcomes


class FormatProgress:
    def __init__(self, format: TournamentFormat) -> None:
        self._format = format
        self._latest: list[Table] = []
        self._points_before: Points = {}

    def batches(self) -> Iterator[list[tuple[Table, range]]]:
        dealt = Counter[Table]()  # a table that meets again goes on with its deal numbers
        while batch := self._format.next_batch():
            numbered = []
            for table, deals in batch:
                numbered.append((table, range(dealt[table], dealt[table] + deals)))
                dealt[table] += deals
            self._latest = [table for table, _ in batch]
            yield numbered

    def take_results(self, outcomes: "Outcomes") -> None:
        """All so far, once the latest batch has been played."""
        if self._format.has_rounds:
            totals = outcomes.points_by_table()
            self._format.take_points(self.latest_points(totals))
            self._points_before = totals
        self._format.take_results(outcomes)

    def latest_points(self, totals: Points) -> Points:
        """The part of these that is from the latest batch."""
        return {
            table: {bot: totals[table][bot] - self._points_before.get(table, {}).get(bot, 0) for bot in table}
            for table in self._latest
            if table in totals
        }

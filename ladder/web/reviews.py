"""Review each replay as it is asked for."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from ladder.analysis.score_lines import ScoreLines
from ladder.authoring.judge import judge_in_this_thread
from ladder.config.model import Config
from ladder.core.errors import LadderError
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.entrants.find import Entry
from ladder.store.schema import MatchConditions

_MOST_KEPT = 200


class Reviews:
    """One thread does it all, since a bot's process ends with the thread that started it."""

    def __init__(self, judge: Entry, config: Config, organiser: ProgressListener) -> None:
        self._organiser, self._thread, self._open = organiser, ThreadPoolExecutor(1), ExitStack()
        self._kept: dict[str, ScoreLines] = {}
        loading = judge_in_this_thread(judge, config, organiser)
        self._judge = self._thread.submit(self._open.enter_context, loading).result()

    def of(self, record: Record, conditions: MatchConditions) -> ScoreLines | None:
        """None for a match under other rules, or one that the judge fails on."""
        return self._kept.get(record.id) or self._thread.submit(self._review, record, conditions).result()

    def close(self) -> None:
        self._thread.submit(self._open.close)
        self._thread.shutdown()

    def _review(self, record: Record, conditions: MatchConditions) -> ScoreLines | None:
        try:
            self._kept |= self._judge.score_lines([(record, conditions)], ProgressListener())
        except LadderError as error:
            for line in error.args:
                self._organiser.notify(f"Warning: {line}")
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return self._kept.get(record.id)

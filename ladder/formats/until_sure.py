"""`stop: sure`: play another format's tables only while they can still change a rank or a mark.

The method is in docs/organisers/stopping.md.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ladder.config.model import Mark
from ladder.core.errors import UsageError
from ladder.core.limits import MAX_BOTS_BY_PAYOFF
from ladder.core.standings import Stopped
from ladder.formats.base import Batch, OneBatch, Table, TournamentFormat
from ladder.rating.batch import fit
from ladder.rating.intervals import Score, scores_against
from ladder.rating.outcomes import Floats, Outcomes
from ladder.rating.payoffs import fit_payoffs
from ladder.rating.uncertainty import covariance

_FIRST_DEALS = 8
_GROWTH = 1.4  # of a table's deals, from one look at the results to the next
# Both are stricter than 95%, since every look is another chance to be misled.
_SURE_GAP = 2.8  # standard errors
_TAIL = 0.01  # of a score's interval

Pair = tuple[str, str]


class UntilSure(TournamentFormat):
    needs_results = True

    def __init__(self, whole: OneBatch, marks: Sequence[Mark]) -> None:
        super().__init__(whole.settings, whole.names)
        if len(self.names) > MAX_BOTS_BY_PAYOFF and not marks:
            raise UsageError(
                f"stop: sure takes at most {MAX_BOTS_BY_PAYOFF:,} bots; remove it, or split the field"
            )
        self._whole, self.total, self._marks = whole, whole.total, marks
        self._ceilings = dict(whole.next_batch())
        self._dealt = dict.fromkeys(self._ceilings, 0)
        self._wanted = set(self._ceilings)
        self._unsure: set[str] = set()
        self._has_open_ranks = False

    def sharing_deals(self) -> Sequence[str]:
        return self._whole.sharing_deals()

    def shared_deals(self, table: Table) -> tuple[str, Table] | None:
        return self._whole.shared_deals(table)

    def ceilings(self) -> Batch:
        return list(self._ceilings.items())

    def next_batch(self) -> Batch:
        batch = []
        for table, ceiling in self._ceilings.items():
            if table in self._wanted and (dealt := self._dealt[table]) < ceiling:
                self._dealt[table] = min(ceiling, max(_FIRST_DEALS, math.ceil(dealt * _GROWTH)))
                batch.append((table, self._dealt[table] - dealt))
        if not batch:
            self.total = sum(self._dealt.values()) * self.players
            what, unsure = "marks" if self._marks else "ranks", tuple(sorted(self._unsure))
            self.stopped = Stopped(what, self._whole.total, unsure, self._has_open_ranks)
        return batch

    def take_results(self, outcomes: Outcomes) -> None:
        by_bot = defaultdict[str, set[Table]](set)
        for table in self._ceilings:
            for bot in table:
                by_bot[bot].add(table)
        self._wanted, self._unsure = set(), set()
        if self._marks:
            for bot, baseline in self._unsure_marks(outcomes):
                self._wanted |= by_bot[bot] & by_bot[baseline] or by_bot[bot]
                self._unsure.add(bot)
            return
        for one, other in self._unsure_ranks(outcomes):
            # A match between the two tells most. But a payoff against one rival says little of the rest.
            together = by_bot[one] & by_bot[other] if outcomes.payoffs is None else None
            self._wanted |= together or by_bot[one] | by_bot[other]
            self._unsure |= {one, other}

    def _unsure_ranks(self, outcomes: Outcomes) -> Iterator[Pair]:
        """The pairs of bots whose order luck could explain. Every bot has played by now."""
        if outcomes.payoffs is None:
            fitted = fit(outcomes)
            is_unsure = _are_close(fitted.skills, _of_gaps(covariance(fitted)))
        else:
            payoffs = fit_payoffs(outcomes)
            gap_variances = _of_gaps(payoffs.covariance)
            is_unsure = _are_close(payoffs.means, gap_variances)
            # No number of deals would settle these, such as two bots of sides that only meet each other.
            is_futile = _of_gaps(payoffs.unlinked) > 0.5 * gap_variances
            self._has_open_ranks = bool((is_unsure & is_futile).any())
            is_unsure &= ~is_futile
        listed = set(self.names)  # and not the copies that fill seats
        pairs = ((outcomes.names[one], outcomes.names[other]) for one, other in zip(*is_unsure.nonzero()))
        return (pair for pair in pairs if listed.issuperset(pair))

    def _unsure_marks(self, outcomes: Outcomes) -> Iterator[Pair]:
        """The entrants whose points may be off by over the tolerance, each with the baselines in doubt."""
        marks, baselines = self._marks, self._whole.baselines(self.settings)
        tolerance = self.settings.stop.tolerance_for(marks)
        for bot, scores in scores_against(outcomes, self.sharing_deals(), baselines, _TAIL).items():
            doubts = {
                one: _doubt([mark for mark in marks if mark.against == one], scores[one]) for one in scores
            }
            if sum(doubts.values()) > tolerance:
                yield from ((bot, one) for one, doubt in doubts.items() if doubt > tolerance / len(doubts))


def _of_gaps(covariances: Floats) -> Floats:
    """The variance of the gap between each two bots."""
    variances = np.diag(covariances)
    return np.maximum(0, variances[:, None] + variances - 2 * covariances)


def _are_close(merits: Floats, gap_variances: Floats) -> NDArray[np.bool_]:
    """For each pair once."""
    return np.triu(np.abs(merits[:, None] - merits) <= _SURE_GAP * np.sqrt(gap_variances), 1)


def _doubt(marks: Sequence[Mark], score: Score) -> float:
    """By how many points these marks could be off, within the score's interval."""
    points, least, most = (sum(mark.points_for(one) for mark in marks) for one in score)
    return max(points - least, most - points)

"""What one student may be told: all about their own bot, and of the others only what is published."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from ladder.core.hashing import digest
from ladder.core.limits import Limits
from ladder.core.logs import CUT, LogEntry, MoveTimes
from ladder.core.records import Record
from ladder.core.standings import BotRow
from ladder.course.aliases import is_fit_for_a_file
from ladder.course.grades import Earned, GradeRow, grade_rows, marks_earned
from ladder.course.results import CourseResults
from ladder.rating.intervals import Score
from ladder.submissions.people import Person

_MOST_REPLAYS = 6
_MOST_FORFEITS = 2  # among those
_MOST_FAULTS = 20
# In characters. Escaped, each may take ten bytes, and a page must stay under 2 MB.
_MOST_PRINTED = 40_000
_LONGEST_FAULT = 2500


class SameFaults(NamedTuple):
    first: LogEntry
    times: int


class Feedback(NamedTuple):
    folder: str
    name: str  # the student's id, or else the team's name
    grade: GradeRow
    has_points: bool  # not until `grade` would give them
    row: BotRow | None
    scores: dict[str, Score]  # by baseline
    marks: list[Earned]
    faults: list[SameFaults]
    printed: list[LogEntry]
    times: MoveTimes | None
    limits: Limits | None
    losses: list[Record]


class FeedbackSource:
    """Makes one student's feedback at a time, so that a large class's logs are never all in memory."""

    def __init__(self, results: CourseResults) -> None:
        self._results, self._losses = results, _telling_losses(results)
        self._rows = {row.bot: row for row in results.standings.standings}
        self._grades = dict(zip(results.students, grade_rows(results)))
        self._is_marked = bool(results.baselines and results.config.marks) and not results.why_no_marks()

    def for_student(self, student: Person) -> Feedback:
        results, grade = self._results, self._grades[student]
        bot = student.bot if student.bot in results.entries and student.bot not in results.baselines else ""
        log, scores, limits = (
            results.log(bot),
            results.scores.get(bot, {}),
            results.manifest.conditions.limits,
        )
        if limits and bot:
            limits = replace(limits, **results.entries[bot].limits)
        return Feedback(
            folder=folder_name(student),
            name=student.id,
            grade=grade,
            has_points=self._is_marked,
            row=self._rows.get(bot),
            scores=scores,
            marks=marks_earned(results.config.marks, scores) if self._is_marked else [],
            faults=grouped_faults(log),
            printed=first_printed(log),
            times=results.move_times.get(bot),
            limits=limits if bot else None,
            losses=[results.store.record(identity) for identity in self._losses.get(bot, [])],
        )

    def for_team(self, members: list[Person]) -> Feedback:
        """They all get the one page, so it leaves out whatever was adjusted for any one of them."""
        feedback, grades = self.for_student(members[0]), [self._grades[one] for one in members]
        if len({(one.points, one.remark) for one in grades}) > 1:
            remark = "your own points are in the gradebook, since they may differ from those of your team"
            feedback = feedback._replace(grade=replace(feedback.grade, remark=remark), has_points=False)
        return feedback._replace(name=members[0].team)


def first_printed(log: list[LogEntry]) -> list[LogEntry]:
    """As much as a page has room for."""
    characters, kept = _MOST_PRINTED, list[LogEntry]()
    for entry in (one for one in log if not one.kind):
        if characters <= 0:
            return [*kept, replace(entry, match=CUT, text="[The rest is left out, to keep this page small.]")]
        kept.append(replace(entry, text=_shortened(entry.text, characters)))
        characters -= len(entry.text) + 100  # for its heading
    return kept


def _shortened(text: str, most: int) -> str:
    """A traceback ends with what matters most, so the middle goes."""
    return text if len(text) <= most else f"{text[: most // 2]}\n[...]\n{text[len(text) - most // 2 :]}"


def folder_name(student: Person) -> str:
    """An id is text, and must not lead out of the folder."""
    if is_fit_for_a_file(student.id):
        return student.id
    return f"{re.sub(r'[^0-9A-Za-z@_-]+', '_', student.id)[:40]}-{digest(student.id)[:6]}"


def grouped_faults(log: list[LogEntry]) -> list[SameFaults]:
    faults = [entry for entry in log if entry.kind]
    first = {
        fault.summary: replace(fault, text=_shortened(fault.text, _LONGEST_FAULT))
        for fault in reversed(faults)
    }
    counts = Counter(fault.summary for fault in faults)
    return [SameFaults(first[summary], times) for summary, times in counts.most_common(_MOST_FAULTS)]


def _telling_losses(results: CourseResults) -> dict[str, list[str]]:
    """Their ids, by bot: a forfeit or two, and then the narrowest losses to each set of rivals in turn.

    In a game for one, the lowest payoffs stand in for losses.
    """
    is_alone = results.manifest.settings.players == 1
    found = defaultdict[str, defaultdict[object, list[tuple[float, str]]]](lambda: defaultdict(list))
    for record in results.store.records():
        forfeited = {fault.seat for fault in record.faults}
        for seat, bot in enumerate(record.bots):
            if seat in forfeited or record.ranks[seat] > 1 or is_alone:
                kept = found[bot][None if seat in forfeited else frozenset(record.bots)]
                own = record.scores[seat]
                kept.append((own if is_alone else max(record.scores) - own, record.id))
                kept.sort()
                del kept[_MOST_FORFEITS if seat in forfeited else _MOST_REPLAYS :]
    chosen = {}
    for bot, by_rivals in found.items():
        forfeits = by_rivals.pop(None, [])
        in_turn = sorted((place, loss) for kept in by_rivals.values() for place, loss in enumerate(kept))
        ids = [identity for _, identity in (*forfeits, *(loss for _, loss in in_turn))]
        chosen[bot] = ids[:_MOST_REPLAYS]
    return chosen

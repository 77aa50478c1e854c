"""Marks: the points that each student's scores earn, less what lateness costs, plus any adjustment."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from msgspec import Struct

from ladder.config.model import Config, Mark
from ladder.core.errors import Problems, UsageError, listed
from ladder.core.formatting import count, count_points, how_to_settle
from ladder.core.standings import Stopped
from ladder.core.times import time_text
from ladder.course.results import CourseResults
from ladder.entrants.entries_folder import EntriesFolder
from ladder.formats.registry import format_class
from ladder.rating.intervals import Score
from ladder.store.cohorts import UNNAMED_COHORT
from ladder.submissions.adjustments import Adjustment
from ladder.submissions.people import Person
from ladder.submissions.register import Submission
from ladder.tournament.load import mark_problems


class GradeRow(Struct, frozen=True):
    """Feedback and a platform's sheet are made of this too, so that all three agree."""

    id: str
    bot: str | None
    scores: dict[str, float | None]  # by baseline
    intervals: dict[str, tuple[float, float]]
    points: float
    borderline: bool
    reason: str | None  # why it did not play
    remark: str | None  # whatever else bears on the points
    submission: int | None
    source: str | None
    time: datetime | None
    late: bool
    earned: float  # by the scores alone
    penalty: float
    adjustment: float


class Grades(Struct, frozen=True):
    """The fields of `grade --json`."""

    name: str
    baselines: tuple[str, ...]
    result: Literal["ranks", "payoffs"]  # whether a score is a share, or a mean payoff
    most_points: float
    rows: list[GradeRow]
    warnings: list[str]


class Earned(NamedTuple):
    mark: Mark
    points: float
    is_borderline: bool


def marks_earned(marks: Sequence[Mark], scores: Mapping[str, Score]) -> list[Earned]:
    earned = []
    for mark in marks:
        score, low, high = scores.get(mark.against) or (-math.inf,) * 3
        is_borderline = mark.start is None and low < mark.score <= high
        earned.append(Earned(mark, mark.points_for(score), is_borderline))
    return earned


def most_points(config: Config) -> float:
    return _total(mark.points for mark in config.marks)


def _total(points: Iterable[float]) -> float:
    return round(sum(points, 0.0), 9)


def grade_course(results: CourseResults) -> Grades:
    results.check_marks_can_be_given()
    rows = grade_rows(results)
    return Grades(
        name=results.standings.name,
        baselines=results.baselines,
        result="payoffs" if results.config.settings.rating.is_by_payoff else "ranks",
        most_points=most_points(results.config),
        rows=rows,
        warnings=[*_warnings(results, rows), *results.warnings()],
    )


def check_has_baselines(config: Config) -> None:
    if not format_class(config.settings).baselines(config.settings):
        cure = "set `format: {kind: benchmark, baselines: [coin]}`, and run it"
        raise UsageError(f"{config.where('format')}: format: marks need scores against baselines; {cure}")
    problems = Problems()
    for key, why in mark_problems(config):
        problems.add(config.where(key), key, why)
    problems.check()


def grade_rows(results: CourseResults) -> list[GradeRow]:
    """In the order of the students."""
    by_id, by_bot = defaultdict[str, list[Adjustment]](list), defaultdict[str, list[Adjustment]](list)
    enrolment = results.enrolment
    for one in enrolment.folder.adjustments:  # a row that names a bot is for its whole team
        (by_id if results.roster and enrolment.student(one.who) else by_bot)[one.who.casefold()].append(one)
    return [
        _row(student, by_id[student.id.casefold()] + by_bot[student.bot.casefold()], results)
        for student in results.students
    ]


def _row(student: Person, adjustments: list[Adjustment], results: CourseResults) -> GradeRow:
    config, folder, bot = results.config, results.enrolment.folder, student.bot
    reason = results.why_absent(student)
    scores = {} if reason else results.scores.get(bot, {})
    no_score = None if config.settings.rating.is_by_payoff else 0.0  # a payoff of 0 may be a good one
    marks = marks_earned(config.marks, scores)
    earned = _total(one.points for one in marks)
    submission = folder.current(bot).submission
    days_late = folder.rule.days_late(bot, submission) if submission else 0
    penalty = min(earned, round(earned * config.late.per_day * days_late, 2))
    adjustment = _total(one.points for one in adjustments)
    stopped = results.manifest.stopped
    ran_out_of_deals = bool(marks and stopped and bot in stopped.unsure)
    remarks = [
        *(_about(submission, bot, penalty, folder) if submission else ()),
        *map(_in_words, adjustments),
    ]
    return GradeRow(
        id=student.id,
        bot=bot if student.alias or bot in results.entrants or not results.roster else None,
        scores={name: scores[name].mean if name in scores else no_score for name in results.baselines},
        intervals={name: (score.low, score.high) for name, score in scores.items()},
        points=max(0.0, _total([earned, -penalty, adjustment])),
        borderline=ran_out_of_deals or any(one.is_borderline for one in marks),
        reason=reason,
        remark="; ".join(dict.fromkeys(filter(None, remarks))) or None,
        submission=submission.number if submission else None,
        source=submission.source if submission else None,
        time=folder.rule.time_of(submission) if submission else None,
        late=bool(submission and folder.rule.is_late(bot, submission)),
        earned=earned,
        penalty=penalty,
        adjustment=adjustment,
    )


def _about(submission: Submission, bot: str, penalty: float, folder: EntriesFolder) -> Iterator[str]:
    """What a marker, or the student, might not expect of the submission that was marked."""
    rule = folder.rule
    if days := rule.days_late(bot, submission):
        yield f"{count(days, 'day')} late" + (f", which costs {count_points(penalty)}" if penalty else "")
    elif rule.is_late(bot, submission):
        yield "late"
    yield submission.remark
    if submission.game and submission.config != folder.config_key:
        yield f"it was handed in to {PurePosixPath(submission.config).name}"
    entrant = folder.register.entrant(bot)
    for later in [
        one
        for one in entrant.submissions[submission.number :]
        if one.config == submission.config and not one.is_void
    ][-1:]:
        if rule.is_too_late(bot, later):
            yield f"submission {later.number} came too late to count"
        elif later.status == "broken":
            yield f"an earlier entry plays, since the last submission was broken: {later.reason}"
        elif not rule.is_older(later, submission) and later.content != submission.content:
            yield f"it counts in place of submission {later.number}"


def _in_words(adjustment: Adjustment) -> str:
    changes = [
        f"extended to {time_text(adjustment.deadline)}" if adjustment.deadline else "",
        f"{'plus' if adjustment.points > 0 else 'minus'} {count_points(abs(adjustment.points))}"
        if adjustment.points
        else "",
    ]
    return ": ".join(filter(None, [" and ".join(filter(None, changes)), adjustment.reason]))


def _warnings(results: CourseResults, rows: list[GradeRow]) -> Iterator[str]:
    config = results.config
    if config.deadline and (undated := [row.id for row in rows if row.submission and not row.time]):
        cure = "Import it again with Moodle's grading worksheet, or with --time"
        yield f"No time is known for the work of these, so none is penalised: {listed(undated, 5)}. {cure}."
    if config.marks and (stopped := results.manifest.stopped):
        yield from _doubts_after_stopping(stopped, config, rows)
    if config.marks and (over := [row.id for row in rows if row.points > most_points(config)]):
        yield f"An adjustment's points are added, which takes these over full marks: {listed(over)}."
    if not results.config.marks:
        yield "The config has no `marks`, so there are no points."
    if (seed := results.manifest.settings.seed) != "secret":
        yield f"The config has `seed: {seed}`, so a bot could know the deals. Remove it, and run again."
    elif late := list(_late_on_old_deals(results)):
        cure = "To play everyone on new deals, run again with --new-secret"
        yield f"An earlier release let these play deals that they could have seen: {listed(late)}. {cure}."


def _doubts_after_stopping(stopped: Stopped, config: Config, rows: list[GradeRow]) -> Iterator[str]:
    if unsure := [row.id for row in rows if row.bot in stopped.unsure]:
        cure = how_to_settle(stopped.about)
        yield f"These ran out of deals before their marks were sure: {listed(unsure)}. {cure}"
    if tolerated := [row.id for row in rows if row.borderline and row.bot not in stopped.unsure]:
        tolerance = count_points(config.settings.stop.tolerance_for(config.marks))
        why = f"These are borderline, but count as sure, since at most {tolerance} could change"
        yield f"{why}: {listed(tolerated)}. To have them play on, lower `stop.tolerance`, and run again."


def _late_on_old_deals(results: CourseResults) -> Iterator[str]:
    """The bots that changed or came after a store's first run, and before it had cohorts."""
    first, lineup = results.store.first_versions(), results.manifest.lineup
    cohorts = results.store.cohorts.under(results.manifest.seed_fingerprint)
    for bot in results.entrants:
        version = lineup.get(bot, "")
        if first and version != first.get(bot) and cohorts.get(version) == UNNAMED_COHORT:
            yield bot

"""Marks: the points that each student's scores earn."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from ladder.config.model import Config, Mark
from ladder.core.errors import Problems, RunError, UsageError, listed
from ladder.course.results import CourseResults, course_results
from ladder.course.roster import Student
from ladder.formats.registry import format_class
from ladder.rating.intervals import Score
from ladder.store.cohorts import UNNAMED_COHORT
from ladder.tournament.load import mark_problems


class GradeRow(Struct, frozen=True):
    id: str
    bot: str | None
    scores: dict[str, float]  # by baseline
    intervals: dict[str, tuple[float, float]]
    points: float
    borderline: bool
    reason: str | None  # why it did not play
    remark: str | None  # from its import


class Grades(Struct, frozen=True):
    """The fields of `grade --json`."""

    name: str
    baselines: tuple[str, ...]
    most_points: float
    rows: list[GradeRow]
    warnings: list[str]


class Earned(NamedTuple):
    mark: Mark
    is_reached: bool
    is_borderline: bool


def marks_earned(marks: Sequence[Mark], scores: Mapping[str, Score]) -> list[Earned]:
    earned = []
    for mark in marks:
        share, low, high = scores.get(mark.against) or (-1, -1, -1)
        earned.append(Earned(mark, is_reached=share >= mark.score, is_borderline=low < mark.score <= high))
    return earned


def total_points(earned: Sequence[Earned]) -> float:
    return round(sum([one.mark.points for one in earned if one.is_reached], 0.0), 9)


def grade_course(config: Config) -> Grades:
    _check_config(config)
    with course_results(config) as results:
        _check_finished(results)
        return Grades(
            name=results.standings.name,
            baselines=results.baselines,
            most_points=round(sum([mark.points for mark in config.marks], 0.0), 9),
            rows=[_row(student, results) for student in results.students],
            warnings=[*_warnings(results), *results.warnings()],
        )


def _check_config(config: Config) -> None:
    if not format_class(config.settings).baselines(config.settings):
        cure = "set `format: {kind: benchmark, baselines: [coin]}`, and run it"
        raise UsageError(f"{config.where('format')}: format: marks need scores against baselines; {cure}")
    problems = Problems()
    for key, why in mark_problems(config):
        problems.add(config.where(key), key, why)
    problems.check()


def _check_finished(results: CourseResults) -> None:
    standings, again = results.standings, f"`ladder run {results.config.source}`"
    for student in results.students:
        if student.id != student.bot and student.id in results.config.exclude:
            why = f"exclude: {student.id} is a student's id, which a run does not know, so there are no marks"
            raise UsageError(
                f"{results.config.where('exclude')}: {why}; give the alias {student.bot}, and run again"
            )
    if key := results.unplayed_change():
        cure = f"play it with {again}, or give the same --set as that run had"
        if key == "seed" and (seed := results.manifest.settings.seed) != "secret":
            cure = f"add `seed: {seed}` to keep its public deals, or play new ones with {again}"
        raise RunError(f"the last run had another `{key}` than the config has, so there are no marks; {cure}")
    if results.unplayed_entries:
        why = f"these have changed, come or gone since the last run: {listed(results.unplayed_entries)}"
        raise RunError(f"{why}; there are no marks until you play them with {again}")
    if unconfined := results.unconfined_matches():
        why = f"{unconfined:,} matches had less isolation than the config asks for, so there are no marks"
        raise RunError(f"{why}; play them again with {again}, on a machine that has a sandbox")
    if not standings.complete:
        so_far = f"{standings.matches:,} of {standings.planned:,} matches"
        raise RunError(f"the run is unfinished, with {so_far}, so there are no marks; finish it with {again}")


def _row(student: Student, results: CourseResults) -> GradeRow:
    reason = results.why_absent(student)
    scores = {} if reason else results.scores[student.bot]
    earned = marks_earned(results.config.marks, scores)
    return GradeRow(
        id=student.id,
        bot=student.bot if student.alias or student.bot in results.entrants else None,
        scores={name: scores[name].share if scores else 0.0 for name in results.baselines},
        intervals={name: (score.low, score.high) for name, score in scores.items()},
        points=total_points(earned),
        borderline=any(one.is_borderline for one in earned),
        reason=reason,
        remark=results.notes.get(student.bot),
    )


def _warnings(results: CourseResults) -> Iterator[str]:
    if not results.config.marks:
        yield "The config has no `marks`, so there are no points."
    if (seed := results.manifest.settings.seed) != "secret":
        yield f"The config has `seed: {seed}`, so a bot could know the deals. Remove it, and run again."
    elif late := list(_late_on_old_deals(results)):
        cure = "To play everyone on new deals, run again with --new-secret"
        yield f"An earlier release let these play deals that they could have seen: {listed(late)}. {cure}."


def _late_on_old_deals(results: CourseResults) -> Iterator[str]:
    """The bots that changed or came after a store's first run, and before it had cohorts."""
    first, lineup = results.store.first_versions(), results.manifest.lineup
    cohorts = results.store.cohorts.under(results.manifest.seed_fingerprint)
    for bot in results.entrants:
        version = lineup.get(bot, "")
        if first and version != first.get(bot) and cohorts.get(version) == UNNAMED_COHORT:
            yield bot

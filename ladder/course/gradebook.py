"""Fill the marks into Moodle's grading worksheet or Canvas's gradebook, and leave the rest as it came."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ladder.core.errors import Problems, UsageError, listed, suggest
from ladder.core.formatting import plain_number
from ladder.core.sheet import SheetRow, heading_key
from ladder.core.times import time_text
from ladder.course.class_list import ClassList, cell
from ladder.course.grades import GradeRow, Grades
from ladder.course.results import CourseResults
from ladder.course.roster import students_in
from ladder.submissions.people import Person
from ladder.submissions.platforms import moodle

_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<number>\d+)\)", re.DOTALL)
_NUMBER = re.compile(r"\d+([.,]\d+)*")
_OUR_COMMENT = re.compile(
    r"Submission \d+ was marked\.( It was handed in on [-+:\d ]+\.)?|No submission was marked\."
)
_NO = ("no", "nein", "non", "nee")


class FilledSheet(NamedTuple):
    content: bytes
    marks: int  # how many were filled in
    warnings: list[str]


class _Target(NamedTuple):
    column: int
    maximum: str  # as it is written, which also shows the site's decimal mark. It may be empty.


def filled_sheet(table: ClassList, column: str | None, grades: Grades, results: CourseResults) -> FilledSheet:
    if not table.sheet.encoding:
        raise UsageError(
            f"{table.path}: is a workbook, but a platform takes only CSV back; use the file as downloaded"
        )
    if not results.config.marks:
        raise UsageError(
            f"{results.config.source}: has no `marks`, so there are no points to fill in; add them"
        )
    target = _in_gradebook(table, column) if table.is_gradebook else _in_worksheet(table, column)
    maximum = _as_number(target.maximum)
    has_comma = (
        "," in target.maximum[-3:] if re.search("[.,]", target.maximum) else table.sheet.delimiter == ";"
    )
    by_id = {row.id.casefold(): row for row in grades.rows}
    cells: dict[int, dict[int, str]] = {}
    problems, strangers, locked = Problems(), [], []
    for (row, listed_as), student in students_in(table, results.enrolment.people):
        if not student or not (graded := by_id.pop(student.id.casefold(), None)):
            strangers.append(f"{listed_as.name or listed_as.id} (line {row.line})")
        elif cell(row, target.column).upper() == "EX" or table.first(row, "changeable").casefold() in _NO:
            locked.append(graded.id)
        else:
            if _shows_lateness_that_was_missed(listed_as, graded, results):
                why = f"says that {graded.id} was late, but their submission has no time"
                problems.add(
                    f"{table.path}, line {row.line}", "", f"{why}; import the download again with this sheet"
                )
            points = plain_number(graded.points)
            cells[row.line] = {
                target.column: points.replace(".", ",") if has_comma else points,
                **_comment(table, row, graded),
            }
            if maximum is not None and graded.points > maximum and not table.is_gradebook:
                why = f"{graded.id} has {points} points, and Moodle skips a grade over {target.maximum}"
                problems.add(
                    f"{table.path}, line {row.line}",
                    "",
                    f"{why}; raise its maximum grade, or lower the points",
                )
    problems.check()
    if not (cells or locked):
        cure = "give the roster a column that the sheet has too, such as `email`, or download the right sheet"
        raise UsageError(f"{table.path}: lists nobody who has a mark; {cure}")
    warnings = list(_warnings(strangers, locked, [row.id for row in by_id.values()]))
    if _is_another_assignments(table, results):
        warnings.append("The sheet is for another Moodle assignment than the download that you imported.")
    if maximum is not None and maximum != grades.most_points:
        ours = f"the config's are out of {plain_number(grades.most_points)}"
        warnings.append(f"The sheet's marks are out of {target.maximum}, and {ours}. They were not scaled.")
    return FilledSheet(
        table.sheet.filled_in(table.rows, cells).encode(table.sheet.encoding), len(cells), warnings
    )


def _shows_lateness_that_was_missed(listed_as: Person, graded: GradeRow, results: CourseResults) -> bool:
    folder, late = results.enrolment.folder, results.config.late
    submission = folder.current(graded.bot or "").submission
    if not (submission and submission.sender and submission.sender.platform == "moodle") or graded.time:
        return False
    time, _, late_by = moodle.timing(listed_as, submission.sender)
    is_late = folder.rule.days_late(graded.bot or "", replace(submission, time=time, late_by=late_by))
    return bool(is_late and (late.per_day or late.at_most is not None))


def _is_another_assignments(table: ClassList, results: CourseResults) -> bool:
    enrolment = results.enrolment
    imported = {
        ("moodle", one.sender.number)
        for one in enrolment.register.accounts.values()
        if (one.config, one.sender.platform, one.is_for_a_team)
        == (enrolment.folder.config_key, "moodle", False)
    }
    numbers = {number for _, person in table.students() for number in person.numbers}
    return bool(imported and table.columns["moodle"]) and imported.isdisjoint(numbers)


def _in_worksheet(table: ClassList, heading: str | None) -> _Target:
    if not table.columns["moodle"]:
        why = "is neither Moodle's grading worksheet nor Canvas's gradebook"
        raise UsageError(
            f"{table.path}: {why}; download one of those, and leave its first columns as they are"
        )
    if table.columns["scale"]:
        raise UsageError(
            f"{table.path}: its assignment is graded on a scale; set its grade type to Point in Moodle"
        )
    found = (
        [at for at, key in enumerate(table.sheet.keys) if key == heading_key(heading)]
        if heading
        else table.columns["grade"]
    )
    if not found:
        cure = suggest(heading, table.sheet.header.cells) if heading else "name its heading with --column"
        raise UsageError(f"{table.path}: has no column {heading or 'Grade'!r}; {cure}")
    table.sheet.refuse_repeated([table.sheet.keys[found[0]]])
    column = next(iter(table.columns["maximum"]), found[0] + 1)  # in any language, the maximum comes next
    maxima = (cell(row, column) for row, _ in table.students())
    return _Target(found[0], next(filter(_NUMBER.fullmatch, maxima), ""))


def _in_gradebook(table: ClassList, wanted: str | None) -> _Target:
    """Canvas takes a heading that it does not know for a new assignment, so none is ever added."""
    possible = next(
        (row for row in table.rows if heading_key(cell(row, 0)) == "pointspossible"), SheetRow(0, [], "")
    )
    assignments = {
        at: named
        for at, heading in enumerate(table.sheet.header.cells)
        if (named := _ASSIGNMENT.fullmatch(heading.strip())) and "read only" not in cell(possible, at)
    }
    found = [
        at
        for at, named in assignments.items()
        if wanted is None
        or wanted.strip().casefold() in (text.casefold() for text in (named[0], *named.groups()))
    ]
    if len(found) != 1:
        headings = [assignments[at][0] for at in found or assignments]
        why = (
            f"has no assignment {wanted[:60]!r}"
            if wanted and not found
            else f"has {len(found)} assignments" + (f" called {wanted[:60]!r}" if wanted else "")
        )
        cure = (
            f"give --column one of {listed(headings)}"
            if headings
            else "publish the assignment, and export it again"
        )
        raise UsageError(f"{table.path}: {why}; {cure}")
    maximum = cell(possible, found[0])
    return _Target(found[0], maximum if _NUMBER.fullmatch(maximum) else "")


def _as_number(written: str) -> float | None:
    """Both platforms write two decimals, so three digits after a mark are thousands."""
    return (
        float(re.sub(r"[.,](?=\d{3}(?!\d))", "", written).replace(",", "."))
        if re.fullmatch(r"\d+([.,]\d{3})*([.,]\d+)?", written)
        else None
    )


def _comment(table: ClassList, row: SheetRow, graded: GradeRow) -> dict[int, str]:
    """A teacher's own comment stays. Moodle shows ours as HTML, so it holds nobody's text."""
    old = table.first(row, "comment")
    if table.is_gradebook or (old and not _OUR_COMMENT.fullmatch(old)):
        return {}
    words = (
        f"Submission {graded.submission} was marked." if graded.submission else "No submission was marked."
    )
    words += f" It was handed in on {time_text(graded.time)}." if graded.time else ""
    return dict.fromkeys(table.columns["comment"] if graded.submission or graded.reason else (), words)


def _warnings(strangers: list[str], locked: list[str], unlisted: list[str]) -> Iterator[str]:
    if strangers:
        yield f"These are in the sheet but not on the roster, so their rows were left: {listed(strangers)}."
    if locked:
        yield f"These are excused, or their grade is locked, so their rows were left: {listed(locked)}."
    if unlisted:
        yield f"These have a mark, but the sheet has no row for them: {listed(unlisted)}."

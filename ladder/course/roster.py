"""Who is on a course. The file is only ever read. Its columns are in docs/organisers/roster.md."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ladder.config.model import Config
from ladder.core.errors import Problems, UsageError, listed
from ladder.course.class_list import ClassList, Columns, Listed
from ladder.submissions.people import People, Person, squeezed, words

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass
class Roster:
    table: ClassList
    students: list[Person]
    without_id: list[int]  # lines, which are mostly those of teachers

    def warnings(self, bots: Iterable[str]) -> Iterator[str]:
        if self.without_id:
            lines = listed(list(map(str, self.without_id)))
            yield f"These lines of {self.table.path.name} have no id, so they are left out: {lines}."
        if telling := self._telling_names(bots):
            cure = "remove those entries, import them under aliases, and run with --fresh"
            yield f"These bots' names tell whose they are, and are published: {listed(telling)}; {cure}."

    def _telling_names(self, bots: Iterable[str]) -> list[str]:
        """Those that hold a student's id, login or whole name."""
        by_longest_word = defaultdict[str, list[set[str]]](list)
        for student in self.students:
            whole_name = [student.name] if len(words(student.name)) > 1 else []
            for text in (student.id, *student.logins, *whole_name):
                if len(squeezed(text)) > 2:
                    by_longest_word[max(words(text), key=len)].append(set(words(text)))

        def names_someone(bot: str) -> bool:
            own = set(words(bot))
            return any(private <= own for word in own for private in by_longest_word[word])

        return sorted(set(filter(names_someone, bots)))


def read_roster(config: Config, columns: Columns) -> Roster | None:
    if not (path := config.roster):
        return None
    if not path.is_file():
        cure = "save the class list there, as CSV or .xlsx with a column `id`"
        raise UsageError(f"{config.where('roster')}: roster: there is no {path}; {cure}")
    table = ClassList(path, columns)
    if table.id_column is None:
        table.check_has(columns)
        cure = "add a first line such as id,name,email, or name its heading, as in --columns id=Number"
        raise UsageError(f"{path}: has no column `id`; {cure}")
    problems, students, without_id = Problems(), dict[str, Person](), []
    for one in table.students():
        student = one.person
        if why := _row_problem(one, len(table.sheet.keys), students.get(student.id.casefold())):
            problems.add(f"{path}, line {student.line}", "", why)
        if student.id:
            students.setdefault(student.id.casefold(), student)
        else:
            without_id.append(student.line)
    problems.check()
    if not students:
        raise UsageError(f"{path}: lists no student; add a row for each, or save the class list over it")
    return Roster(table, list(students.values()), without_id)


def _row_problem(listed: Listed, columns: int, namesake: Person | None) -> str | None:
    row, student = listed
    if any(cell.strip() for cell in row.cells[columns:]):
        return "has more cells than the header; put quotation marks around a name with a comma"
    if student.alias and not student.id:
        return "has no id; give it one, or remove the row"
    own_words = (student.id, student.name, student.alias, student.team, *student.emails, *student.logins)
    if any("\n" in text or "\r" in text for text in own_words):
        return "has a line break inside a cell; remove that, or close a quotation mark"
    if not student.id.isprintable():
        return f"the id {student.id[:60]!a} has an invisible character; type it again"
    if _ROUNDED.fullmatch(student.id):
        return (
            f"a spreadsheet has rounded the id to {student.id}; format that column as text, and fill it again"
        )
    if namesake:
        return f"the id {student.id[:60]} is also on line {namesake.line}; keep one row"
    return None


def students_in(table: ClassList, people: People) -> Iterator[tuple[Listed, Person | None]]:
    """Each row of a platform's own list, with the student that it is for. Raises UsageError if unclear."""
    rows, problems = list(table.students()), Problems()
    in_the_list = People([one.person for one in rows])
    lines: dict[Person, int] = {}
    found = []
    for one in rows:
        fitting = sorted(_fitting(one.person, people, in_the_list), key=lambda student: student.line)
        where = f"{table.path}, line {one.row.line}"
        if len(fitting) > 1:
            ids = listed([student.id for student in fitting], 5, " or ")
            problems.add(
                where, "", f"could be {ids}; give the roster a column that tells them apart, such as `email`"
            )
        elif fitting and lines.setdefault(fitting[0], one.row.line) != one.row.line:
            problems.add(where, "", f"is {fitting[0].id}, and so is line {lines[fitting[0]]}; keep one row")
        found.append((one, next(iter(fitting), None)))
    problems.check()
    return iter(found)


def _fitting(row: Person, people: People, in_the_list: People) -> set[Person]:
    """A name counts only where nothing surer does, and nothing speaks against it."""
    found = {one for platform, number in row.numbers for one in people.numbered(platform, number)}
    found = found.union(*(people.by_school_id[one] for one in row.school_ids))
    found = found.union(*(people.by_email[one] | people.by_handle[one] for one in (*row.emails, *row.logins)))
    if found or len(in_the_list.called(row.name)) > 1:
        return found
    return {
        one
        for one in people.called(row.name)
        if not (one.emails and row.emails) and not (one.school_ids and row.school_ids)
    }

"""Who is on a course. The columns are in docs/organisers/import.md."""

import io
import os
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ladder.config.model import Config
from ladder.core.errors import Problems, UsageError, listed
from ladder.core.limits import MAX_BOTS, MB
from ladder.core.sheet import Sheet, SheetRow, heading_key
from ladder.core.text_files import read_text_file

# Ours comes first in each, and then what Moodle, Canvas, Gradescope and GitHub Classroom call it.
_HEADINGS = {
    "id": ("id", "studentid", "studentnumber", "sid", "idnumber", "sisuserid", "identifier"),
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "email": ("email", "emailaddress"),
    "login": ("login", "githubusername", "github", "username", "sisloginid"),
    "alias": ("alias",),
    "team": ("team", "groupname"),
    "role": ("role",),
}
_KNOWN = {key for keys in _HEADINGS.values() for key in keys}
_CANVAS_EXTRAS = ("points possible", "student, test")
_NO_TEAM = ("", "0", "na", "no", "none", "noteam", "null", "solo", "tba", "tbd")
_STAFF = ("instructor", "ta", "reader")  # Gradescope's
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(eq=False)
class Student:
    id: str
    line: int = 0
    name: str = ""
    alias: str = ""
    team: str = ""
    emails: tuple[str, ...] = ()
    logins: tuple[str, ...] = ()
    other_ids: tuple[str, ...] = ()

    @property
    def bot(self) -> str:
        """Without an alias, an entry that the organiser put there by hand."""
        return self.alias or self.id


@dataclass
class Roster:
    sheet: Sheet
    rows: list[SheetRow]
    encoding: str
    students: list[Student]

    def save_column(self, heading: str, by_line: Mapping[int, str]) -> None:
        real = self.sheet.path.resolve()
        draft = real.with_name(f".{real.name}.new")
        draft.touch(mode=0o600)
        draft.write_bytes(self.sheet.filled_in(self.rows, heading, by_line).encode(self.encoding))
        shutil.copymode(real, draft)
        os.replace(draft, real)

    def name_warnings(self, bots: Iterable[str]) -> Iterator[str]:
        """Of bots whose names hold a student's id, login or whole name."""
        by_longest_word = defaultdict[str, list[set[str]]](list)
        for student in self.students:
            whole_name = [student.name] if len(words(student.name)) > 1 else []
            for text in (student.id, *student.logins, *whole_name):
                if len(squeezed(text)) > 2:
                    by_longest_word[max(words(text), key=len)].append(set(words(text)))

        def names_someone(bot: str) -> bool:
            own = set(words(bot))
            return any(private <= own for word in own for private in by_longest_word[word])

        if telling := sorted(set(filter(names_someone, bots))):
            cure = "remove those entries, import them under aliases, and run with --fresh"
            yield f"These bots' names tell whose they are, and are published: {listed(telling)}; {cure}."


def words(name: str) -> list[str]:
    """Without case, accents or apostrophes, which services drop from a file's name."""
    parts = re.split(r"[\s,._-]+", unicodedata.normalize("NFKD", name).casefold())
    return [word for part in parts if (word := "".join(filter(str.isalnum, part)))]


def squeezed(name: str) -> str:
    return "".join(words(name))


def read_roster(config: Config) -> Roster | None:
    if not config.roster:
        return None
    if not config.roster.is_file():
        cure = "save the class list there, as CSV with a column `id`"
        raise UsageError(f"{config.where('roster')}: roster: there is no {config.roster}; {cure}")
    if config.roster.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise UsageError(f"{config.roster}: is a workbook; save it as CSV UTF-8, and name that as `roster`")
    text, encoding = read_text_file(config.roster, 20 * MB, "leave out the columns that ladder does not need")
    sheet = Sheet(config.roster, io.StringIO(text, newline=""), _KNOWN)
    rows = list(sheet.rows)
    return Roster(sheet, rows, encoding, _read_students(sheet, rows))


def _read_students(sheet: Sheet, all_rows: list[SheetRow]) -> list[Student]:
    keys = sheet.keys
    sheet.refuse_repeated(key for key in keys if key in _KNOWN)
    rows = [(row, cells) for row in all_rows if _is_student(cells := _known_cells(keys, row))]
    if len(rows) > MAX_BOTS:
        raise UsageError(f"{sheet.path}: is over the limit of {MAX_BOTS:,} students; split the course")
    id_key = _id_column(sheet.path, keys, [cells for _, cells in rows])
    problems, students = Problems(), dict[str, Student]()
    for row, cells in rows:
        student = _student(cells, id_key, row.line)
        if why := _row_problem(row, cells, student, len(keys), students.get(student.id.casefold())):
            problems.add(f"{sheet.path}, line {row.line}", "", why)
        students.setdefault(student.id.casefold(), student)
    problems.check()
    return list(students.values())


def _known_cells(keys: list[str], row: SheetRow) -> dict[str, str]:
    return {key: text for key, cell in zip(keys, row.cells) if key in _KNOWN and (text := _plain(cell))}


def _plain(cell: str) -> str:
    """Without what is invisible at its ends, or the ="007" by which some exports keep an id's zeros."""
    return re.sub(r'^="(.*)"$', r"\1", cell.strip().strip("\u200b\ufeff").strip())


def _is_student(cells: dict[str, str]) -> bool:
    is_header_again = all(heading_key(text) in (key, "") for key, text in cells.items())  # or only a rule
    is_canvas_extra = cells.get("student", "").casefold() in _CANVAS_EXTRAS
    return not (is_header_again or is_canvas_extra or cells.get("role", "").casefold() in _STAFF)


def _id_column(path: Path, keys: list[str], rows: list[dict[str, str]]) -> str:
    """Moodle has a column for ids even where a site uses none."""
    candidates = [key for kind in ("id", "login", "email") for key in _HEADINGS[kind] if key in keys]
    if not candidates:
        raise UsageError(f"{path}: has no column `id`; add a first line such as id,name,email")
    if not rows:
        raise UsageError(f"{path}: lists no student; add a row for each, or save the class list over it")
    return next((key for key in candidates if any(key in cells for cells in rows)), candidates[0])


def _student(cells: dict[str, str], id_key: str, line: int) -> Student:
    found = {kind: tuple(cells[key] for key in keys if key in cells) for kind, keys in _HEADINGS.items()}
    first = {kind: values[0] if values else "" for kind, values in found.items()}
    return Student(
        id=cells.get(id_key, ""),
        line=line,
        name=first["name"] or f"{first['first']} {first['last']}".strip(),
        alias=unicodedata.normalize("NFC", first["alias"]),
        team="" if squeezed(first["team"]) in _NO_TEAM else first["team"],
        emails=found["email"],
        logins=found["login"],
        other_ids=found["id"],
    )


def _row_problem(
    row: SheetRow, cells: dict[str, str], student: Student, columns: int, namesake: Student | None
) -> str | None:
    if any(cell.strip() for cell in row.cells[columns:]):
        return "has more cells than the header; put quotation marks around a name with a comma"
    if not student.id:
        return "has no id; give it one, or remove the row"
    if any("\n" in text or "\r" in text for text in cells.values()):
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

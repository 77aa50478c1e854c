"""What the columns of a class list mean: ours, and those of the platforms' own exports.

The roster, Moodle's grading worksheet and Canvas's gradebook are all read through this.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from ladder.core.errors import UsageError, suggest
from ladder.core.limits import MAX_BOTS
from ladder.core.sheet import SheetRow, heading_key, plain_cell, plain_id, read_sheet
from ladder.submissions.people import Person, squeezed

Columns = Mapping[str, str]  # the organiser's own headings, by the kind of column
NO_COLUMNS: Columns = MappingProxyType({})

_ABOUT_A_PERSON = {
    "id": (
        "id", "studentid", "studentnumber", "sid", "idnumber", "sisuserid", "matrikelnummer", "idnummer",
        "identifier",
    ),
    "name": ("name", "fullname", "studentname", "student", "vollständigername"),
    "first": ("firstname", "givenname", "vorname"),
    "last": ("lastname", "surname", "familyname", "nachname"),
    "email": ("email", "emailaddress", "emailadresse"),
    "login": ("login", "githubusername", "github", "username", "sisloginid", "anmeldename"),
    "alias": ("alias",),
    "team": ("team", "groupname"),
    "role": ("role", "roles"),
    "moodle": (),  # it is found by what it holds
    "canvas": ("canvasid",),
}  # fmt: skip
_IN_A_WORKSHEET = {
    "group": ("group", "gruppe"),  # which it has only if the students hand in as teams
    "status": ("status",),
    "time": ("lastmodifiedsubmission", "zuletztgeändertabgabe"),
    "grade": ("grade", "bewertung"),
    "maximum": ("maximumgrade", "bestwertung"),
    "scale": ("scale", "skala"),
    "changeable": ("gradecanbechanged", "bewertungkanngeändertwerden"),
    "comment": ("feedbackcomments", "feedbackalskommentar"),
}
_HEADINGS = _ABOUT_A_PERSON | _IN_A_WORKSHEET
_PARTICIPANT = re.compile(r"(participant|teilnehmer|partecipante|deelnemer)\D{0,5}\d+", re.IGNORECASE)
_NO_TEAM = (
    "",
    "0",
    "na",
    "no",
    "none",
    "noteam",
    "null",
    "solo",
    "tba",
    "tbd",
    "defaultgroup",
    "standardgruppe",
)
_STAFF = ("instructor", "ta", "reader", "teacher", "noneditingteacher", "manager")
_NO_STUDENTS = ("pointspossible", "studenttest", "teststudent")  # rows of Canvas's


class Listed(NamedTuple):
    row: SheetRow
    person: Person


class ClassList:
    """Those of `columns` that the file lacks are passed over, since they may be meant for another file."""

    def __init__(self, path: Path, columns: Columns) -> None:
        for kind in columns.keys() - _HEADINGS.keys():
            raise UsageError(f"--columns: {kind[:60]!r} is no kind of column; {suggest(kind, _HEADINGS)}")
        named = {kind: heading_key(heading) for kind, heading in columns.items()}
        known = {key for keys in _ABOUT_A_PERSON.values() for key in keys} | {
            *named.values(),
            "grade",
            "bewertung",
        }
        self.path, self.sheet = path, read_sheet(path, known)
        self.rows, keys = list(self.sheet.rows), self.sheet.keys
        if len(self.rows) > 2 * MAX_BOTS:  # a spreadsheet may have saved a great many empty ones
            self.rows = [row for row in self.rows if any(row.cells)]
        if sum(any(row.cells) for row in self.rows) > MAX_BOTS:
            raise UsageError(f"{path}: is over the limit of {MAX_BOTS:,} students; split the course")
        self.named = {kind: key for kind, key in named.items() if key in keys}
        wanted = {
            kind: [self.named[kind]] if kind in self.named else [key for key in usual if key in keys]
            for kind, usual in _HEADINGS.items()
        }
        self.sheet.refuse_repeated(key for kind in _ABOUT_A_PERSON for key in wanted[kind])
        self.columns = {kind: [keys.index(key) for key in found] for kind, found in wanted.items()}
        self.columns["moodle"] = self.columns["moodle"] or self._participants_column()
        self.is_gradebook = keys[:2] == ["student", "id"] or keys[:3] == ["lastname", "firstname", "id"]
        if self.is_gradebook and {"section", "sisuserid", "sisloginid"}.intersection(keys):
            self.columns["canvas"] = self.columns["canvas"] or [keys.index("id")]
        else:
            self.is_gradebook = False
        self.has_groups = bool(self.columns["moodle"] and self.columns["group"] and not self.columns["team"])
        self.id_column = self._id_column()

    def check_has(self, columns: Columns) -> None:
        for kind in columns.keys() - self.named.keys():
            cure = suggest(columns[kind], self.sheet.header.cells)
            raise UsageError(
                f"{self.path}: has no column {columns[kind][:60]!r}, which --columns names; {cure}"
            )

    def _participants_column(self) -> list[int]:
        """Its heading is in the site's language, and may be just `ID`."""
        for column in dict.fromkeys([*self.columns["id"], 0]):
            if any(_PARTICIPANT.fullmatch(cell(row, column)) for row in self.rows):
                return [column]
        return []

    def _id_column(self) -> int | None:
        """Moodle has a column for ids even where a site uses none."""
        moodles = self.columns["moodle"]
        ids = [column for column in self.columns["id"] if column not in moodles]
        candidates = [*ids, *moodles, *self.columns["login"], *self.columns["email"]]
        rows = [row for row in self.rows if self._is_a_student(row)]
        return next(
            (one for one in candidates if any(cell(row, one) for row in rows)), next(iter(candidates), None)
        )

    def values(self, row: SheetRow, kind: str) -> tuple[str, ...]:
        return tuple(text for column in self.columns[kind] if (text := cell(row, column)))

    def first(self, row: SheetRow, kind: str) -> str:
        return next(iter(self.values(row, kind)), "")

    def _is_a_student(self, row: SheetRow) -> bool:
        cells = [(column, cell(row, column)) for kind in _ABOUT_A_PERSON for column in self.columns[kind]]
        is_header_again = all(
            heading_key(text) in (self.sheet.keys[at], "") for at, text in cells
        )  # or a rule
        is_canvas_extra = bool(self.columns["id"]) and squeezed(self._name(row)) in _NO_STUDENTS
        is_canvas_extra &= self.sheet.keys[0] in ("student", "lastname")
        return not (is_header_again or is_canvas_extra or squeezed(self.first(row, "role")) in _STAFF)

    def _name(self, row: SheetRow) -> str:
        return self.first(row, "name") or f"{self.first(row, 'first')} {self.first(row, 'last')}".strip()

    def students(self) -> Iterator[Listed]:
        """Someone's id may be empty."""
        for row in filter(self._is_a_student, self.rows):
            yield Listed(row, self._person(row))

    def _person(self, row: SheetRow) -> Person:
        cells = {kind: text for kind in _HEADINGS if (text := self.first(row, kind))}
        numbers = {
            (platform, found[0])
            for platform in ("moodle", "canvas")
            if (found := re.search(r"\d+$", plain_id(cells.get(platform, ""))))
        }
        platforms_own = {*self.columns["moodle"], *self.columns["canvas"]}
        ids = [cell(row, column) for column in self.columns["id"] if column not in platforms_own]
        team = cells.get("group" if self.has_groups else "team", "")
        own_id = "" if self.id_column is None else cell(row, self.id_column)
        return Person(
            id=plain_id(own_id or cells.get("moodle", "")),
            line=row.line,
            name=self._name(row),
            alias=unicodedata.normalize("NFC", cells.get("alias", "")),
            team="" if squeezed(team) in _NO_TEAM else team,
            emails=self.values(row, "email"),
            logins=self.values(row, "login"),
            school_ids=tuple(plain_id(one) for one in ids if one),
            numbers=numbers,
            cells=cells,
        )


def cell(row: SheetRow, column: int) -> str:
    return plain_cell(row.cells[column]) if column < len(row.cells) else ""

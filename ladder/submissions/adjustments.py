"""Read the organiser's exceptions: extensions of the deadline, and points given or taken."""

import re
from datetime import datetime
from typing import NamedTuple

from ladder.config.model import Config
from ladder.core.errors import Problems, UsageError, nearest, suggest
from ladder.core.sheet import plain_cell, plain_id, read_sheet
from ladder.core.times import in_zone, read_time

_HEADINGS = {"id": "id", "studentid": "id", "deadline": "deadline", "points": "points", "reason": "reason"}
_FOR_THE_READER = ("", "name", "email", "team", "note", "notes")
_FIGURE = re.compile(r"[-+]?\d|[A-Za-z]{3,9},? \d")
_POINTS = re.compile(r"[-+]?(\d{1,6}([.,]\d{1,2})?|[.,]\d{1,2})")  # 1.000 would be a thousand to some


class Adjustment(NamedTuple):
    where: str  # its line, for messages
    who: str
    deadline: datetime | None
    points: float  # to add
    reason: str


def read_adjustments(config: Config) -> list[Adjustment]:
    if not (path := config.adjustments):
        return []
    if not path.is_file():
        cure = "save a CSV file there whose first line is id,deadline,points,reason"
        raise UsageError(f"{config.where('adjustments')}: adjustments: there is no {path}; {cure}")
    sheet, problems = read_sheet(path, _HEADINGS), Problems()
    kinds = [_HEADINGS.get(key, key) for key in sheet.keys]
    if "id" not in kinds:
        raise UsageError(f"{path}: has no column `id`; add a first line such as id,deadline,points,reason")
    rows = [row for row in sheet.rows if any(map(plain_cell, row.cells)) and row.cells != sheet.header.cells]
    for column, kind in enumerate(kinds):
        # Dates or numbers under another heading would quietly cost someone their extension or points.
        has_figures = any(
            _FIGURE.match(plain_cell(cell)) for row in rows for cell in row.cells[column : column + 1]
        )
        if kind not in (*_HEADINGS, *_FOR_THE_READER) and (has_figures or nearest(kind, _HEADINGS)):
            cure = suggest(kind, ["deadline", "points", "reason", "note"])
            problems.add(
                f"{path}, line {sheet.header.line}", "", f"the column {kind[:60]!r} is unknown; {cure}"
            )
        elif kind in _HEADINGS and kinds.count(kind) > 1:
            problems.add(f"{path}, line {sheet.header.line}", "", f"two columns are `{kind}`; rename one")
    found = []
    for row in rows:
        where, texts = f"{path}, line {row.line}", list(map(plain_cell, row.cells))
        try:
            if any(texts[len(kinds) :]):
                raise ValueError(
                    "has more cells than the header; put quotation marks around a cell with a comma"
                )
            found.append(_adjustment(where, dict(zip(kinds, texts)), config))
        except ValueError as error:
            problems.add(where, "", str(error))
    _check_repeats(found, problems)
    problems.check()
    return found


def _adjustment(where: str, cells: dict[str, str], config: Config) -> Adjustment:
    if not cells.get("id"):
        raise ValueError("has no id; give it one, or remove the row")
    deadline = None
    if cells.get("deadline"):
        if not config.deadline:
            raise ValueError(f"extends a deadline, but {config.source} has none; add `deadline` there")
        deadline = in_zone(read_time(cells["deadline"], is_deadline=True), config.deadline.tzinfo)
    points = cells.get("points", "").replace("\u2212", "-").replace("\u2013", "-").lstrip("'") or "0"
    if not _POINTS.fullmatch(points):
        raise ValueError(f"{points[:60]!r} is not a number of points to add; write one such as 5 or -2.5")
    reason = " ".join(cells.get("reason", "").split())
    return Adjustment(where, plain_id(cells["id"]), deadline, float(points.replace(",", ".")), reason)


def _check_repeats(adjustments: list[Adjustment], problems: Problems) -> None:
    """Someone may have several rows, but one deadline. A row that was pasted twice must not count twice."""
    first: dict[object, Adjustment] = {}
    for one in adjustments:
        who = one.who.casefold()
        if one.deadline and first.setdefault(who, one).deadline != one.deadline:
            problems.add(one.where, "", f"{one.who[:60]} has another deadline in an earlier row; keep one")
        if one.points and first.setdefault((who, one.points, one.reason), one) is not one:
            problems.add(one.where, "", "repeats an earlier row; remove it, or give it another reason")

"""A table as a spreadsheet or a service saved it: find its separator and headings, and fill in a column."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice, tee
from pathlib import Path
from typing import NamedTuple

from ladder.core.errors import UsageError
from ladder.core.limits import MB
from ladder.core.text_files import read_text_file
from ladder.core.workbook import workbook_as_csv

_MOST_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"
_MOST_BYTES = 20 * MB
_OTHER_WORKBOOKS = (".xls", ".ods", ".numbers")


class SheetRow(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as it was written, with its line end


def heading_key(heading: str) -> str:
    """The same for `Student ID`, `student_id` and `StudentID`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", heading).casefold())


class Sheet:
    """Its header is the line near the top that has most of the `known` headings' keys.

    `lines` have their line ends. They are read only once, so `rows` can be gone through only once.
    """

    def __init__(
        self, path: Path, lines: Iterator[str], known: Collection[str], encoding: str | None = None
    ) -> None:
        self.path = path
        self.encoding = encoding  # None where the text is not the file's own, as for a workbook
        top = list(islice(lines, _MOST_LINES_ABOVE_HEADER))
        candidates = [
            (len(_keys_in(line, delimiter).intersection(known)), -at, delimiter)
            for delimiter in _DELIMITERS
            for at, line in enumerate(top)
        ]
        _, minus_at, self.delimiter = max(candidates, key=lambda one: one[:2], default=(0, 0, ","))
        self._above = top[:-minus_at]
        self.rows = self._read(chain(top[-minus_at:], lines))
        self.header = next(self.rows, SheetRow(1, [], ""))
        self.keys = list(map(heading_key, self.header.cells))

    def refuse_repeated(self, keys: Iterable[str]) -> None:
        """Raise if one of these keys heads two columns, since either might be the one that is meant."""
        for key in keys:
            if self.keys.count(key) > 1:
                raise UsageError(f"{self.path}, line {self.header.line}: two columns are `{key}`; rename one")

    def _read(self, lines: Iterator[str]) -> Iterator[SheetRow]:
        to_parse, as_written = tee(lines)
        unmarked = (line.lstrip("\ufeff") for line in to_parse)  # joined files have a mark on any line
        reader = csv.reader(unmarked, delimiter=self.delimiter, skipinitialspace=True)
        done, first = 0, len(self._above) + 1
        try:
            for cells in reader:
                row = SheetRow(first + done, cells, "".join(islice(as_written, reader.line_num - done)))
                if row.text.count('"') % 2 and any("\n" in cell or "\r" in cell for cell in cells):
                    raise UsageError(
                        f"{self.path}, line {row.line}: a quotation mark is never closed; close it"
                    )
                yield row
                done = reader.line_num
        except csv.Error as error:
            raise UsageError(f"{self.path}, line {first + done}: {error}; save it again as CSV") from None

    def filled_in(self, rows: Iterable[SheetRow], by_line: Mapping[int, Mapping[int, str]]) -> str:
        """Return the sheet's text with these cells, which go by line and column. All else stays as it was."""
        written = []
        for row in rows:
            for column, value in by_line.get(row.line, {}).items():
                row = row._replace(text=self._with_cell(row, column, value))
            written.append(row.text)
        return "".join([*self._above, self.header.text, *written])

    def _with_cell(self, row: SheetRow, column: int, value: str) -> str:
        """`value` has no quotation mark or line break."""
        body = row.text.rstrip("\r\n")
        line_end = row.text[len(body) :]
        cell = re.compile(rf' *"(?:[^"]|"")*"[^{self.delimiter}]*|[^{self.delimiter}]*')
        written: list[str] = []
        at = 0
        while at <= len(body) and (found := cell.match(body, at)):
            written.append(found[0])
            at = found.end() + 1
        written += [""] * (column + 1 - len(written))
        is_quoted = self.delimiter in value or " " in value or written[column].startswith('"')
        written[column] = f'"{value}"' if is_quoted else value
        return self.delimiter.join(written) + line_end


def read_sheet(path: Path, known: Collection[str]) -> Sheet:
    """Read a table about a class, which may be text or an Excel workbook."""
    if path.suffix.lower() in _OTHER_WORKBOOKS:
        raise UsageError(f"{path}: is a kind of workbook that cannot be read; save it as .xlsx or CSV UTF-8")
    if path.suffix.lower() == ".xlsx":
        return Sheet(path, io.StringIO(workbook_as_csv(path, _MOST_BYTES), newline=""), known)
    text, encoding = read_text_file(path, _MOST_BYTES, "leave out the columns that ladder does not need")
    return Sheet(path, io.StringIO(text, newline=""), known, encoding)


def plain_cell(cell: str) -> str:
    """Without what is invisible at its ends, or the ="007" by which some exports keep an id's zeros."""
    return re.sub(r'^="(.*)"$', r"\1", cell.strip().strip("\u200b\ufeff").strip())


def plain_id(text: str) -> str:
    """A program that took the ids for numbers writes 1001 as 1001.0."""
    return text[:-2] if re.fullmatch(r"\d+[.,]0", text) else text


def _keys_in(line: str, delimiter: str) -> set[str]:
    return set(map(heading_key, line[:100_000].split(delimiter)))

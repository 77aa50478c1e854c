"""A table as a spreadsheet or a service saved it: find its separator and headings, and fill in a column."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice, tee
from pathlib import Path
from typing import NamedTuple

from ladder.core.errors import UsageError

_MOST_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"


class SheetRow(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as it was written, with its line end


def heading_key(heading: str) -> str:
    """The same for `Student ID`, `student_id` and `StudentID`."""
    return re.sub(r"[\W_]", "", heading.casefold())


class Sheet:
    """Its header is the line near the top that has most of the `known` headings' keys.

    `lines` have their line ends. They are read only once, so `rows` can be gone through only once.
    """

    def __init__(self, path: Path, lines: Iterator[str], known: Collection[str]) -> None:
        self.path = path
        top = list(islice(lines, _MOST_LINES_ABOVE_HEADER))
        candidates = [
            (len(_keys_in(line, delimiter).intersection(known)), -at, delimiter)
            for delimiter in _DELIMITERS
            for at, line in enumerate(top)
        ]
        _, minus_at, self._delimiter = max(candidates, key=lambda one: one[:2], default=(0, 0, ","))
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
        reader = csv.reader(unmarked, delimiter=self._delimiter, skipinitialspace=True)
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

    def filled_in(self, rows: Iterable[SheetRow], heading: str, by_line: Mapping[int, str]) -> str:
        """Return the sheet's text with these cells, in a new column if need be. All else stays as it was."""
        is_new = heading_key(heading) not in self.keys
        column = len(self.keys) if is_new else self.keys.index(heading_key(heading))
        header = self._with_cell(self.header, column, heading) if is_new else self.header.text
        written = [
            self._with_cell(row, column, by_line.get(row.line, ""))
            if row.line in by_line or (is_new and len(row.cells) == column)
            else row.text
            for row in rows
        ]
        return "".join([*self._above, header, *written])

    def _with_cell(self, row: SheetRow, column: int, value: str) -> str:
        """`value` needs no quotes."""
        body = row.text.rstrip("\r\n")
        line_end = row.text[len(body) :]
        cell = re.compile(rf' *"(?:[^"]|"")*"[^{self._delimiter}]*|[^{self._delimiter}]*')
        written: list[str] = []
        at = 0
        while at <= len(body) and (found := cell.match(body, at)):
            written.append(found[0])
            at = found.end() + 1
        written += [""] * (column + 1 - len(written))
        written[column] = value
        return self._delimiter.join(written) + line_end


def _keys_in(line: str, delimiter: str) -> set[str]:
    return set(map(heading_key, line[:100_000].split(delimiter)))

"""A table as a spreadsheet or a service saved it: find its separator and headings, and fill in a column."""

import csv
import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from itertools import islice, tee
from pathlib import Path
from typing import NamedTuple

from ladder.core.errors import UsageError
from ladder.core.text_files import TextFile

_MOST_ROWS_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"


class SheetRow(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as it was written, with its line end


def heading_key(heading: str) -> str:
    """The same for `Student ID`, `student_id` and `StudentID`."""
    return re.sub(r"[\W_]", "", heading.casefold())


class Sheet:
    """Its header is the row near the top that has most of the `known` headings' keys."""

    def __init__(self, file: TextFile, known: Collection[str]) -> None:
        self.path, self._file = Path(file.name), file
        candidates = [
            (len(set(map(heading_key, row.cells)) & set(known)), -at, delimiter)
            for delimiter in _DELIMITERS
            for at, row in enumerate(islice(self._read(delimiter), _MOST_ROWS_ABOVE_HEADER))
        ]
        _, minus_at, self._delimiter = max(candidates, key=lambda one: one[:2], default=(0, 0, ","))
        *self._above, self.header = list(islice(self._read(self._delimiter), 1 - minus_at)) or [
            SheetRow(1, [], "")
        ]
        self.keys = list(map(heading_key, self.header.cells))

    def rows(self) -> Iterator[SheetRow]:
        """Yield the rows below the header."""
        for row in islice(self._read(self._delimiter), len(self._above) + 1, None):
            if row.text.count('"') % 2 and any("\n" in cell or "\r" in cell for cell in row.cells):
                raise UsageError(f"{self.path}, line {row.line}: a quotation mark is never closed; close it")
            yield row

    def _read(self, delimiter: str) -> Iterator[SheetRow]:
        to_parse, as_written = tee(self._file.lines())
        reader = csv.reader(to_parse, delimiter=delimiter, skipinitialspace=True)
        first = 0
        try:
            for cells in reader:
                yield SheetRow(first + 1, cells, "".join(islice(as_written, reader.line_num - first)))
                first = reader.line_num
        except csv.Error as error:
            raise UsageError(f"{self.path}, line {first + 1}: {error}; save it again as CSV") from None

    def fill_in(self, heading: str, by_line: Mapping[int, str]) -> None:
        """Save it with these cells, in a new column if need be. All else stays as it was written."""
        keys = self.keys
        is_new = heading_key(heading) not in keys
        column = len(keys) if is_new else keys.index(heading_key(heading))
        header = self._with_cell(self.header, column, heading) if is_new else self.header.text
        rows = [
            self._with_cell(row, column, by_line.get(row.line, ""))
            if row.line in by_line or (is_new and len(row.cells) == column)
            else row.text
            for row in self.rows()
        ]
        text = "".join([*(row.text for row in self._above), header, *rows])
        real = self.path.resolve()
        draft = real.with_name(f".{real.name}.new")
        draft.touch(mode=0o600)
        draft.write_bytes(text.encode(self._file.encoding))
        shutil.copymode(real, draft)
        os.replace(draft, real)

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

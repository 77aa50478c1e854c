"""A CSV file as a spreadsheet or a service saved it, in which a column can be filled in."""

import csv
import io
import json
import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ladder.config.text_file import decode_text, read_bytes
from ladder.core.errors import UsageError
from ladder.core.limits import MB

_MAX_BYTES = 20 * MB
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

    def __init__(self, path: Path, known: Collection[str]) -> None:
        self.path = path
        self._data = read_bytes(path, _MAX_BYTES, cure="leave out the columns that ladder does not need")
        self._text = decode_text(self._data, str(path))
        candidates = [
            (len(set(map(heading_key, row.cells)) & set(known)), -at, delimiter)
            for delimiter in _DELIMITERS
            for at, row in enumerate(islice(self._read(delimiter), _MOST_ROWS_ABOVE_HEADER))
        ]
        _, minus_at, self._delimiter = max(candidates, key=lambda one: one[:2], default=(0, 0, ","))
        rows = list(self._read(self._delimiter))
        self._above = rows[:-minus_at]
        self.header, *self.rows = rows[-minus_at:] or [SheetRow(1, [], "")]
        for row in self.rows:
            if row.text.count('"') % 2 and any("\n" in cell or "\r" in cell for cell in row.cells):
                raise UsageError(f"{path}, line {row.line}: a quotation mark is never closed; close it")

    def _read(self, delimiter: str) -> Iterator[SheetRow]:
        lines = io.StringIO(self._text, newline="").readlines()
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        first = 0
        try:
            for cells in reader:
                yield SheetRow(first + 1, cells, "".join(lines[first : reader.line_num]))
                first = reader.line_num
        except csv.Error as error:
            raise UsageError(f"{self.path}, line {first + 1}: {error}; save it again as CSV") from None

    def fill_in(self, heading: str, by_line: Mapping[int, str]) -> None:
        """Save it with these cells, in a new column if need be. All else stays as it was written."""
        keys = list(map(heading_key, self.header.cells))
        is_new = heading_key(heading) not in keys
        column = len(keys) if is_new else keys.index(heading_key(heading))
        header = self._with_cell(self.header, column, heading) if is_new else self.header.text
        rows = [
            self._with_cell(row, column, by_line.get(row.line, ""))
            if row.line in by_line or (is_new and len(row.cells) == column)
            else row.text
            for row in self.rows
        ]
        text = "".join([*(row.text for row in self._above), header, *rows])
        real = self.path.resolve()
        draft = real.with_name(f".{real.name}.new")
        draft.touch(mode=0o600)
        draft.write_bytes(text.encode(json.detect_encoding(self._data)))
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

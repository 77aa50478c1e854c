"""Read an Excel workbook as the CSV that Excel would save of it."""

import csv
import io
import warnings
import zipfile
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any

from ladder.core.errors import UsageError
from ladder.core.limits import MB

_MOST_COLUMNS = 500


def workbook_as_csv(path: Path, most_bytes: int) -> str:
    """Only the sheet that was open when it was saved is read."""
    import openpyxl  # noqa: PLC0415 (slow to load)

    too_large = UsageError(f"{path}: is over the limit of {most_bytes // MB} MB unpacked; save it as CSV")
    text = io.StringIO()
    try:
        with zipfile.ZipFile(path) as parts:
            if sum(part.file_size for part in parts.infolist()) > most_bytes:
                raise too_large
        with (
            warnings.catch_warnings(action="ignore"),  # about styles, which do not matter here
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as workbook,
        ):
            sheet: Any = workbook.active
            sheet.reset_dimensions()  # some programs state them wrongly
            for row in sheet.iter_rows():
                csv.writer(text).writerow(map(_as_shown, row[:_MOST_COLUMNS]))
                if text.tell() > most_bytes:
                    raise too_large
    except (UsageError, PermissionError):
        raise
    except Exception:  # the library has no error of its own for a damaged file
        raise UsageError(
            f"{path}: is not a whole workbook; save it again as .xlsx, with no password"
        ) from None
    return text.getvalue()


def _as_shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case datetime() as moment if moment.time() == time() and "h" not in cell.number_format.lower():
            return moment.date().isoformat()
        case int() | float() as number if number == int(number):
            is_padded = set(cell.number_format) == {"0"}  # as 007 is
            return str(int(number)).zfill(len(cell.number_format) if is_padded else 0)
    return str(cell.value)

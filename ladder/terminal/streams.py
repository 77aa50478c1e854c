"""Write to standard output and error, whatever they are connected to."""

import csv
import errno
import io
import os
import stat
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

from ladder.core.escaping import json_line, printable, spreadsheet, without_log_commands


def write(chunks: Iterable[str], stream: TextIO | None = None) -> None:
    """A reader that has left, such as `head`, ends the output but not the command."""
    stream = stream or sys.stdout
    try:
        stream.writelines(chunks)
        stream.flush()
    except OSError as error:
        is_closed_terminal = error.errno == errno.EIO and stat.S_ISCHR(os.fstat(stream.fileno()).st_mode)
        silence(stream)
        has_left = isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)
        if not (has_left or is_closed_terminal) and stream is sys.stdout:
            raise


def silence(stream: TextIO) -> None:
    """For one that has failed, and would fail again when Python flushes it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def write_data(lines: Iterable[str]) -> None:
    """A file's bytes must not depend on the machine that wrote it."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n", write_through=False)
    write(f"{line}\n" for line in lines)


def write_json(value: object) -> None:
    write_data([json_line(value)])


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_data(_csv_line(row) for row in chain([header], rows))


def _csv_line(row: Sequence[object]) -> str:
    line = io.StringIO()
    cells = [spreadsheet(cell) if isinstance(cell, str) else cell for cell in row]
    csv.writer(line, lineterminator="").writerow(cells)
    return line.getvalue()


def write_warnings(warnings: Iterable[str]) -> None:
    write_stderr(*(f"Warning: {warning}" for warning in warnings))


def write_stderr(*lines: str) -> None:
    """Unwrapped, so that it can be searched."""
    write([without_log_commands("".join(f"{printable(line)}\n" for line in lines))], sys.stderr)

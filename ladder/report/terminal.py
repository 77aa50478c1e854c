"""Write to standard output and error, whatever they are connected to."""

import csv
import io
import os
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from ladder.report.escaping import json_line, printable, spreadsheet, without_log_commands

_PROSE_WIDTH = 80
_UNLIMITED_WIDTH = 10_000


def write(chunks: Iterable[str], stream: TextIO | None = None) -> None:
    """A reader that has left, such as `head`, ends the output but not the command."""
    stream = stream or sys.stdout
    try:
        stream.writelines(chunks)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError) and stream is sys.stdout:
            raise


def write_data(lines: Iterable[str]) -> None:
    """A file's bytes must not depend on the machine that wrote it."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n", write_through=False)
    write(f"{line}\n" for line in lines)


def write_json(value: object) -> None:
    write_data([json_line(value)])


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    class Echo:
        write = staticmethod(str)

    writer = csv.writer(Echo(), lineterminator="")
    safe = ([spreadsheet(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    write_data(map(writer.writerow, chain([header], safe)))


def text(plain: str, style: str = "") -> Text:
    """Never markup, and never a control code."""
    return Text(printable(plain), style)


def verbatim(plain: str, style: str = "") -> Text:
    """A line that is not wrapped: code, a path, a log."""
    return Text(printable(plain), style, no_wrap=True)


def table(*headers: str, left: Sequence[str] = ()) -> Table:
    """Columns are numbers, aligned to the right, unless they are named in `left`."""
    columns = [
        Column(name, overflow="fold") if name in left else Column(name, justify="right", no_wrap=True)
        for name in headers
    ]
    return Table(*columns, box=None, pad_edge=False, header_style="bold", show_header=any(headers))


def show(*parts: RenderableType, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    screen = console.width if console.is_terminal else _UNLIMITED_WIDTH
    rendered = []
    for part in parts:
        part = text(part) if isinstance(part, str) else part
        is_prose = not isinstance(part, Table) or part.expand
        is_verbatim = isinstance(part, Text) and part.no_wrap
        console.width = _UNLIMITED_WIDTH if is_verbatim else min(screen, _PROSE_WIDTH) if is_prose else screen
        with console.capture() as captured:
            console.print(part)
        rendered += [line.rstrip(" ") + "\n" for line in captured.get().removesuffix("\n").split("\n")]
    write([without_log_commands("".join(rendered))], stream)


def remark(*lines: str) -> None:
    """To standard error, unwrapped so that it can be searched."""
    write([without_log_commands("".join(f"{printable(line)}\n" for line in lines))], sys.stderr)

"""Lay out text and tables for a person to read."""

import sys
from collections.abc import Collection
from typing import TextIO

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from ladder.core.escaping import printable, without_log_commands
from ladder.terminal.streams import write

_PROSE_WIDTH = 80
_UNLIMITED_WIDTH = 10_000


def text(plain: str, style: str = "") -> Text:
    """Never markup, and never a control code."""
    return Text(printable(plain), style)


def verbatim(plain: str, style: str = "") -> Text:
    """A line that is not wrapped: code, a path, a log."""
    return Text(printable(plain), style, no_wrap=True)


def table(*headers: str, left: Collection[str] = (), unbroken: Collection[str] = ()) -> Table:
    """Columns are numbers, aligned to the right, unless they are named in `left`."""
    columns = [
        Column(text(name), overflow="fold", no_wrap=name in unbroken)
        if name in left
        else Column(text(name), justify="right", no_wrap=True)
        for name in headers
    ]
    return Table(*columns, box=None, pad_edge=False, header_style="bold", show_header=any(headers))


def show(*parts: RenderableType, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    write(
        [""], stream
    )  # rich does the same even while it captures, and would raise if the terminal has closed
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    if console.legacy_windows:  # it would show the escape codes in what is captured below
        console = Console(file=stream, markup=False, emoji=False, highlight=False, color_system=None)
    screen = console.width if console.is_terminal else _UNLIMITED_WIDTH
    rendered = []
    for part in parts:
        part = text(part) if isinstance(part, str) else part
        console.width = _width_for(part, screen)
        with console.capture() as captured:
            console.print(part)
        rendered += [line.rstrip(" ") + "\n" for line in captured.get().removesuffix("\n").split("\n")]
    write([without_log_commands("".join(rendered))], stream)


def _width_for(part: RenderableType, screen: int) -> int:
    if isinstance(part, Text) and part.no_wrap:
        return _UNLIMITED_WIDTH
    if isinstance(part, Table) and not part.expand:
        return screen
    return min(screen, _PROSE_WIDTH)

"""Lay out text and tables for a person to read, in the terminal or as Markdown."""

import sys
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, TextIO

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from ladder.core.escaping import markdown, printable, without_log_commands
from ladder.terminal.streams import write, write_data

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


class Grid(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    legend: str
    left: Collection[str] = ("Bot", "Change")  # the other columns are numbers
    unbroken: Collection[str] = ()  # those of `left` that are not folded on a narrow screen


def show_title(name: str, facts: str) -> None:
    show(text(name, "bold") + text(f": {facts}"))


def show_grid(grid: Grid) -> None:
    drawn = table(*grid.headers, left=grid.left, unbroken=grid.unbroken)
    for row in grid.rows:
        drawn.add_row(*(text(cell, "bold" if name == "Bot" else "") for name, cell in zip(grid.headers, row)))
    show("", drawn)
    if grid.legend:
        show("", text(grid.legend, "dim"))


def show_footnotes(footnotes: Iterable[str]) -> None:
    if lines := [verbatim(footnote, "yellow") for footnote in footnotes]:
        show("", *lines)


def _markdown_page(name: str, facts: str, grids: Iterable[Grid], footnotes: Iterable[str]) -> list[str]:
    lines = [f"## {markdown(name)}", "", markdown(facts)]
    for grid in grids:
        headers = (header if header == "#" else markdown(header) for header in grid.headers)
        alignments = [":--" if header in grid.left else "--:" for header in grid.headers]
        lines += ["", f"| {' | '.join(headers)} |", f"|{'|'.join(alignments)}|"]
        lines += [f"| {' | '.join(map(markdown, row))} |" for row in grid.rows]
        lines += ["", grid.legend] if grid.legend else []
    if listed := [f"- {markdown(footnote)}" for footnote in footnotes]:
        lines += ["", *listed]
    return lines


def print_page(form: str, name: str, facts: str, grids: Iterable[Grid], footnotes: Iterable[str]) -> None:
    """`form` is table or markdown."""
    if form == "markdown":
        write_data(_markdown_page(name, facts, grids, footnotes))
        return
    show_title(name, facts)
    for grid in grids:
        show_grid(grid)
    show_footnotes(footnotes)

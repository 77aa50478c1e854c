"""A titled table of text, in the terminal or as Markdown."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ladder.core.escaping import markdown
from ladder.terminal.layout import show, table, text, verbatim
from ladder.terminal.streams import write_data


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

"""Positions and moves in the terminal, for any game."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich.table import Table
from rich.text import Text

from ladder.core.formatting import count_points, plain_number
from ladder.core.records import Record
from ladder.games.contract import AnyGame, Cell, Row
from ladder.terminal.layout import text

# Each sets both colours, so that it reads on a light terminal and on a dark one.
_STYLES = {
    "black": "bright_white on grey15",
    "white": "black on grey85",
    "red": "bright_white on red3",
    "green": "bright_white on green4",
    "blue": "bright_white on dodger_blue3",
    "magenta": "bright_white on purple4",
    "yellow": "black on gold1",
    "cyan": "black on dark_slate_gray2",
}
_CELLS_WIDTH = 64


def _cell(cell: Cell) -> Text:
    if "\n" in cell.text:
        return Text("\n").join(map(text, cell.text.removesuffix("\n").split("\n")))
    return text(f"[{cell.text}]", _STYLES[cell.colour]) if cell.colour else text(cell.text)


def _flow(pieces: Iterable[Text], gap: str) -> Text:
    """Break lines between pieces, not inside them."""
    lines: list[Text] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(gap) + len(piece) <= _CELLS_WIDTH:
            lines[-1] += Text(gap) + piece
        else:
            lines.append(Text() + piece)
    return Text("\n").join(lines)


def are_numbered(moves: Sequence[str]) -> bool:
    """Not where a move's own name is a number, or a person could mean either."""
    return not any(move.isdecimal() for move in moves)


def board(rows: Iterable[Row], moves: Sequence[str] = ()) -> Table:
    grid = Table.grid(padding=(0, 2, 0, 0), expand=True)
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(ratio=1)
    for row in rows:
        grid.add_row(text(row.label), _flow(map(_cell, row.cells), " "))
    if moves:
        width = max(map(len, moves))
        padded = (text(move.ljust(width)) for move in moves)
        numbered = (Text(f"{n:>2} ", "bold cyan") + move for n, move in enumerate(padded, 1))
        grid.add_row("Moves", _flow(numbered if are_numbered(moves) else padded, "  "))
    return grid


def score_row(names: Sequence[str], scores: Sequence[float]) -> Row:
    cells = [Cell(f"{name} (seat {seat}): {plain_number(scores[seat])} ") for seat, name in enumerate(names)]
    return Row("Scores", cells)


def event_line(game: AnyGame, names: Sequence[str], event: Any) -> str:
    return f"{names[event.seat]} {game.narrate(event)}"


def result_lines(record: Record) -> list[str]:
    forfeits = {fault.seat: f", forfeited ({fault.kind})" for fault in record.faults}
    points = list(map(count_points, record.scores))
    order = sorted(range(len(record.bots)), key=record.ranks.__getitem__)
    return [
        f"{record.ranks[seat]}. {record.bots[seat]}: {points[seat]}{forfeits.get(seat, '')}" for seat in order
    ]

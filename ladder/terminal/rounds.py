"""An event's rounds: as tables, or as a bracket in which each table stands beside those that feed it."""

import shutil
import sys
from collections import defaultdict
from itertools import pairwise

from rich.cells import cell_len
from rich.text import Text

from ladder.core.escaping import printable
from ladder.core.formatting import points_legend, points_text, round_name
from ladder.core.standings import Rounds, RoundTable, Standings, has_bracket
from ladder.terminal.layout import Grid

_ROUNDS_SIDE_BY_SIDE = {2: 6, 3: 4}  # by the seats at a table, for 80 columns; with more, 3

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JUNCTIONS = " │││─┘┐┤─└┌├─┴┬┼"  # by the sum of their arms
_IN_ASCII = str.maketrans("│─┘┐┤└┌├┴┬┼", "|-+++++++++")


def round_grids(standings: Standings) -> list[Grid]:
    if not standings.rounds:
        return []
    return [_by_table(standings)] if has_bracket(standings) else _by_bot(standings)


def _by_table(standings: Standings) -> Grid:
    rows = []
    for number, tables in enumerate(standings.rounds, 1):
        name = round_name(standings, number)
        for place, table in enumerate(tables, 1):
            for at, (bot, seed) in enumerate(zip(table.bots, table.seeds or ())):
                where = ("", "") if at else (name, str(place))
                rows.append(
                    (*where, f"{seed} {bot}", points_text(table, at), "*" * (bot in (table.through or ())))
                )
    return Grid(
        ("Round", "Table", "Bot", "Points", "On"),
        rows,
        bracket_legend(standings),
        left=("Round", "Bot", "On"),
    )


def _by_bot(standings: Standings) -> list[Grid]:
    """As on a chess tournament's wall: a row a bot, and a column a round."""
    place = {row.bot: number for number, row in enumerate(standings.standings, 1)}
    cells = defaultdict[str, dict[int, str]](dict)
    for number, tables in enumerate(standings.rounds, 1):
        for table in tables:
            for at, bot in enumerate(table.bots):
                rivals = ",".join(str(place[other]) for other in table.bots if other != bot)
                cells[bot][number] = f"{points_text(table, at)} v {rivals}"
    at_once = _ROUNDS_SIDE_BY_SIDE.get(len(standings.rounds[0][0].bots), 3)
    grids = []
    for first in range(1, len(standings.rounds) + 1, at_once):
        numbers = range(first, min(first + at_once, len(standings.rounds) + 1))
        rows = [
            (str(place[bot]), bot, *(cells[bot].get(number, "bye") for number in numbers)) for bot in place
        ]
        grids.append(Grid(("No.", "Bot", *(f"Round {number}" for number in numbers)), rows, ""))
    legend = f"Each round gives a bot's points, and the numbers of its rivals. {points_legend(standings)}"
    return [*grids[:-1], grids[-1]._replace(legend=legend)]


def drawn_bracket(standings: Standings) -> list[Text] | None:
    """None where it is wider than the terminal, or its lines would have to cross."""
    rounds = standings.rounds
    for earlier, later in pairwise(rounds):
        table_of = {bot: number for number, table in enumerate(later) for bot in table.bots}
        if any(len({table_of[bot] for bot in table.bots if bot in table_of}) > 1 for table in earlier):
            return None
    layout = _Layout(rounds)
    lines = [Text(no_wrap=True) for _ in range(layout.height + 1)]
    for number, cells in enumerate(layout.cells):
        column = _column(cells, round_name(standings, number + 1), layout.height)
        for row, (line, cell) in enumerate(zip(lines, column), -1):
            line.append_text(cell)
            if number + 1 < len(rounds):
                line.append(_gutter(layout.arms[number][row]), "dim")
    if sys.stdout.isatty() and max(line.cell_len for line in lines) > shutil.get_terminal_size().columns:
        return None
    return lines


def _column(cells: dict[int, tuple[RoundTable, int]], heading: str, height: int) -> list[Text]:
    """Its heading and its rows, all of one width."""
    parts = {
        row: (str((table.seeds or ())[at]), printable(table.bots[at]), points_text(table, at))
        for row, (table, at) in cells.items()
    }
    seed_width, name_width, points_width = (max(map(cell_len, part)) for part in zip(*parts.values()))
    column = [Text(heading, "bold"), *(Text() for _ in range(height))]
    for row, (seed, name, points) in parts.items():
        table, at = cells[row]
        goes_on = table.bots[at] in (table.through or ())
        gap = " " * (name_width - cell_len(name))
        written = f"{seed:>{seed_width}} {name}{gap} {points:>{points_width}}{' *' * goes_on}"
        column[row + 1] = Text(written, "bold" if goes_on else "")
    width = max(cell.cell_len for cell in column)
    for cell in column:
        cell.pad_right(width - cell.cell_len)
    return column


def _gutter(arms: int) -> str:
    drawn = f" {'─' if arms & _LEFT else ' '}{_JUNCTIONS[arms]}{'─' if arms & _RIGHT else ' '} "
    return drawn if "utf" in (sys.stdout.encoding or "").lower() else drawn.translate(_IN_ASCII)


class _Layout:
    """Which row each bot stands in, and the lines in the gutter after each round."""

    def __init__(self, rounds: Rounds) -> None:
        self._rounds = rounds
        self._table_of = [{bot: table for table in tables for bot in table.bots} for tables in rounds]
        self._tops: dict[RoundTable, int] = {}
        self.cells: list[dict[int, tuple[RoundTable, int]]] = [{} for _ in rounds]
        self.arms = [defaultdict[int, int](int) for _ in rounds]
        free_row = 0
        for number in reversed(range(len(rounds))):
            for table in rounds[number]:
                if table not in self._tops:
                    free_row = self._place(table, number, free_row)
        self.height = free_row - 1

    def _place(self, table: RoundTable, number: int, top: int) -> int:
        """Place it and its feeders from that row on, and give the next free row."""
        before = self._table_of[number - 1] if number else {}
        feeders = []
        end = top
        for feeder in dict.fromkeys(before[bot] for bot in table.bots if bot in before):
            if feeder not in self._tops:
                end = self._place(feeder, number - 1, end)
                feeders.append(feeder)
        end = max(end, top + len(table.bots) + 1)
        self._tops[table] = first = (top + end - 1 - len(table.bots)) // 2
        for at in range(len(table.bots)):
            self.cells[number][first + at] = table, at
        for at, bot in enumerate(table.bots):
            if bot in before and (source := before[bot]) in feeders:
                self._join(number - 1, self._tops[source] + source.bots.index(bot), first + at)
        return end

    def _join(self, number: int, left_row: int, right_row: int) -> None:
        arms = self.arms[number]
        arms[left_row] |= _LEFT
        arms[right_row] |= _RIGHT
        for row in range(min(left_row, right_row), max(left_row, right_row)):
            arms[row] |= _DOWN
            arms[row + 1] |= _UP


def bracket_legend(standings: Standings) -> str:
    play_offs = "A play-off's points are in brackets. If those are level too, the better seed goes on."
    return f"Seeds stand before the names, and * goes on. {points_legend(standings)} {play_offs}"

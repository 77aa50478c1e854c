"""Standings as a terminal table, Markdown, CSV or JSON."""

from msgspec.structs import astuple

from ladder.core.standings import Row, SeatRow, Standings
from ladder.output import formatting
from ladder.output.escaping import markdown
from ladder.output.streams import write_csv, write_data, write_json, write_stderr
from ladder.output.terminal.layout import show, table, text, verbatim

_TEXT_COLUMNS = ("Bot", "Change")

Grid = list[dict[str, str]]


def print_standings(standings: Standings, form: str = "table", by_seat: bool = False) -> None:
    by_seat = by_seat or not standings.standings  # a format that rates no bots has only the seats
    if form == "json":
        write_json(standings)
    elif form == "csv":
        _write_csv(standings, by_seat)
        if not standings.complete:
            write_stderr(f"Warning: these standings are not final: {formatting.facts(standings)}.")
    else:
        grid = _seat_grid(standings) if by_seat else _bot_grid(standings)
        legend = formatting.seat_legend(standings) if by_seat else formatting.legend(standings)
        if form == "markdown":
            write_data(_markdown(standings, grid, legend))
        else:
            _show_table(standings, grid, legend)


def _bot_grid(standings: Standings) -> Grid:
    has_movement = formatting.has_movement(standings)
    grid = []
    for row in standings.standings:
        cells = {
            "#": str(row.rank),
            "Range": formatting.rank_range(row),
            "Bot": row.bot,
            "Score": f"{row.score:.2f}",
            "Mu": f"{row.mu:.2f}",
            "Sigma": f"{row.sigma:.2f}",
            "Matches": f"{row.matches:,}",
            "Won": formatting.percent(row.wins, row.matches),
            "Drawn": formatting.percent(row.draws, row.matches),
        }
        if standings.method != "trueskill":
            del cells["Score"]  # it does not set the rank
        if has_movement:
            cells["Change"] = formatting.movement(standings.movement.get(row.bot))
        grid.append(cells)
    return grid


def _seat_grid(standings: Standings) -> Grid:
    return [
        {
            "Seat": str(row.seat),
            "Matches": f"{row.matches:,}",
            "Won": f"{row.wins:,}",
            "Drawn": f"{row.draws:,}",
            "Share": f"{row.share:.1%}",
            "95% interval": f"{row.low:.1%} to {row.high:.1%}",
        }
        for row in standings.seats
    ]


def _show_table(standings: Standings, grid: Grid, legend: str) -> None:
    headers = list(grid[0]) if grid else []
    drawn = table(*headers, left=_TEXT_COLUMNS)
    for row in grid:
        drawn.add_row(*(text(cell, "bold" if name == "Bot" else "") for name, cell in row.items()))
    title = text(standings.name, "bold") + text(f": {formatting.facts(standings)}")
    show(title, "", drawn, "", text(legend, "dim"))
    if footnotes := [verbatim(footnote, "yellow") for footnote in formatting.footnotes(standings)]:
        show("", *footnotes)


def _markdown(standings: Standings, grid: Grid, legend: str) -> list[str]:
    lines = [f"## {markdown(standings.name)}", "", markdown(formatting.facts(standings)), ""]
    if grid:
        headers = list(grid[0])
        alignments = [":--" if name in _TEXT_COLUMNS else "--:" for name in headers]
        lines.append(f"| {' | '.join(headers)} |")
        lines.append(f"|{'|'.join(alignments)}|")
        lines += [f"| {' | '.join(map(markdown, row.values()))} |" for row in grid]
        lines += ["", legend]
    if footnotes := [f"- {markdown(footnote)}" for footnote in formatting.footnotes(standings)]:
        lines += ["", *footnotes]
    return lines


def _write_csv(standings: Standings, by_seat: bool) -> None:
    if by_seat:
        write_csv(SeatRow.__struct_fields__, map(astuple, standings.seats))
        return
    fields = Row.__struct_fields__
    rated = [(*astuple(row), "") for row in standings.standings]
    blank = [""] * (len(fields) - 2)
    excluded = [("", one.bot, *blank, f"{one.kind}: {one.reason}") for one in standings.excluded]
    write_csv((*fields, "excluded"), [*rated, *excluded])

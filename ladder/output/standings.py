"""Standings as a terminal table, Markdown, CSV or JSON."""

from collections.abc import Iterator

from msgspec.structs import astuple

from ladder.core.standings import Row, SeatRow, Standings
from ladder.output import formatting
from ladder.output.escaping import markdown
from ladder.output.streams import remark, write_csv, write_data, write_json
from ladder.output.terminal.layout import show, table, text, verbatim

_TEXT_COLUMNS = ("Bot", "Change")

Grid = list[dict[str, str]]


def print_standings(standings: Standings, form: str = "table", by_seat: bool = False) -> None:
    by_seat = by_seat or standings.format == "self-play"
    if form == "json":
        write_json(standings)
    elif form == "csv":
        _write_csv(standings, by_seat)
        if not standings.complete:
            remark(f"Warning: these standings are not final: {formatting.facts(standings)}.")
    else:
        grid = _seat_grid(standings) if by_seat else _bot_grid(standings)
        legend = formatting.seat_legend(standings) if by_seat else formatting.legend(standings)
        if form == "markdown":
            write_data(_markdown(standings, grid, legend))
        else:
            _show_table(standings, grid, legend)


def _bot_grid(standings: Standings) -> Grid:
    has_score, has_change = standings.method == "trueskill", formatting.has_movement(standings)
    return [
        {"#": str(row.rank), "Range": formatting.rank_range(row), "Bot": row.bot}
        | ({"Score": f"{row.score:.2f}"} if has_score else {})
        | {"Mu": f"{row.mu:.2f}", "Sigma": f"{row.sigma:.2f}", "Matches": f"{row.matches:,}"}
        | {
            "Won": formatting.percent(row.wins, row.matches),
            "Drawn": formatting.percent(row.draws, row.matches),
        }
        | ({"Change": formatting.movement(standings.movement.get(row.bot))} if has_change else {})
        for row in standings.standings
    ]


def _seat_grid(standings: Standings) -> Grid:
    return [
        {
            "Seat": str(row.seat),
            "Matches": f"{row.matches:,}",
            "Won": f"{row.wins:,}",
            "Drawn": f"{row.draws:,}",
        }
        | {"Share": f"{row.share:.1%}", "95% interval": f"{row.low:.1%} to {row.high:.1%}"}
        for row in standings.seats
    ]


def _show_table(standings: Standings, grid: Grid, legend: str) -> None:
    drawn = table(*(grid[0] if grid else ()), left=_TEXT_COLUMNS)
    for row in grid:
        drawn.add_row(*(text(cell, "bold" if name == "Bot" else "") for name, cell in row.items()))
    show(
        text(standings.name, "bold") + text(f": {formatting.facts(standings)}"),
        "",
        drawn,
        "",
        text(legend, "dim"),
    )
    if notes := [verbatim(note, "yellow") for note in formatting.footnotes(standings)]:
        show("", *notes)


def _markdown(standings: Standings, grid: Grid, legend: str) -> Iterator[str]:
    yield from (f"## {markdown(standings.name)}", "", markdown(formatting.facts(standings)), "")
    if grid:
        yield f"| {' | '.join(grid[0])} |"
        yield f"|{'|'.join(':--' if name in _TEXT_COLUMNS else '--:' for name in grid[0])}|"
        yield from (f"| {' | '.join(map(markdown, row.values()))} |" for row in grid)
        yield from ("", legend)
    if notes := [f"- {markdown(note)}" for note in formatting.footnotes(standings)]:
        yield from ("", *notes)


def _write_csv(standings: Standings, by_seat: bool) -> None:
    if by_seat:
        write_csv(SeatRow.__struct_fields__, map(astuple, standings.seats))
        return
    fields = Row.__struct_fields__
    rated = [(*astuple(row), "") for row in standings.standings]
    blank = [""] * (len(fields) - 2)
    excluded = [("", one.bot, *blank, f"{one.kind}: {one.reason}") for one in standings.excluded]
    write_csv((*fields, "excluded"), [*rated, *excluded])

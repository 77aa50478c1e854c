"""Standings as a terminal table, Markdown, CSV or JSON."""

from msgspec.structs import astuple

from ladder.core import formatting
from ladder.core.standings import BotRow, SeatRow, Standings, has_bracket
from ladder.terminal.layout import Grid, print_page, show, show_footnotes, show_grid, show_title, text
from ladder.terminal.rounds import BRACKET_LEGEND, drawn_bracket, round_grids
from ladder.terminal.streams import write_csv, write_json, write_stderr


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
        name, facts, footnotes = standings.name, formatting.facts(standings), formatting.footnotes(standings)
        is_drawn = has_bracket(standings) and form == "table" and not by_seat
        if is_drawn and (bracket := drawn_bracket(standings)):
            show_title(name, facts)
            show("", *bracket, "", text(BRACKET_LEGEND, "dim"))
            show_grid(grid)
            show_footnotes(footnotes)
        else:
            grids = [*([] if by_seat else round_grids(standings)), grid]
            print_page(form, name, facts, [grid for grid in grids if grid.rows], footnotes)


def _grid(rows: list[dict[str, str]], legend: str) -> Grid:
    return Grid(list(rows[0]) if rows else [], [list(row.values()) for row in rows], legend)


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
        if standings.method == "batch" or has_bracket(standings):
            del cells["Score"]  # it does not set the rank
        if has_bracket(standings):
            del cells["Range"]  # a placing is not an estimate
        if has_movement:
            cells["Change"] = formatting.movement(standings.movement.get(row.bot))
        grid.append(cells)
    return _grid(grid, formatting.legend(standings))


def _seat_grid(standings: Standings) -> Grid:
    rows = [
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
    return _grid(rows, formatting.seat_legend(standings))


def _write_csv(standings: Standings, by_seat: bool) -> None:
    if by_seat:
        write_csv(SeatRow.__struct_fields__, map(astuple, standings.seats))
        return
    fields = BotRow.__struct_fields__
    rated = [(*astuple(row), "") for row in standings.standings]
    blank = [""] * (len(fields) - 2)
    excluded = [("", one.bot, *blank, f"{one.kind}: {one.reason}") for one in standings.excluded]
    write_csv((*fields, "excluded"), [*rated, *excluded])

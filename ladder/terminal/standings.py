"""Standings as a terminal table, Markdown, CSV or JSON."""

from collections.abc import Sequence

from msgspec.structs import asdict, astuple

from ladder.core import formatting
from ladder.core.standings import BotRow, FactRow, SeatRow, Standings, Tally, has_bracket
from ladder.terminal.layout import Grid, print_page, show, show_footnotes, show_grid, show_title, text
from ladder.terminal.rounds import bracket_legend, drawn_bracket, round_grids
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
            show("", *bracket, "", text(bracket_legend(standings), "dim"))
            show_grid(grid)
            show_footnotes(footnotes)
        else:
            grids = [*([] if by_seat else round_grids(standings)), grid]
            print_page(form, name, facts, [grid for grid in grids if grid.rows], footnotes)


def _grid(rows: list[dict[str, str]], legend: str) -> Grid:
    return Grid(list(rows[0]) if rows else [], [list(row.values()) for row in rows], legend)


def _bot_grid(standings: Standings) -> Grid:
    has_movement = formatting.has_movement(standings)
    places = 1 + formatting.decimals(min((row.sigma for row in standings.standings), default=1))
    places = places if standings.method == "payoff" else 2
    grid = []
    for row in standings.standings:
        cells = {
            "#": str(row.rank),
            "Range": formatting.rank_range(row),
            "Bot": row.bot,
            "Score": f"{row.score:.2f}",
            "Mu": f"{row.mu:z.{places}f}",
            "Sigma": f"{row.sigma:.{places}f}",
            "Matches": f"{row.matches:,}",
            "Won": formatting.percent(row.wins, row.matches),
            "Drawn": formatting.percent(row.draws, row.matches),
        }
        if standings.method in ("batch", "payoff") or has_bracket(standings):
            del cells["Score"]  # it does not set the rank
        if standings.method == "payoff":
            del cells["Won"], cells["Drawn"]
        if has_bracket(standings):
            del cells["Range"]  # a placing is not an estimate
        if has_movement:
            cells["Change"] = formatting.movement(standings.movement.get(row.bot))
        grid.append(cells)
    return _grid(grid, formatting.legend(standings))


def print_fact(standings: Standings, fact: str, rows: list[FactRow], forfeited: int, form: str) -> None:
    if form == "json":
        write_json(asdict(standings) | {"fact": fact, "values": rows})
    elif form == "csv":
        _write_tallies("value", rows)
    else:
        cells = [{"Value": row.value, **_tally_cells(row)} for row in rows]
        grid = _grid(cells, formatting.tally_legend(standings, rows, "value"))
        grid = grid._replace(headers=[fact.capitalize(), *grid.headers[1:]], left=[fact.capitalize()])
        footnotes = [formatting.left_out_of_facts(forfeited)] if forfeited else []
        print_page(form, standings.name, formatting.facts(standings), [grid], footnotes)


def _seat_grid(standings: Standings) -> Grid:
    rows = [{"Seat": str(row.seat), **_tally_cells(row)} for row in standings.seats]
    return _grid(rows, formatting.tally_legend(standings, standings.seats, "seat"))


def _tally_cells(row: SeatRow | FactRow) -> dict[str, str]:
    if row.payoff:
        mean, low, high = formatting.payoff_and_interval(row.payoff)
        return {"Matches": f"{row.matches:,}", "Payoff": mean, "95% interval": f"{low} to {high}"}
    return {
        "Matches": f"{row.matches:,}",
        "Won": f"{row.wins:,}",
        "Drawn": f"{row.draws:,}",
        "Share": f"{row.share:.1%}",
        "95% interval": f"{row.low:.1%} to {row.high:.1%}",
    }


def _write_tallies(first: str, rows: Sequence[SeatRow | FactRow]) -> None:
    fields = [first, *(name for name in Tally.__struct_fields__ if name != "payoff")]
    more = ["payoff", "payoff_low", "payoff_high"] if any(row.payoff for row in rows) else []
    write_csv(
        [*fields, *more],
        (
            [*(getattr(row, name) for name in fields), *(astuple(row.payoff) if row.payoff else ())]
            for row in rows
        ),
    )


def _write_csv(standings: Standings, by_seat: bool) -> None:
    if by_seat:
        _write_tallies("seat", standings.seats)
        return
    fields = BotRow.__struct_fields__
    rated = [(*astuple(row), "") for row in standings.standings]
    blank = [""] * (len(fields) - 2)
    excluded = [("", one.bot, *blank, f"{one.kind}: {one.reason}") for one in standings.excluded]
    write_csv((*fields, "excluded"), [*rated, *excluded])

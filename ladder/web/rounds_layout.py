"""An event's rounds, laid out for a page."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from ladder.analysis.rounds import Place
from ladder.core.formatting import points_text, round_name
from ladder.core.standings import RoundTable, Standings, has_bracket


class SeatLine(NamedTuple):
    bot: str
    seed: int | None
    points: str
    fate: Literal["through", "out", ""]
    came_from: str | None  # the id of its last table, in a bracket


class TableBox(NamedTuple):
    id: str
    seats: list[SeatLine]
    is_decided: bool
    is_on_seed: bool
    champion: str | None
    matches: Sequence[str]


class RoundColumn(NamedTuple):
    name: str
    tables: list[TableBox]
    byes: list[str]


def lay_out_rounds(standings: Standings, matches: Mapping[Place, Sequence[str]]) -> list[RoundColumn]:
    is_bracket, columns = has_bracket(standings), []
    last_table: dict[str, str] = {}
    for number, tables in enumerate(standings.rounds):
        name = round_name(standings, number + 1) if is_bracket else f"Round {number + 1}"
        is_over = standings.complete or number + 1 < len(standings.rounds)
        boxes = [
            TableBox(
                id=f"table-{number + 1}-{at + 1}",
                seats=_seats(table, last_table),
                is_decided=bool(table.through) if is_bracket else is_over,
                is_on_seed=_is_on_seed(table),
                champion=table.through[0] if table.through and name == "Final" else None,
                matches=matches.get((number, at), ()),
            )
            for at, table in enumerate(tables)
        ]
        seated = {seat.bot: box.id for box in boxes for seat in box.seats}
        byes = [] if is_bracket else sorted(row.bot for row in standings.standings if row.bot not in seated)
        last_table |= seated if is_bracket else {}
        columns.append(RoundColumn(name, boxes, byes))
    if is_bracket:
        _put_beside_their_next_tables(columns)
    return columns


def _seats(table: RoundTable, last_table: Mapping[str, str]) -> list[SeatLine]:
    return [
        SeatLine(
            bot=bot,
            seed=table.seeds[at] if table.seeds else None,
            points=points_text(table, at),
            fate="" if not table.through else "through" if bot in table.through else "out",
            came_from=last_table.get(bot),
        )
        for at, bot in enumerate(table.bots)
    ]


def _is_on_seed(table: RoundTable) -> bool:
    through = table.through or ()
    points = {bot: points_text(table, at) for at, bot in enumerate(table.bots)}
    return bool(through) and any(
        points[bot] == points[through[-1]] for bot in table.bots if bot not in through
    )


def _put_beside_their_next_tables(columns: list[RoundColumn]) -> None:
    """By the table that comes next, and never by the seat there, whose seed would give a result away."""
    next_place: dict[str | None, int] = {}
    for column in reversed(columns):
        column.tables.sort(key=lambda box: next_place.get(box.id, 0))
        next_place |= {seat.came_from: at for at, box in enumerate(column.tables) for seat in box.seats}

"""The rounds of an event, as tables."""

from collections import defaultdict

from ladder.core.formatting import points_text, round_name
from ladder.core.standings import Standings, has_bracket
from ladder.terminal.grids import Grid

_POINTS = "A bot gets a point for each rival that it outranks in a match, and a half for a tie."
BRACKET_LEGEND = (
    f"Seeds stand before the names, and * goes on. {_POINTS} A play-off's points are in brackets. If those"
    " are level too, the better seed goes on."
)
_ROUNDS_SIDE_BY_SIDE = {2: 6, 3: 4}  # by the seats at a table, for 80 columns; with more, 3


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
    return Grid(("Round", "Table", "Bot", "Points", "On"), rows, BRACKET_LEGEND, left=("Round", "Bot", "On"))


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
    legend = f"Each round gives a bot's points, and the numbers of its rivals. {_POINTS}"
    return [*grids[:-1], grids[-1]._replace(legend=legend)]

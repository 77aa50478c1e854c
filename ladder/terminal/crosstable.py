"""`standings --by opponent`, as a terminal table, Markdown, CSV or JSON."""

from collections.abc import Callable, Iterator

from msgspec import UNSET
from msgspec.structs import asdict

from ladder.analysis.head_to_head import Pairing
from ladder.core import formatting
from ladder.core.standings import Standings
from ladder.terminal.layout import Grid, print_page
from ladder.terminal.streams import write_csv, write_json

_MOST_BOTS = 24
_RESULTS = (
    "Matches in which the row's bot finished ahead of, level with and behind the column's. A dot: none."
)
_PAYOFFS = "The mean payoff of the row's bot in its matches with the column's. A dot: they have not met."
_CHANCES = (
    "The chance that the row's bot finishes ahead of the column's, by the batch fit. A tie is not ahead."
)


def print_crosstable(standings: Standings, pairings: list[Pairing], form: str) -> None:
    is_by_payoff = standings.method == "payoff"
    if form == "json":
        write_json(asdict(standings) | {"opponents": pairings})
    elif form == "csv":
        fields = [
            name for name in Pairing.__struct_fields__ if name != ("chance" if is_by_payoff else "payoff")
        ]
        rows = ([getattr(pairing, name) for name in fields] for pairing in pairings)
        write_csv(fields, ([None if value is UNSET else value for value in row] for row in rows))
    else:
        bots = list(dict.fromkeys(pairing.bot for pairing in pairings))
        by_pair = {(pairing.bot, pairing.opponent): pairing for pairing in pairings}
        kinds = [(_payoff, _PAYOFFS)] if is_by_payoff else [(_results, _RESULTS), (_chance, _CHANCES)]
        grids = [grid for cell, legend in kinds for grid in _grids(bots[:_MOST_BOTS], by_pair, cell, legend)]
        notes = [f"These are the first {_MOST_BOTS} of {len(bots):,} bots; --format csv has all."]
        print_page(form, standings.name, formatting.facts(standings), grids, notes * (len(bots) > _MOST_BOTS))


def _results(pairing: Pairing) -> str:
    counts = pairing.ahead, pairing.level, pairing.behind
    return "-".join(map(str, counts)) if any(counts) else "."


def _payoff(pairing: Pairing) -> str:
    return "." if pairing.payoff is UNSET else formatting.payoff(pairing.payoff)


def _chance(pairing: Pairing) -> str:
    assert pairing.chance is not UNSET
    return f"{min(99, max(1, round(100 * pairing.chance)))}%"  # nothing is certain


def _grids(
    bots: list[str], by_pair: dict[tuple[str, str], Pairing], cell: Callable[[Pairing], str], legend: str
) -> Iterator[Grid]:
    """As many as it takes to fit 80 columns."""
    cells = [[cell(by_pair[bot, other]) if other != bot else "" for other in bots] for bot in bots]
    at_once = max(1, 54 // (2 + max(len(one) for row in cells for one in row)))
    for first in range(0, len(bots), at_once):
        columns = slice(first, first + at_once)
        numbers = [str(number) for number in range(1, len(bots) + 1)]
        rows = [(number, bot, *row[columns]) for number, bot, row in zip(numbers, bots, cells)]
        yield Grid(("No.", "Bot", *numbers[columns]), rows, legend if columns.stop >= len(bots) else "")

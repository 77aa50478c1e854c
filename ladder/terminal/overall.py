"""What `combine` found, as a terminal table, Markdown, CSV or JSON."""

from ladder.analysis.combine import LEGEND, OWN_COLUMNS, Overall, column_names
from ladder.core import formatting
from ladder.terminal.layout import Grid, print_page
from ladder.terminal.streams import write_csv, write_json, write_stderr


def print_overall(overall: Overall, form: str) -> None:
    names, warnings = column_names(overall), [f"Warning: {warning}" for warning in overall.warnings]
    if form == "json":
        write_json(overall)
    elif form == "csv":
        rows = (
            (row.rank, row.bot, row.score, row.rank_low, row.rank_high, *row.scores)
            for row in overall.standings
        )
        write_csv((*OWN_COLUMNS[4:], *names), rows)
        write_stderr(*warnings)
    else:
        cells = [
            (
                str(row.rank),
                formatting.span(row.rank_low, row.rank_high),
                row.bot,
                *map(_share, (row.score, *row.scores)),
            )
            for row in overall.standings
        ]
        facts = ", ".join(f"{name} ({part.weight:.0%})" for name, part in zip(names, overall.ladders))
        print_page(
            form, "Overall", facts, [Grid((*OWN_COLUMNS[:4], *names), cells, LEGEND, ["Bot"])], warnings
        )


def _share(score: float | None) -> str:
    return "-" if score is None else f"{score:.1%}"

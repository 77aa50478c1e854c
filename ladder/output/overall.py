"""What `combine` found, as a terminal table, Markdown, CSV or JSON."""

from collections import Counter

from ladder.analysis.combine import Overall
from ladder.output import formatting
from ladder.output.grids import Grid, print_page
from ladder.output.streams import write_csv, write_json, write_stderr

_OWN_COLUMNS = ("#", "Range", "Bot", "Overall", "rank", "bot", "score", "rank_low", "rank_high")
LEGEND = (
    "A ladder's column is the bot's expected score against that field, a tie counting half. Overall is their"
    " weighted mean, with 0 where it did not play. Range holds the true rank with 95% confidence."
)


def print_overall(overall: Overall, form: str) -> None:
    names, warnings = column_names(overall), [f"Warning: {warning}" for warning in overall.warnings]
    if form == "json":
        write_json(overall)
    elif form == "csv":
        rows = (
            (row.rank, row.bot, row.score, row.rank_low, row.rank_high, *row.scores)
            for row in overall.standings
        )
        write_csv((*_OWN_COLUMNS[4:], *names), rows)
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
            form, "Overall", facts, [Grid((*_OWN_COLUMNS[:4], *names), cells, LEGEND, ["Bot"])], warnings
        )


def _share(score: float | None) -> str:
    return "-" if score is None else f"{score:.1%}"


def column_names(overall: Overall) -> list[str]:
    """A name that would stand twice gets its ladder's number."""
    uses = Counter([*_OWN_COLUMNS, *(part.name for part in overall.ladders)])
    numbered = enumerate(overall.ladders, 1)
    return [part.name if uses[part.name] == 1 else f"{part.name} {number}" for number, part in numbered]

"""`ladder export`: print the matches, ordered by id."""

from pathlib import Path

import click

from ladder.analysis.match_filter import MatchFilter, Result
from ladder.analysis.transcripts import export_matches
from ladder.cli import options
from ladder.store.locate import read_store
from ladder.terminal.export import print_matches


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--steps", is_flag=True, help="Include how the cards lay in each match, and every move.")
@options.match_filters
@options.match
@click.option(
    "--format",
    "form",
    type=options.choice("jsonl", "csv"),
    default="jsonl",
    help="JSON Lines has one line for each match, and CSV has one row for each seat.",
)
def export(
    where: Path,
    steps: bool,
    bot: str | None,
    against: str | None,
    result: Result | None,
    match: str | None,
    form: str,
) -> None:
    if steps and form == "csv":
        raise click.UsageError("CSV has no room for --steps; leave out one of the two.")
    with read_store(where) as store:
        wanted = MatchFilter(store.manifest(), bot, against, result)
        print_matches(export_matches(store, steps, wanted, match), form)

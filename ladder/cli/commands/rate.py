"""`ladder rate`: rate a file of records."""

from pathlib import Path

import click

from ladder.analysis.read_records import rate_file
from ladder.cli import options
from ladder.config.load import load_rating
from ladder.terminal.standings import print_standings


@click.command()
@click.argument("file", metavar="FILE", type=options.PATH)
@click.option(
    "--method",
    type=options.choice("auto", "trueskill", "batch"),
    help="Rate with this method. The default, auto, chooses the one that suits the matches.",
)
@click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set a rating option, as in rating.tau=0.1. You can repeat this option.",
)
@options.as_json
def rate(file: Path, method: str | None, overrides: tuple[str, ...], as_json: bool) -> None:
    rating = load_rating([*overrides, f"method={method}"] if method else overrides)
    print_standings(rate_file(file, rating), "json" if as_json else "table")

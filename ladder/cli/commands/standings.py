"""`ladder standings`: print them from a store."""

from pathlib import Path

import click

from ladder.analysis.standings import read_standings
from ladder.cli import options
from ladder.output.standings import print_standings
from ladder.store.locate import read_store


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--format", "form", type=options.choice("table", "markdown", "csv", "json"), default="table")
@click.option("--by", type=options.choice("bot", "seat"), default="bot", help="By seat: are the seats fair?")
@options.as_json
def standings(where: Path, form: str, by: str, as_json: bool) -> None:
    with read_store(where) as store:
        found = read_standings(store)
    print_standings(found, "json" if as_json else form, by_seat=by == "seat")

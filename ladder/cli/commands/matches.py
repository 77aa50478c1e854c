"""`ladder matches`: find a match's id."""

from pathlib import Path

import click

from ladder.analysis.match_filter import MatchFilter, Result
from ladder.analysis.transcripts import list_matches
from ladder.cli import options
from ladder.store.locate import read_store
from ladder.terminal.match_list import print_match_list


@click.command(epilog=options.WHERE_HELP)
@options.where
@options.match_filters
@options.as_json
def matches(where: Path, bot: str | None, against: str | None, result: Result | None, as_json: bool) -> None:
    with read_store(where) as store:
        listed = list_matches(store, MatchFilter(store.manifest(), bot, against, result))
    print_match_list(listed, where, as_json)

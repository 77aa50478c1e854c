"""`ladder logs`: one bot's private log."""

from pathlib import Path

import click

from ladder.analysis.bot_logs import read_bot_logs, read_move_times
from ladder.cli import options
from ladder.store.locate import locate
from ladder.terminal.logs import print_logs, print_move_times


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.argument("name")
@options.match
def logs(where: Path, name: str, match: str | None) -> None:
    output = locate(where)
    print_logs(name, read_bot_logs(output, name, match))
    if not match:
        print_move_times(name, read_move_times(output, name))

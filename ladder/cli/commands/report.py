"""`ladder report`: write the static site."""

import sys
from pathlib import Path

import click

from ladder.cli import options
from ladder.output.html.site import write_site
from ladder.output.terminal.layout import show, verbatim
from ladder.output.terminal.progress import TerminalProgress
from ladder.store.locate import locate
from ladder.store.store import open_store


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--match", "matches", metavar="ID", multiple=True, help="Add a replay of this match.")
def report(where: Path, matches: tuple[str, ...]) -> None:
    output = locate(where)
    with open_store(output.store) as store:
        added = write_site(store, output.report, matches, TerminalProgress())
    show(verbatim(str(output.report / "index.html")))
    # Scripts take the standard output for that one path.
    for page in added:
        show(verbatim(str(page)), stream=sys.stderr)

"""`ladder report`: write the static site."""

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
    show(*(verbatim(str(page)) for page in (output.report / "index.html", *added)))

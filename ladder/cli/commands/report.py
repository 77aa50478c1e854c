"""`ladder report`: write the static site."""

import sys
from contextlib import ExitStack
from pathlib import Path

import click

from ladder.authoring.debug import config_for
from ladder.cli import options
from ladder.review.judge import judge_in_workers
from ladder.store.locate import locate
from ladder.store.store import open_store
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.web.site import write_site


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--match", "matches", metavar="ID", multiple=True, help="Add a replay of this match.")
@options.judge("to draw the expected score along each replay")
def report(where: Path, matches: tuple[str, ...], judge: str | None) -> None:
    output, progress = locate(where), TerminalProgress()
    with open_store(output.store) as store, ExitStack() as stack:
        review = None
        if judge:
            config = config_for(where, store.manifest().settings, store.manifest().conditions)
            review = stack.enter_context(judge_in_workers(judge, config, progress)).score_lines
        added = write_site(store, output.report, matches, progress, review=review)
    show(verbatim(str(output.report / "index.html")))
    # Scripts take the standard output for that one path.
    for page in added:
        show(verbatim(str(page)), stream=sys.stderr)

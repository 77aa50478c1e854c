"""`ladder prune`: drop the matches that no longer count."""

import sys
from pathlib import Path

import click

from ladder.cli import options
from ladder.core.errors import UsageError
from ladder.store.locate import is_config, locate
from ladder.store.store import open_store
from ladder.terminal.prune import print_prunable, print_pruned
from ladder.terminal.streams import write_stderr
from ladder.tournament.prune import find_prunable, prune_output


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--dry-run", is_flag=True, help="Say what would be deleted, and delete nothing.")
@click.option("--yes", is_flag=True, help="Delete without asking first.")
def prune(where: Path, dry_run: bool, yes: bool) -> None:
    output = locate(where)
    if is_config(where):
        output.check_config(where)
    with open_store(output.store, briefly=True) as store:
        prunable = find_prunable(store)
    print_prunable(prunable)
    if dry_run:
        return
    if prunable.reasons and not yes:
        _ask()
    pruned = prune_output(output, prunable)  # even with no match to drop, to finish what a killed prune began
    if pruned.matches:
        print_pruned(pruned)


def _ask() -> None:
    if not sys.stdin.isatty():
        raise UsageError("nothing was dropped, since there is no terminal to ask in; add --yes")
    try:
        if click.confirm("Drop them for good?", err=True):
            return
    except click.Abort:
        write_stderr("", "Nothing was dropped.")
        raise KeyboardInterrupt from None
    write_stderr("Nothing was dropped.")
    raise SystemExit(1)

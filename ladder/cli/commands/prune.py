"""`ladder prune`: drop the matches that no longer count."""

import sys
from pathlib import Path

import click

from ladder.cli import options
from ladder.core.errors import UsageError
from ladder.output.terminal.prune import print_prunable, print_pruned
from ladder.store.locate import locate, read_store
from ladder.tournament.prune import Prunable, find_prunable, prune_output


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--dry-run", is_flag=True, help="Only say what would be dropped.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def prune(where: Path, dry_run: bool, yes: bool) -> None:
    def agrees(prunable: Prunable) -> bool:
        print_prunable(prunable)
        if yes or not prunable.reasons:  # with nothing to drop, it finishes what a killed prune began
            return True
        if not sys.stdin.isatty():
            raise UsageError("nothing was dropped, since there is no terminal to ask in; add --yes")
        return click.confirm("Drop them for good?", err=True)

    if dry_run:
        with read_store(where) as store:
            print_prunable(find_prunable(store))
    elif not (pruned := prune_output(locate(where), agrees)):
        raise click.Abort
    elif pruned.matches:
        print_pruned(pruned)

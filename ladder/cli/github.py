"""`ladder github`: the steps of the workflows, and upgrading them."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.core.errors import RunError
from ladder.core.escaping import github_error
from ladder.github.ladders import LadderFailure, listed_ladders
from ladder.github.nightly import play_ladders
from ladder.github.pull_request import (
    Failure,
    changes_since,
    check_offered_bot,
    find_offered_bots,
    read_configs,
)
from ladder.github.stores import restore_stores, save_stores
from ladder.github.upgrade import upgrade_repository
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_data


@click.group(epilog="Run these in the repository's root. They work on the configs in .github/ladders.txt.")
def github() -> None:
    pass


@github.command()
def upgrade() -> None:
    """Bring the repository up to this release."""
    for line in upgrade_repository(Path()):
        show(verbatim(line))
    show("Review the changes, commit them and push.")


@github.command()
@click.argument("base")
def check(base: str) -> None:
    """Check the bots that changed since the commit BASE."""
    ladders = listed_ladders()
    changed = changes_since(base)
    configs, config_failures = read_configs(ladders, changed)
    _annotate(config_failures)
    offers = find_offered_bots(configs, changed)
    if len(configs) < len(ladders):  # what seems to be in no ladder may be in one that cannot be read
        offers = [offer for offer in offers if offer.entries]
    failed = 0
    for offer in offers:
        if failures := check_offered_bot(offer, configs, TerminalProgress(ticks=True)):
            _annotate(failures)
            failed += 1
    show(f"Bots checked: {len(offers)}. Failed: {failed}.")
    if failed or config_failures:
        raise SystemExit(1)


@github.command()
def restore() -> None:
    """Download each ladder's store."""
    _fail_on(restore_stores(listed_ladders(), TerminalProgress()))


@github.command()
@click.option(
    "--stop-after",
    metavar="TIME",
    default="270m",
    show_default=True,
    callback=options.parse_duration,
    help="Stop after this much play, which all the ladders share.",
)
@click.option("--new-secret", is_flag=True, help="Accept a new LADDER_SEED, and play every match anew.")
def play(stop_after: float, new_secret: bool) -> None:
    """Play each ladder, and write results/_site."""
    _fail_on(play_ladders(listed_ladders(), stop_after, new_secret))


@github.command()
def save() -> None:
    """Upload each ladder's store."""
    _fail_on(save_stores(listed_ladders(), TerminalProgress()))


def _annotate(failures: list[Failure]) -> None:
    write_data(github_error(failure.file.as_posix(), failure.line, failure.message) for failure in failures)


def _fail_on(failures: list[LadderFailure]) -> None:
    if failures:
        raise RunError(*(f"{failure.ladder.config}: {failure.why}" for failure in failures))

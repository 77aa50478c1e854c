"""`ladder compare`: test one bot against another."""

import shlex
from pathlib import Path

import click

from ladder.authoring.compare import compare_bots
from ladder.cli import options
from ladder.entrants.find import find_bot, find_entries
from ladder.rating.sprt import Model, SequentialTest
from ladder.terminal.compare import print_comparison
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_json, write_stderr

_ELO = click.FloatRange(-100, 100)


@click.command(epilog=f"The exit status is 0 only if NEW passes the test against OLD.\n\n{options.BOT_HELP}")
@click.argument("new")
@click.argument("old")
@options.game_or_config
@click.option(
    "--elo0", type=_ELO, default=0.0, show_default=True, help="A gain of this many Elo is too small to count."
)
@click.option(
    "--elo1",
    type=_ELO,
    default=20.0,
    show_default=True,
    help="A gain of this many Elo is large enough that the test should find it.",
)
@click.option(
    "--model",
    type=click.Choice(["normalised", "logistic"]),
    default="normalised",
    show_default=True,
    help="Measure --elo0 and --elo1 in this kind of Elo.",
)
@click.option(
    "--error-rate",
    type=click.FloatRange(1e-6, 0.4),
    default=0.05,
    show_default=True,
    help="Accept this chance of a wrong verdict, in each direction.",
)
@click.option(
    "--max-deals",
    type=click.IntRange(1),
    default=5000,
    show_default=True,
    metavar="N",
    help="Stop without a verdict after this many deals.",
)
@click.option(
    "--output",
    type=options.PATH,
    metavar="DIR",
    help="Keep the matches in this folder, so that you can replay them.",
)
@options.workers
@options.as_json
def compare(
    new: str,
    old: str,
    game: str | None,
    config: Path | None,
    overrides: tuple[str, ...],
    elo0: float,
    elo1: float,
    model: Model,
    error_rate: float,
    max_deals: int,
    output: Path | None,
    workers: str | None,
    as_json: bool,
) -> None:
    if not elo0 < elo1:
        raise click.UsageError("--elo1 must be greater than --elo0.")
    loaded = options.load_game_or_config(game, config, options.with_workers(overrides, workers))
    entered = find_entries(loaded).entries
    new_bot, old_bot = find_bot(new, entered), find_bot(old, entered)
    test = SequentialTest(elo0=elo0, elo1=elo1, error_rate=error_rate, model=model)
    result = compare_bots(new_bot, old_bot, loaded, test, max_deals, TerminalProgress(), output)
    if as_json:
        write_json(result)
    else:
        print_comparison(result)
    if output:
        write_stderr(f"To list its matches: ladder matches {shlex.quote(str(output))}")
    if result.verdict != "stronger":
        raise SystemExit(1)

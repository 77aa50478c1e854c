"""The commands that make a bot stronger: `compare` and `tune`."""

import shlex
from collections.abc import Callable
from pathlib import Path

import click

from ladder.authoring.compare import DEFAULT_MAX_DEALS, compare_bots
from ladder.cli import options
from ladder.course.who import bot_in
from ladder.entrants.bot_argument import find_bots, find_labelled_bot
from ladder.entrants.find import find_entries
from ladder.rating.sprt import Model, SequentialTest
from ladder.terminal.compare import print_comparison
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_json, write_stderr

_ELO = click.FloatRange(-100, 100)
_max_deals = click.option(
    "--max-deals",
    type=click.IntRange(1),
    default=DEFAULT_MAX_DEALS,
    show_default=True,
    metavar="N",
    help="Stop the test without a verdict after this many deals.",
)


class _WithRivals(click.Command):
    """`--against` takes every word up to the next option, as a shell gives them for a glob."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled_out, is_a_rival = list[str](), False
        for word in args:
            if word.startswith("-"):
                is_a_rival = word == "--against"
            elif is_a_rival and spelled_out[-1] != "--against":
                spelled_out.append("--against")
            spelled_out.append(word)
        has_several = len(spelled_out) > len(args)
        try:
            return super().parse_args(ctx, spelled_out)
        except click.MissingParameter as missing:
            if has_several and isinstance(missing.param, click.Argument):
                cure = "Put it before --against, which takes every word up to the next option."
                raise click.MissingParameter(cure, ctx, missing.param) from None
            raise


def _against(purpose: str) -> Callable[[options.F], options.F]:
    return click.option("--against", metavar="BOT...", multiple=True, help=f"{purpose} Each may be a glob.")


@click.command(
    cls=_WithRivals,
    epilog=f"The exit status is 0 only if NEW passes the test against OLD.\n\n{options.BOT_HELP}",
)
@click.argument("new")
@click.argument("old")
@options.game_or_config
@_against("Play both against these rivals on the same deals, and not against each other.")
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
@_max_deals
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
    against: tuple[str, ...],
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
    new_bot, old_bot = (find_labelled_bot(bot_in(loaded, one), entered) for one in (new, old))
    test = SequentialTest(elo0=elo0, elo1=elo1, error_rate=error_rate, model=model)
    result = compare_bots(
        new_bot, old_bot, loaded, test, max_deals, TerminalProgress(), output, find_bots(against, entered)
    )
    if as_json:
        write_json(result)
    else:
        print_comparison(result)
    if output:
        write_stderr(f"To list its matches: ladder matches {shlex.quote(str(output))}")
    if result.verdict != "stronger":
        raise SystemExit(1)


@click.command(cls=_WithRivals, epilog=options.BOT_HELP)
@click.argument("bot")
@options.game_or_config
@click.option(
    "--param",
    "params",
    metavar="NAME=VALUES",
    multiple=True,
    required=True,
    help="Tune this parameter: depth=1..6 for whole numbers, c=0.1..2.0 for any, or style=a,b,c for choices.",
)
@_against("Play against these rivals. By default the rival is the bot with its defaults.")
@click.option(
    "--matches",
    type=click.IntRange(1),
    default=10_000,
    show_default=True,
    metavar="N",
    help="Spend at most this many matches on the search. The final test comes on top.",
)
@_max_deals
@click.option(
    "--output",
    type=options.PATH,
    metavar="DIR",
    help="Keep the matches and the page in this folder. The default is results/tune-NAME.",
)
@options.workers
@click.option("--dask", metavar="ADDRESS", help="Play on the Dask cluster whose scheduler has this address.")
@options.as_json
def tune(
    bot: str,
    game: str | None,
    config: Path | None,
    overrides: tuple[str, ...],
    params: tuple[str, ...],
    against: tuple[str, ...],
    matches: int,
    max_deals: int,
    output: Path | None,
    workers: str | None,
    dask: str | None,
    as_json: bool,
) -> None:
    # `compare` does without the optimiser and the templates.
    from ladder.authoring.parameters import read_parameters  # noqa: PLC0415
    from ladder.authoring.tune import TuningPlan, tune_bot, usual_folder  # noqa: PLC0415
    from ladder.terminal.tune import print_tuning  # noqa: PLC0415
    from ladder.web.tuning import write_tuning_page  # noqa: PLC0415

    loaded = options.load_game_or_config(game, config, options.with_workers(overrides, workers))
    entered = find_entries(loaded).entries
    entry = find_labelled_bot(bot, entered)
    plan = TuningPlan(read_parameters(params), find_bots(against, entered), matches, max_deals, dask)
    folder = output or usual_folder(entry)
    try:
        tuning = tune_bot(entry, plan, loaded, folder, TerminalProgress())
    except KeyboardInterrupt:
        write_stderr("Interrupted. Run the same command again to go on.")
        raise
    page = write_tuning_page(tuning, folder)
    if as_json:
        write_json(tuning)
    else:
        print_tuning(tuning, has_rivals=loaded.settings.players > 1)
    write_stderr(f"Each parameter's effect is plotted in {page}")

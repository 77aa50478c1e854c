"""The commands that rate results anew: `combine` and `rate`."""

from pathlib import Path

import click

from ladder.analysis.combine import combine_ladders
from ladder.analysis.record_file import rate_file
from ladder.cli import options
from ladder.config import scalars
from ladder.config.load import load_rating
from ladder.terminal.overall import print_overall
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.standings import print_standings
from ladder.terminal.streams import write_stderr
from ladder.web.site import write_overall_site


def _weights(text: str | None, ladders: int) -> list[float]:
    try:
        weights = (
            [1.0] * ladders if text is None else [scalars.number(part.strip()) for part in text.split(",")]
        )
    except ValueError:
        weights = []
    if len(weights) != ladders or not all(0 < weight <= 1e9 for weight in weights):
        example = ",".join(["2", *["1"] * (ladders - 1)])
        raise click.BadParameter(
            f"give a number above 0 for each WHERE, as in {example}", param_hint="--weights"
        )
    return weights


@click.command(epilog=options.WHERE_HELP)
@click.argument("places", metavar="WHERE...", type=options.PATH, nargs=-1, required=True)
@click.option(
    "--weights", metavar="W,W", help="Give each ladder a weight, as in 2,1. By default they count equally."
)
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="Also write the table as a web page in this folder, with each ladder's report.",
)
@options.form
@options.stored_game
@options.as_json
def combine(
    places: tuple[Path, ...], weights: str | None, out: Path | None, form: str, as_json: bool
) -> None:
    overall = combine_ladders(places, _weights(weights, len(places)), TerminalProgress())
    print_overall(overall, "json" if as_json else form)
    if out:
        write_overall_site(overall, places, out, TerminalProgress())
        write_stderr(str(out / "index.html"))


@click.command()
@click.argument("file", metavar="FILE", type=options.PATH)
@click.option(
    "--method",
    type=options.choice("auto", "trueskill", "batch", "payoff"),
    help="Rate with this method. The default, auto, chooses the one that suits the matches.",
)
@click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set a rating option, as in rating.tau=0.1. You can repeat this option.",
)
@options.as_json
def rate(file: Path, method: str | None, overrides: tuple[str, ...], as_json: bool) -> None:
    rating = load_rating([*overrides, f"method={method}"] if method else overrides)
    print_standings(rate_file(file, rating), "json" if as_json else "table")

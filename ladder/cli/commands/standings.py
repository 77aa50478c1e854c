"""`ladder standings`: print them from a store."""

from pathlib import Path

import click

from ladder.analysis.standings import past_standings, read_standings
from ladder.cli import options
from ladder.store.locate import read_store
from ladder.terminal.standings import print_standings


@click.command(epilog=options.WHERE_HELP)
@options.where
@options.form
@click.option(
    "--by",
    type=options.choice("bot", "seat", "opponent"),
    default="bot",
    help="Give seat to see how often each seat wins, or opponent to see how each pair of bots did.",
)
@click.option(
    "--run",
    type=int,
    metavar="N",
    help=(
        "Show the standings of an earlier finished run. Give its number, or -1 for the run before the last."
    ),
)
@options.as_json
def standings(where: Path, form: str, by: str, run: int | None, as_json: bool) -> None:
    form = "json" if as_json else form
    if run is not None and by != "bot":
        raise click.UsageError(f"An earlier run is kept only by bot; leave out --by {by}, or --run.")
    with read_store(where) as store:
        found = read_standings(store) if run is None else past_standings(store, run)
        if by == "opponent":  # which needs NumPy and SciPy
            from ladder.analysis.head_to_head import crosstable  # noqa: PLC0415
            from ladder.terminal.crosstable import print_crosstable  # noqa: PLC0415

            print_crosstable(found, crosstable(store, found), form)
        else:
            print_standings(found, form, by_seat=by == "seat")

"""`ladder kit`: one zip for the students."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.output.terminal.layout import show, verbatim
from ladder.scaffold.kit import write_kit


@click.command()
@options.config
@click.option("--out", type=options.PATH, required=True, metavar="FILE.zip", help="Where to write it.")
@click.option(
    "--with", "with_bots", metavar="NAME", multiple=True, help="Add this house bot, with its source."
)
@options.overrides
def kit(config: Path, out: Path, with_bots: tuple[str, ...], overrides: tuple[str, ...]) -> None:
    wanted = [name.strip() for given in with_bots for name in given.split(",")]
    bots = write_kit(load_config(config, overrides), wanted, out)
    show(verbatim(f"Wrote {out}: ladder, its manual, the rules and limits, and {', '.join(bots)}."))

"""`ladder kit`: one zip for the students."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.course.kit import edited_bots, write_kit
from ladder.terminal.layout import show, verbatim
from ladder.terminal.streams import write_stderr


@click.command()
@options.config
@click.option(
    "--out", type=options.PATH, required=True, metavar="FILE.zip", help="Write the kit to this file."
)
@click.option(
    "--with",
    "with_bots",
    metavar="NAME",
    multiple=True,
    help="Include this house bot and its source code. You can repeat this option.",
)
@options.overrides
def kit(config: Path, out: Path, with_bots: tuple[str, ...], overrides: tuple[str, ...]) -> None:
    wanted = [name.strip() for given in with_bots for name in given.split(",")]
    loaded = load_config(config, overrides)
    bots = write_kit(loaded, wanted, out)
    for name in edited_bots(loaded, bots):
        write_stderr(f"Warning: The kit has {name} as ladder ships it, and not as this config has it.")
    show(verbatim(f"Wrote {out}: ladder, its manual, the rules and limits, and {', '.join(bots)}."))

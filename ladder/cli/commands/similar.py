"""`ladder similar`: leads to copied bots."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.course.similar import find_similar
from ladder.entrants.find import find_bot
from ladder.entrants.house_bots import house_bots
from ladder.scaffold.new_bot import code_for_all
from ladder.terminal.course import print_similarity
from ladder.terminal.progress import TerminalProgress


@click.command()
@options.config
@click.option(
    "--template",
    "templates",
    metavar="BOT",
    multiple=True,
    help="Ignore whatever the bots share with this starter code. You can repeat this option.",
)
@options.workers
@options.overrides
@options.as_json
def similar(
    config: Path, templates: tuple[str, ...], workers: str | None, overrides: tuple[str, ...], as_json: bool
) -> None:
    loaded = load_config(config, options.with_workers(overrides, workers))
    found = find_similar(
        loaded, house_bots(), code_for_all(), list(map(find_bot, templates)), TerminalProgress()
    )
    print_similarity(found, as_json)

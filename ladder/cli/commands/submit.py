"""`ladder submit`: enter a bot in a ladder."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.cli.commands.check import check_or_exit
from ladder.config.load import load_config
from ladder.entrants.find import find_bot, read_entry
from ladder.entrants.place import destination, put_in_place
from ladder.terminal.layout import show, verbatim


@click.command()
@click.argument("bot")
@options.to_config
@click.option("--replace", is_flag=True, help="Replace an entry that has the same name.")
def submit(bot: str, config: Path, replace: bool) -> None:
    entry = find_bot(bot)
    loaded = load_config(config)
    target, replaced = destination(entry, loaded, replace)
    check_or_exit(entry, loaded)
    put_in_place(read_entry(entry), target, replaced)
    show(verbatim(f"Entered as {target}; it plays in the next run."))

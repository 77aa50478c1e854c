"""`--with BOT`, which names a judge."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from ladder.cli.options import F
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.entrants.find import Entry, find_bot, find_entries
from ladder.entrants.house_bots import house_bots


def judge_option(purpose: str, required: bool = False) -> Callable[[F], F]:
    words = f"Use this bot {purpose}. It must define move_values, as thieves_solver and sticky_net do."
    return click.option("--with", "judge", metavar="BOT", required=required, help=words)


def find_judge(text: str, config: Config) -> Entry:
    """A path; else one of the config's bots; else a house bot."""
    entered = find_entries(config).entries
    is_taken = os.path.lexists(text) or text in (entry.name for entry in entered)
    if not is_taken and text.isidentifier() and (files := house_bots().get(text)):
        return Entry(text, "--with", Path(text), unpacked=files)
    try:
        return find_bot(text, entered)
    except UsageError as error:
        raise UsageError(*(f"--with {line.replace(': bots: ', ': ', 1)}" for line in error.args)) from None

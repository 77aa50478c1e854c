"""`ladder replay`: look at a stored match, or debug a bot on it."""

import os
import sys
from pathlib import Path

import click

from ladder.analysis.transcripts import game_of
from ladder.authoring.debug import bot_and_seat, check_may_debug, config_for, rerun
from ladder.cli import options
from ladder.store.locate import locate, read_store
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.replay import print_replay, print_rerun


@click.command(epilog=options.BOT_HELP)
@options.where
@click.argument("match", metavar="ID")
@click.option(
    "--seat", type=int, help="Show only what this seat knew. By default the hidden cards are shown too."
)
@click.option(
    "--bot",
    metavar="BOT",
    help="Run this bot in the seat given by --seat, until it chooses a move that differs from the record.",
)
@click.option(
    "--break",
    "break_at",
    type=int,
    metavar="STEP",
    help="Open the debugger at this step, in the bot given by --bot. The bot then runs with no sandbox.",
)
@click.option("--trust", is_flag=True, help="Allow --break to run a student's entry. Read its code first.")
def replay(
    where: Path, match: str, seat: int | None, bot: str | None, break_at: int | None, trust: bool
) -> None:
    if break_at is not None:
        if not bot:
            raise click.UsageError("--break needs --bot, the bot to debug.")
        _restart_with_fixed_hashes()
    with read_store(where) as store:
        manifest = store.manifest()
        record, conditions = store.find(match)
    game = game_of(conditions)
    options.check_seat(seat, game.players)
    if not bot:
        print_replay(game, record, seat)
        return
    config = config_for(where, manifest.settings, conditions)
    entry, seat = bot_and_seat(bot, config, record, seat)
    if break_at is not None and not trust:
        check_may_debug(entry, config, manifest, locate(where))
    outcome = rerun(entry, config, game, record, seat, break_at, TerminalProgress(ticks=True))
    print_rerun(game, record, entry.name, seat, outcome)
    if not outcome.is_same:
        raise SystemExit(1)


def _restart_with_fixed_hashes() -> None:
    """As in a bot's own process, or a bot that walks a set would play otherwise."""
    if os.environ.get("PYTHONHASHSEED") != "0" and os.name == "posix":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"})

"""`ladder check`: try one bot."""

from pathlib import Path

import click

from ladder.authoring.check import DEFAULT_MATCHES, check_bot
from ladder.cli import options
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.entrants.find import Entry, find_bot, find_entries
from ladder.terminal.check import print_check
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_json


@click.command(epilog=options.BOT_HELP)
@click.argument("bot")
@options.game_or_config
@click.option(
    "--matches",
    type=click.IntRange(1),
    default=DEFAULT_MATCHES,
    show_default=True,
    metavar="N",
    help="Play this many matches against random rivals. A slow bot stops after about 30 seconds.",
)
@click.option(
    "--profile", is_flag=True, help="Also show the bot's slowest functions, and how long it takes to load."
)
@options.as_json
def check(
    bot: str,
    game: str | None,
    config: Path | None,
    overrides: tuple[str, ...],
    matches: int,
    profile: bool,
    as_json: bool,
) -> None:
    loaded = options.load_game_or_config(game, config, overrides)
    check_or_exit(find_bot(bot, find_entries(loaded).entries), loaded, matches, as_json, profile)


def check_or_exit(
    entry: Entry,
    config: Config,
    matches: int = DEFAULT_MATCHES,
    as_json: bool = False,
    with_profile: bool = False,
) -> None:
    report = check_bot(entry, config, matches, TerminalProgress(ticks=True), with_profile)
    if as_json:
        write_json(report)
    if report.other_games is not None:
        plays = ", ".join(report.other_games) or "no game"
        raise UsageError(
            f"{entry.name} plays {plays}, not {report.game}; name that game, or change its `games`"
        )
    if not as_json:
        print_check(report, with_profile)
    if not report.ok:
        raise SystemExit(1)

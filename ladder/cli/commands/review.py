"""`ladder review`: the moves that cost a bot most."""

from pathlib import Path

import click
from msgspec.structs import replace

from ladder.analysis.transcripts import game_of
from ladder.authoring.debug import config_for, is_program
from ladder.cli import options
from ladder.entrants.find import find_entries
from ladder.review.judge import judge_in_workers
from ladder.review.losses import matches_to_review, sum_up
from ladder.store.locate import read_store
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.review import print_review
from ladder.terminal.streams import write_json

_SHOWN = 10


@click.command(epilog=f"{options.WHERE_HELP}\n\n{options.BOT_HELP}")
@options.where
@click.option(
    "--bot",
    metavar="NAME",
    required=True,
    help="Review the moves of the bot that has this name in the standings.",
)
@options.judge("to judge the moves", required=True)
@options.match
@click.option(
    "--top",
    type=click.IntRange(0),
    metavar="N",
    help=f"List this many moves. The default is {_SHOWN}, or every move with --json.",
)
@options.as_json
def review(where: Path, bot: str, judge: str, match: str | None, top: int | None, as_json: bool) -> None:
    with read_store(where) as store:
        settings = store.manifest().settings
        matches, conditions = matches_to_review(store, bot, match)
    game_of(conditions)  # fail now, if they cannot be replayed
    config, progress = config_for(where, settings, conditions), TerminalProgress(ticks=True)
    with judge_in_workers(judge, config, progress) as loaded:
        found = sum_up(bot, loaded.name, [record for record, _ in matches], loaded.review(matches, progress))
    if as_json:
        write_json(replace(found, blunders=found.blunders[:top]))
        return
    entry = next((one for one in find_entries(config).entries if one.name == bot), None)
    shown = replace(found, blunders=found.blunders[: _SHOWN if top is None else top])
    print_review(shown, where, entry.name if entry else None, can_break=not (entry and is_program(entry)))

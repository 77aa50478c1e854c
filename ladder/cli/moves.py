"""The commands that go move by move: `play`, `replay` and `review`."""

import os
import random
import sys
from contextlib import ExitStack, suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import click
from msgspec.structs import replace

from ladder.analysis.transcripts import game_of
from ladder.authoring.debug import bot_and_seat, check_may_debug, config_for, is_program, rerun
from ladder.authoring.human_match import play_with_human
from ladder.authoring.protocol_lines import entry_called, lines_sent
from ladder.cli import options
from ladder.config.model import Config, Settings
from ladder.course.who import bot_at, bot_in
from ladder.entrants.bot_argument import find_bot
from ladder.entrants.find import find_entries
from ladder.review.judge import judge_for_hints, judge_in_workers
from ladder.review.losses import matches_to_review, sum_up
from ladder.store.carried_matches import is_page, read_carried_matches
from ladder.store.locate import locate, read_store, replay_command
from ladder.terminal.board import result_lines
from ladder.terminal.human_player import HumanPlayer, Quit
from ladder.terminal.layout import show
from ladder.terminal.logs import print_logs
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.replay import print_replay, print_rerun
from ladder.terminal.review import print_review
from ladder.terminal.streams import write_data, write_json

_SHOWN = 10


@click.command(epilog=options.BOT_HELP)
@click.argument("bots", metavar="BOT...", nargs=-1)
@options.game_or_config
@click.option(
    "--seat",
    type=int,
    default=0,
    show_default=True,
    help="Take this seat yourself. Seats are numbered from 0.",
)
@click.option(
    "--seed",
    type=int,
    help="Deal from this seed, so that you can play the same cards again. By default each deal is new.",
)
@options.judge("to give you hints")
def play(
    bots: tuple[str, ...],
    game: str | None,
    config: Path | None,
    overrides: tuple[str, ...],
    seat: int,
    seed: int | None,
    judge: str | None,
) -> None:
    loaded = options.load_game_or_config(game, config, overrides, players=len(bots) + 1)
    players = loaded.settings.players
    options.check_seat(seat, players)
    if players > 1 and not bots:
        raise click.UsageError("Name a bot to play against, such as coin.")
    if len(bots) >= players:
        raise click.UsageError(f"There is room for {players - 1} beside you; name fewer bots.")
    entered = find_entries(loaded).entries
    named = [find_bot(bot_in(loaded, bot), entered) for bot in bots]
    rivals = list(islice(cycle(named), players - 1))
    if seed is None:
        seed = _default_seed(loaded, overrides)
    progress = TerminalProgress(ticks=True)
    with suppress(Quit), ExitStack() as stack:
        hints = None
        if judge:
            hints = stack.enter_context(judge_for_hints(judge, loaded, seat, progress))
        human = partial(HumanPlayer, seed=seed, judge=hints)
        result = play_with_human(rivals, loaded, seat, seed, human, progress)
        if faults := [entry for entry in result.log_entries if entry.kind]:
            print_logs("", faults)
        show("", *result_lines(result.record), "", f"For this deal again, add --seed {seed}.")


def _default_seed(config: Config, overrides: tuple[str, ...]) -> int:
    """A config's own seed would give the same deal every time, so only one from `--set` counts."""
    is_set = any(override.startswith("seed=") for override in overrides)
    if is_set and config.settings.seed != "secret":
        return config.settings.seed
    return random.randrange(10**6)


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
@click.option("--trust", is_flag=True, help="Allow --break to run someone else's entry. Read its code first.")
@click.option(
    "--protocol",
    is_flag=True,
    help="Print the JSON lines that a program in the seat given by --seat was sent, to pipe into it.",
)
@options.stored_game
def replay(
    where: Path,
    match: str,
    seat: int | None,
    bot: str | None,
    break_at: int | None,
    trust: bool,
    protocol: bool,
) -> None:
    if protocol and break_at is not None:
        raise click.UsageError("--protocol runs no bot, so there is nothing to --break; leave out one.")
    if protocol and seat is None and not bot:
        raise click.UsageError("--protocol prints what one seat was sent; say which, as in --seat 0.")
    if break_at is not None:
        if not bot:
            raise click.UsageError("--break needs --bot, the bot to debug.")
        _restart_with_fixed_hashes()
    manifest = None
    if is_page(where):
        carried = read_carried_matches(where)
        record, conditions = carried.find(match), carried.conditions
    else:
        with read_store(where) as store:
            manifest = store.manifest()
            record, conditions = store.find(match)
    game = game_of(conditions)
    options.check_seat(seat, game.players)
    if not (bot or protocol):
        print_replay(game, record, seat)
        return
    config = config_for(where, manifest.settings if manifest else Settings(), conditions)
    entry = None
    if bot:
        entry, seat = bot_and_seat(bot_at(where, bot), config, record, seat)
    assert seat is not None
    if protocol:
        entry = entry or entry_called(record.bots[seat], config, where)
        lines = lines_sent(entry, config, game, record, seat, TerminalProgress())
        write_data(line.decode().removesuffix("\n") for line in lines)
        return
    assert entry
    if break_at is not None and manifest and not trust:
        check_may_debug(entry, config, manifest, locate(where))
    outcome = rerun(entry, config, game, record, seat, break_at, TerminalProgress(ticks=True))
    print_rerun(game, record, entry.name, seat, outcome)
    if not outcome.is_same:
        raise SystemExit(1)


def _restart_with_fixed_hashes() -> None:
    """As in a bot's own process, or a bot that walks a set would play otherwise."""
    if os.environ.get("PYTHONHASHSEED") != "0" and os.name == "posix":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"})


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
@options.stored_game
@options.as_json
def review(where: Path, bot: str, judge: str, match: str | None, top: int | None, as_json: bool) -> None:
    bot = bot_at(where, bot)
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
    shown = replace(found, blunders=found.blunders[: _SHOWN if top is None else top])
    command = replay_command(where, conditions.game)
    entry = entry_called(bot, config, where)
    is_found_by_name = config.bots and entry and entry.name == bot  # which takes a config as WHERE
    can_break = not (entry and is_program(entry))
    print_review(shown, command, bot if is_found_by_name else None, can_break)

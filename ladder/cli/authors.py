"""Commands for those who write bots."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from ladder.authoring.submit import install
from ladder.cli import options

if TYPE_CHECKING:
    from ladder.config.model import Config, Entry

_BOT = "A bot is a path, with params if wanted: search.py:c=0.7,depth=3"
_CHECK_MATCHES = 40


@click.command()
@click.argument("name")
@click.option("--game", required=True, help="See `ladder games`.")
def new(name: str, game: str) -> None:
    """Write NAME.py, a commented bot that works."""
    import shlex

    from ladder.games.registry import find_game
    from ladder.output.terminal.layout import show, verbatim
    from ladder.scaffold.new_bot import write_bot

    kind = find_game(game)
    path = write_bot(name, kind)
    show(
        verbatim(f"Wrote {path}. Next:"),
        verbatim(f"  ladder check {shlex.quote(str(path))} --game {kind.name}"),
    )


def _check(entry: Entry, config: Config, matches: int, as_json: bool) -> None:
    """Exits unless the bot passes."""
    from ladder.authoring.check import check as check_bot
    from ladder.core.errors import UsageError
    from ladder.output.streams import write_json
    from ladder.output.terminal.check import print_check
    from ladder.output.terminal.progress import TerminalProgress

    found = check_bot(entry, config, matches, TerminalProgress())
    if as_json:
        write_json(found)
    if found.other_games is not None:
        plays = ", ".join(found.other_games) or "no game"
        raise UsageError(
            f"{entry.name} plays {plays}, not {found.game}; name that game, or change its `games`"
        )
    if not as_json:
        print_check(found)
    if not found.ok:
        raise SystemExit(1)


@click.command(epilog=_BOT)
@click.argument("bot")
@options.setup
@click.option("--matches", type=click.IntRange(1), default=_CHECK_MATCHES, show_default=True, metavar="N")
@options.as_json
def check(
    bot: str, game: str | None, config: Path | None, overrides: tuple[str, ...], matches: int, as_json: bool
) -> None:
    """Try a bot as the ladder would."""
    from ladder.config.entries import find_bot

    loaded = options.load_setup(game, config, overrides)
    _check(find_bot(bot, loaded.bots), loaded, matches, as_json)


@click.command()
@click.argument("bot")
@click.option(
    "--to", "config", type=options.PATH, required=True, metavar="CONFIG", help="The ladder to enter."
)
@click.option("--replace", is_flag=True, help="Replace the bot of the same name.")
def submit(bot: str, config: Path, replace: bool) -> None:
    """Check a bot, and copy it to where a config's glob finds it."""
    from ladder.authoring.submit import destination
    from ladder.config.entries import read_argument
    from ladder.config.load import load_config
    from ladder.output.terminal.layout import show, verbatim

    entry, loaded = read_argument(bot), load_config(config, with_bots=False)
    target, replaced = destination(entry, loaded, replace)
    _check(entry, loaded, _CHECK_MATCHES, as_json=False)
    install(entry, target, replaced)
    show(verbatim(f"Entered as {target}; it plays in the next run."))


@click.command(epilog=_BOT)
@click.argument("new")
@click.argument("old")
@options.setup
@click.option(
    "--elo0",
    type=click.FloatRange(-100, 100),
    default=0.0,
    show_default=True,
    help="A gain too small to count.",
)
@click.option(
    "--elo1", type=click.FloatRange(-100, 100), default=20.0, show_default=True, help="A gain worth finding."
)
@click.option(
    "--model", type=click.Choice(["normalised", "logistic"]), default="normalised", help="Of those two."
)
@click.option(
    "--error-rate", type=click.FloatRange(1e-6, 0.4), default=0.05, show_default=True, help="Of each kind."
)
@click.option("--max-deals", type=click.IntRange(1), default=5000, show_default=True, metavar="N")
@options.workers
@options.as_json
def compare(
    new: str,
    old: str,
    game: str | None,
    config: Path | None,
    overrides: tuple[str, ...],
    elo0: float,
    elo1: float,
    model: Literal["normalised", "logistic"],
    error_rate: float,
    max_deals: int,
    workers: str | None,
    as_json: bool,
) -> None:
    """Is NEW stronger than OLD? Exits 0 only if so."""
    from ladder.authoring.compare import compare as compare_bots
    from ladder.config.entries import find_bot
    from ladder.output.streams import write_json
    from ladder.output.terminal.compare import print_comparison
    from ladder.output.terminal.progress import TerminalProgress
    from ladder.rating.sprt import SequentialTest

    if not elo0 < elo1:
        raise click.UsageError("--elo1 must be greater than --elo0.")
    loaded = options.load_setup(game, config, options.with_workers(overrides, workers))
    bots = find_bot(new, loaded.bots), find_bot(old, loaded.bots)
    result = compare_bots(
        *bots, loaded, SequentialTest(elo0, elo1, error_rate, model), max_deals, TerminalProgress("deals")
    )
    (write_json if as_json else print_comparison)(result)
    raise SystemExit(result.verdict != "stronger")


@click.command(epilog=_BOT)
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@options.setup
@click.option("--seat", type=int, default=0, show_default=True, help="Yours.")
@click.option("--seed", type=int, help="The same seed gives the same deal; by default, a new one.")
def play(
    bots: tuple[str, ...],
    game: str | None,
    config: Path | None,
    overrides: tuple[str, ...],
    seat: int,
    seed: int | None,
) -> None:
    """Play against bots in the terminal."""
    from contextlib import suppress
    from itertools import cycle, islice
    from random import randrange

    from ladder.authoring.human_match import play_with_human
    from ladder.config.entries import find_bot
    from ladder.output.terminal.board import result_lines
    from ladder.output.terminal.human_player import HumanPlayer, Quit
    from ladder.output.terminal.layout import show
    from ladder.output.terminal.logs import print_logs
    from ladder.output.terminal.progress import TerminalProgress

    loaded = options.load_setup(game, config, overrides, len(bots) + 1)
    players = loaded.settings.players
    options.check_seat(seat, players)
    if len(bots) >= players:
        raise click.UsageError(f"There is room for {players - 1} beside you; name fewer bots.")
    rivals = list(islice(cycle([find_bot(bot, loaded.bots) for bot in bots]), players - 1))
    if seed is None:
        is_set = any(override.startswith("seed=") for override in overrides)
        seed = int(loaded.settings.seed) if is_set and loaded.settings.seed != "secret" else randrange(10**6)
    with suppress(Quit):
        played = play_with_human(rivals, loaded, seat, seed, HumanPlayer, TerminalProgress())
        if faults := [log_entry for log_entry in played.log_entries if log_entry.kind]:
            print_logs("", faults)
        show("", *result_lines(played.record), "", f"For this deal again, add --seed {seed}.")


@click.command(epilog=_BOT)
@options.where
@click.argument("match", metavar="ID")
@click.option("--seat", type=int, help="Show only what this seat knew; by default, all is revealed.")
@click.option(
    "--bot", help="Run this bot in that seat, here and without limits, up to its first different move."
)
@click.option("--break", "break_at", type=int, metavar="STEP", help="With --bot: open the debugger there.")
def replay(where: Path, match: str, seat: int | None, bot: str | None, break_at: int | None) -> None:
    """Step through a stored match, or run a bot on it."""
    if break_at is not None and not bot:
        raise click.UsageError("--break needs --bot, the bot to debug.")
    if bot and os.environ.get("PYTHONHASHSEED") != "0" and os.name == "posix":
        # As in a seat's process, or a bot that walks a set would play otherwise.
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"})
    from ladder.analysis.transcripts import game_of
    from ladder.authoring.debug import rerun, seat_bot
    from ladder.output.terminal.replay import print_replay, print_rerun
    from ladder.store.locate import read_store

    with read_store(where) as store:
        manifest, (record, conditions) = store.manifest(), store.find(match)
    game = game_of(conditions)
    options.check_seat(seat, game.players)
    if not bot:
        print_replay(game, record, seat)
        return
    entry, seat = seat_bot(bot, where, record, seat)
    outcome = rerun(entry, game, record, seat, (conditions.limits or manifest.settings.limits).move, break_at)
    print_rerun(game, record, entry.name, seat, outcome)
    raise SystemExit(not outcome.is_same)

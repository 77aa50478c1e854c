"""`ladder play`: a person against bots."""

import random
from contextlib import ExitStack, suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import click

from ladder.authoring.human_match import play_with_human
from ladder.cli import options
from ladder.config.model import Config
from ladder.entrants.find import find_bot, find_entries
from ladder.review.judge import judge_for_hints
from ladder.terminal.board import result_lines
from ladder.terminal.human_player import HumanPlayer, Quit
from ladder.terminal.layout import show
from ladder.terminal.logs import print_logs
from ladder.terminal.progress import TerminalProgress


@click.command(epilog=options.BOT_HELP)
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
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
    if len(bots) >= players:
        raise click.UsageError(f"There is room for {players - 1} beside you; name fewer bots.")
    entered = find_entries(loaded).entries
    named = [find_bot(bot, entered) for bot in bots]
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

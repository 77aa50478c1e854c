"""Arguments and options that several commands share."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from ladder.config.load import load_config
from ladder.config.model import Config
from ladder.config.scalars import seconds
from ladder.games.registry import allow_game, find_game

F = TypeVar("F", bound=Callable[..., Any])

BOT_HELP = (
    "Give a bot by its path, or by the name of a house bot or of a bot that the config enters. To set its"
    " parameters, add them after a colon, as in search.py:c=0.7,depth=3."
)
WHERE_HELP = (
    "WHERE says which results to use. Give the config, its output folder, or the ladder.db in that folder."
)
PATH = click.Path(path_type=Path, readable=False)

where = click.argument("where", type=PATH)
config = click.argument("config", type=PATH)
to_config = click.option(
    "--to",
    "config",
    type=PATH,
    required=True,
    metavar="CONFIG",
    help="Enter the ladder that this config describes.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
form = click.option(
    "--format",
    "form",
    type=click.Choice(("table", "markdown", "csv", "json"), False),
    default="table",
    show_default=True,
    help="Print the result in this format.",
)
match = click.option(
    "--match", metavar="ID", help="Use only this match. The first few characters of its id are enough."
)
overrides = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="Override a key of the config, as in limits.move=2s. You can repeat this option.",
)
workers = click.option(
    "--workers", metavar="N", help="Run this many worker processes. The default is one for each usable CPU."
)


def _read_columns(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    columns = {}
    for item in (item for text in given for item in re.split(r",\s*(?=\w+\s*=)", text)):
        kind, _, heading = (part.strip() for part in item.partition("="))
        if not heading:
            raise click.BadParameter("write KIND=HEADING, as in id=Matrikel")
        columns[kind.lower()] = heading
    return columns


columns = click.option(
    "--columns",
    multiple=True,
    metavar="KIND=HEADING",
    callback=_read_columns,
    help="Say what a column of the roster holds, as in id=Matrikel,name=Nom. Later commands remember it.",
)


def _allow_games(context: click.Context, option: click.Parameter, games: tuple[str, ...]) -> None:
    for game in games:
        allow_game(game)


stored_game = click.option(
    "--game",
    metavar="GAME",
    multiple=True,
    expose_value=False,
    callback=_allow_games,
    help="Load this game for the stored matches. Without their config, a file or a library's game needs it."
    " You can repeat this option.",
)


def choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def match_filters(command: F) -> F:
    """`--bot`, `--against` and `--result`, for a `MatchFilter`."""
    bot = click.option(
        "--bot", metavar="NAME", help="Keep only the matches that this bot, or this student's bot, played."
    )
    against = click.option("--against", metavar="NAME", help="Keep only the matches against this bot.")
    result = click.option(
        "--result",
        type=choice("won", "drawn", "lost", "forfeited"),
        help="Keep only the matches in which the bot named by --bot had this result.",
    )
    return bot(against(result(command)))


def game_or_config(command: F) -> F:
    """`--game`, `--config` and `--set`, for `load_game_or_config`."""
    game = click.option(
        "--game",
        metavar="GAME",
        help="Use this game, by its name or its path, with its default rules and limits. For more seats, add"
        " --set players=4.",
    )
    config = click.option("--config", type=PATH, help="Take the game, rules and limits from this config.")
    return game(config(overrides(command)))


def load_game_or_config(
    game: str | None, config: Path | None, overrides: Sequence[str], players: int | None = None
) -> Config:
    """With `--game`, the table has as nearly `players` seats as that game allows."""
    if config and not game:
        return load_config(config, overrides)
    if config or not game:
        raise click.UsageError("Give either --game (see `ladder games`) or --config.")
    seats = find_game(game).seats
    if (wanted := players) is not None:
        players = min(seats, key=lambda number: (number < wanted, abs(number - wanted)))
    return load_config({"game": game, "players": players}, overrides)


def worker_count(workers: str | None) -> int | None:
    if not workers or workers == "auto":
        return None
    if not (workers.isdecimal() and 1 <= int(workers[:9]) <= 1024):
        raise click.BadParameter("give a number from 1 to 1024, or auto", param_hint="--workers")
    return int(workers[:9])


def with_workers(overrides: Sequence[str], workers: str | None) -> list[str]:
    return [*overrides, f"workers={worker_count(workers) or 'auto'}"] if workers else list(overrides)


def check_seat(seat: int | None, players: int) -> None:
    if seat is not None and not 0 <= seat < players:
        raise click.BadParameter(f"the seats are 0 to {players - 1}", param_hint="--seat")


def parse_duration(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        value = seconds(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if value < 0:
        raise click.BadParameter("it cannot be negative")
    return value


def judge(purpose: str, required: bool = False) -> Callable[[F], F]:
    words = f"Use this bot {purpose}. It must define move_values, as thieves_solver and sticky_net do."
    return click.option("--with", "judge", metavar="BOT", required=required, help=words)

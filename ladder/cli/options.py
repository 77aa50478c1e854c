"""Arguments and options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from ladder.config.model import Config

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
where = click.argument("where", type=PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
overrides = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="Override a config key, as in limits.move=2s.",
)
workers = click.option("--workers", metavar="N", help="Matches at once; by default, one for each usable CPU.")


def setup(command: F) -> F:
    game = click.option("--game", help="The game, with its defaults; for more seats, add --set players=4.")
    config = click.option("--config", type=PATH, help="Take the game, rules and limits from this config.")
    return game(config(overrides(command)))


def load_setup(
    game: str | None, config: Path | None, overrides: Sequence[str], players: int | None = None
) -> Config:
    from ladder.config.load import load_config
    from ladder.games.registry import find_game

    if bool(game) == bool(config):
        raise click.UsageError("Give either --game (see `ladder games`) or --config.")
    if game:
        seats = find_game(game).seats
        players = players and max(seats[0], min(seats[-1], players))
    return load_config(config or {"game": game, "players": players}, overrides, with_bots=False)


def with_workers(overrides: Sequence[str], workers: str | None) -> list[str]:
    if workers and workers != "auto" and not (workers.isdecimal() and 1 <= int(workers[:9]) <= 1024):
        raise click.BadParameter("give a number from 1 to 1024, or auto", param_hint="--workers")
    return [*overrides, f"workers={workers}"] if workers else list(overrides)


def check_seat(seat: int | None, players: int) -> None:
    if seat is not None and not 0 <= seat < players:
        raise click.BadParameter(f"the seats are 0 to {players - 1}", param_hint="--seat")

"""`ladder games`: list the games."""

import click

from ladder.core.errors import UsageError
from ladder.games.registry import find_game, game_names
from ladder.terminal.games import print_game
from ladder.terminal.streams import write_stderr


@click.command()
def games() -> None:
    for name in game_names():
        try:
            print_game(find_game(name))
        except UsageError as broken_plug_in:
            write_stderr(f"Warning: {broken_plug_in}")

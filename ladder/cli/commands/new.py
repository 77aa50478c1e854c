"""`ladder new`: start a bot."""

import shlex

import click

from ladder.games.registry import find_game
from ladder.output.terminal.layout import show, verbatim
from ladder.scaffold.new_bot import write_bot


@click.command()
@click.argument("name")
@click.option("--game", required=True, help="See `ladder games`.")
def new(name: str, game: str) -> None:
    kind = find_game(game)
    path = write_bot(name, kind)
    show(verbatim(f"Wrote {path}. Next:"))
    show(verbatim(f"  ladder check {shlex.quote(str(path))} --game {kind.name}"))

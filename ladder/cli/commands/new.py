"""`ladder new`: start a bot."""

import shlex

import click

from ladder.cli import options
from ladder.games.registry import find_game
from ladder.runtime.toolchains import LANGUAGES, find_toolchain
from ladder.scaffold.new_bot import write_bot
from ladder.terminal.layout import show, verbatim
from ladder.terminal.streams import write_stderr


@click.command()
@click.argument("name")
@click.option(
    "--game", metavar="GAME", required=True, help="Write a bot for this game. `ladder games` lists the games."
)
@click.option(
    "--language",
    type=options.choice("python", *LANGUAGES),
    default="python",
    help="Write the bot in this language. A Python bot is the file NAME.py, and any other is a folder.",
)
def new(name: str, game: str, language: str) -> None:
    kind = find_game(game)
    path = write_bot(name, kind, language)
    if language in LANGUAGES and not find_toolchain(language):
        write_stderr(f"Warning: to play here, it needs {LANGUAGES[language][0]} on the PATH.")
    show(verbatim(f"Wrote {path}. Next:"))
    show(verbatim(f"  ladder check {shlex.quote(str(path))} --game {kind.name}"))

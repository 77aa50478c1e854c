"""The commands to start with: `init`, `new` and `games`."""

import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from ladder.authoring.game_check import check_whole_game
from ladder.cli import options
from ladder.core.errors import UsageError
from ladder.core.formatting import count
from ladder.core.times import read_deadline
from ladder.games.registry import find_game, game_names, origin_of
from ladder.github.ladders import SET_SECRET
from ladder.runtime.toolchains import LANGUAGES, find_toolchain
from ladder.scaffold.new_bot import write_bot, write_game
from ladder.scaffold.new_ladder import make_ladder
from ladder.terminal.installation import print_game, print_game_check, print_other_games
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_stderr, write_warnings


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--github", is_flag=True, help="Add workflows that check, play and publish on GitHub.")
@click.option(
    "--course", is_flag=True, help="Set up a course, with a roster and configs for practice and for marking."
)
@click.option(
    "--contest", is_flag=True, help="Set up a contest for `ladder host`, with a deadline and a final."
)
@click.option(
    "--deadline",
    metavar="TIME",
    help="Close the contest at this time, as in '2027-03-01 17:00 +01:00'. The default is in four weeks.",
)
def init(folder: Path, github: bool, course: bool, contest: bool, deadline: str | None) -> None:
    if contest and (github or course):
        raise click.UsageError(
            "A contest is hosted by itself, so --contest goes with neither --course nor --github."
        )
    if deadline is not None and not contest:
        raise click.UsageError("--deadline is for a contest; add --contest.")
    closing_time = _closing_time(deadline) if contest else None
    written, kept = make_ladder(folder, github, course, closing_time)
    for path in kept:
        show(verbatim(f"Kept your own {path}.", "yellow"))
    go_there = "" if folder.samefile(".") else f"cd {shlex.quote(str(folder))} && "
    show(verbatim(f"Wrote {count(len(written), 'file')} in {folder.resolve()}. Next:"))
    if closing_time:
        show(verbatim(f"  {go_there}ladder entries invite configs/contest.yaml"))
        show(verbatim("  ladder host configs/contest.yaml"))
        show(verbatim("The deadline is in configs/contest.yaml, and README.md has the steps after it."))
    elif course:
        show(verbatim(f"  save the class list as {folder / 'roster.csv'}, and follow {folder / 'README.md'}"))
    else:
        show(verbatim(f"  {go_there}ladder run configs/quick.yaml"))
    if github:
        show("Then push it, set the repository's Pages source to GitHub Actions, and give it a secret:")
        show(verbatim(f"  {SET_SECRET}"))


def _closing_time(text: str | None) -> datetime:
    try:
        return read_deadline(text or f"{datetime.now(UTC) + timedelta(weeks=4):%Y-%m-%d} UTC")
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--deadline") from None


@click.command()
@click.argument("name")
@click.option(
    "--kind",
    type=options.choice("bot", "game"),
    default="bot",
    help="Give game to write a small card game as NAME.py, which you can turn into your own.",
)
@click.option("--game", metavar="GAME", help="Write a bot for this game. `ladder games` lists the games.")
@click.option(
    "--language",
    type=options.choice("python", *LANGUAGES),
    default="python",
    help="Write the bot in this language. A Python bot is the file NAME.py, and any other is a folder.",
)
def new(name: str, kind: str, game: str | None, language: str) -> None:
    if kind == "game":
        if game or language != "python":
            raise click.UsageError(
                "A new game is in Python, and stands alone; leave out --game and --language."
            )
        _new_game(name)
    elif game:
        _new_bot(name, game, language)
    else:
        raise click.UsageError("Say which game the bot is for, as in --game thieves; or give --kind game.")


def _new_game(name: str) -> None:
    path = write_game(name)
    game = shlex.quote(f"./{path}")
    show(verbatim(f"Wrote {path}. Next:"))
    show(verbatim(f"  ladder games --check {game}"), verbatim(f"  ladder play coin --game {game}"))


def _new_bot(name: str, game: str, language: str) -> None:
    kind = find_game(game)
    path = write_bot(name, kind, language)
    if language in LANGUAGES and not find_toolchain(language):
        write_stderr(f"Warning: to play here, it needs {LANGUAGES[language][0]} on the PATH.")
    named = game if origin_of(kind).path else kind.name
    show(verbatim(f"Wrote {path}. Next:"))
    show(verbatim(f"  ladder check {shlex.quote(str(path))} --game {shlex.quote(named)}"))


@click.command()
@click.option(
    "--check",
    "game",
    metavar="GAME",
    help="Play random matches of this game, to test that it keeps the contract.",
)
def games(game: str | None) -> None:
    if game is not None:
        kind = find_game(game)
        print_game(kind)
        print_game_check(check_whole_game(kind, TerminalProgress()))
        return
    for name in game_names():
        try:
            print_game(find_game(name))
        except UsageError as broken_plug_in:
            write_warnings(broken_plug_in.args)
    print_other_games()

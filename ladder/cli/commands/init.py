"""`ladder init`: start a ladder."""

import shlex
from pathlib import Path

import click

from ladder.cli import options
from ladder.core.formatting import count
from ladder.github.ladders import SET_SECRET
from ladder.scaffold.new_ladder import make_ladder
from ladder.terminal.layout import show, verbatim


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--github", is_flag=True, help="Add workflows that check, play and publish on GitHub.")
@click.option(
    "--course", is_flag=True, help="Set up a course, with a roster and configs for practice and for marking."
)
def init(folder: Path, github: bool, course: bool) -> None:
    written, kept = make_ladder(folder, github, course)
    for path in kept:
        show(verbatim(f"Kept your own {path}.", "yellow"))
    go_there = "" if folder.samefile(".") else f"cd {shlex.quote(str(folder))} && "
    show(verbatim(f"Wrote {count(len(written), 'file')} in {folder.resolve()}. Next:"))
    if course:
        show(verbatim(f"  save the class list as {folder / 'roster.csv'}, and follow {folder / 'README.md'}"))
    else:
        show(verbatim(f"  {go_there}ladder run configs/quick.yaml"))
    if github:
        show("Then push it, set the repository's Pages source to GitHub Actions, and give it a secret:")
        show(verbatim(f"  {SET_SECRET}"))

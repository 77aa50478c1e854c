"""`ladder merge`: join shards."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.terminal.standings import print_standings
from ladder.terminal.streams import write_stderr
from ladder.tournament.merge import merge_shards


@click.command(epilog="OUT is the folder for the joined results. Each WHERE is one shard's output folder.")
@click.argument("out", type=options.PATH)
@click.argument("shards", metavar="WHERE...", type=options.PATH, nargs=-1, required=True)
def merge(out: Path, shards: tuple[Path, ...]) -> None:
    standings = merge_shards(out, shards)
    if not standings.complete:
        missing = standings.planned - standings.matches
        cure = f"merge the other shards, or play them with `ladder run CONFIG --output {out}`"
        write_stderr(f"{missing:,} matches are missing; {cure}.")
    print_standings(standings)

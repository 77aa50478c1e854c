"""`ladder serve`: the report, live, and matches to play in a browser."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_data, write_stderr
from ladder.web.server import serve_ladder


@click.command(epilog=f"{options.WHERE_HELP} To play against the bots, give the config.")
@options.where
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="Listen on this port. Give 0 to take any free port.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="Listen on this address. Give 0.0.0.0 to let other machines connect.",
)
@options.overrides
@options.judge("to draw the expected score along each replay")
def serve(where: Path, port: int, host: str, overrides: tuple[str, ...], judge: str | None) -> None:
    def announce(address: str) -> None:
        write_data([address])
        write_stderr("Open that in a browser. Ctrl-C stops the server.")

    serve_ladder(where, overrides, host or "127.0.0.1", port, judge, TerminalProgress(), announce)

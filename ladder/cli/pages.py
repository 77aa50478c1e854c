"""The commands that show results in a browser: `report`, `serve` and `host`."""

import sys
from contextlib import ExitStack
from pathlib import Path

import click

from ladder.authoring.debug import config_for
from ladder.cli import options
from ladder.review.judge import judge_in_workers
from ladder.store.locate import locate
from ladder.store.store import open_store
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_data, write_stderr
from ladder.web.site import write_site


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--match", "matches", metavar="ID", multiple=True, help="Add a replay of this match.")
@options.judge("to draw the expected score along each replay")
@options.stored_game
def report(where: Path, matches: tuple[str, ...], judge: str | None) -> None:
    output, progress = locate(where), TerminalProgress()
    with open_store(output.store) as store, ExitStack() as stack:
        review = None
        if judge:
            config = config_for(where, store.manifest().settings, store.manifest().conditions)
            review = stack.enter_context(judge_in_workers(judge, config, progress)).score_lines
        added = write_site(store, output.report, matches, progress, review=review)
    show(verbatim(str(output.report / "index.html")))
    # Scripts take the standard output for that one path.
    for page in added:
        show(verbatim(str(page)), stream=sys.stderr)


_port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="Listen on this port. Give 0 to take any free port.",
)


@click.command(epilog=f"{options.WHERE_HELP} To play against the bots, give the config.")
@options.where
@_port
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="Listen on this address. Give 0.0.0.0 to let other machines connect.",
)
@options.overrides
@options.judge("to draw the expected score along each replay")
@options.stored_game
def serve(where: Path, port: int, host: str, overrides: tuple[str, ...], judge: str | None) -> None:
    from ladder.web.server import serve_ladder  # noqa: PLC0415 (`report` does without Flask)

    def announce(address: str) -> None:
        write_data([address])
        write_stderr("Open that in a browser. Ctrl-C stops the server.")

    serve_ladder(where, overrides, host or "127.0.0.1", port, judge, TerminalProgress(), announce)


@click.command()
@options.config
@_port
@click.option(
    "--host",
    "address",
    default="127.0.0.1",
    show_default=True,
    help="Listen on this address. Any but this machine's own needs --behind-tls-proxy.",
)
@click.option(
    "--behind-tls-proxy", is_flag=True, help="Say that only a proxy with TLS can reach that address."
)
@options.workers
@options.overrides
@options.judge("to draw the expected score along each replay")
def host(
    config: Path,
    port: int,
    address: str,
    behind_tls_proxy: bool,
    workers: str | None,
    overrides: tuple[str, ...],
    judge: str | None,
) -> None:
    from ladder.web.hosted.server import Listening, host_ladder  # noqa: PLC0415 (`report` does without Flask)

    def announce(listening_at: str) -> None:
        write_data([listening_at])
        write_stderr("`ladder entries invite` makes the entrants' links. Ctrl-C stops the server.")

    at = Listening(address or "127.0.0.1", port, behind_tls_proxy)
    host_ladder(config, options.with_workers(overrides, workers), at, judge, TerminalProgress(), announce)

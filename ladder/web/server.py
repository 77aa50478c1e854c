"""Listen until the command is stopped."""

import logging
import select
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from flask import Flask
from waitress.server import create_server

from ladder.authoring.debug import config_for
from ladder.config.load import load_config
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.network import is_loopback
from ladder.core.progress import ProgressListener
from ladder.entrants.admission import check_trust
from ladder.entrants.find import Entry
from ladder.entrants.set_up import in_own_processes
from ladder.review.judge import BackgroundJudge
from ladder.runtime.isolation import choose_runtime
from ladder.runtime.room import spare_files
from ladder.store.folder import OutputFolder
from ladder.store.locate import is_config, locate, read_store
from ladder.web.app import Views
from ladder.web.live_report import LiveReport
from ladder.web.lobby import Lobby

_THREADS = 32  # half of them may be waiting for the register
_MOST_CONNECTIONS = 2500  # a browser may open six
_MOST_WITHOUT_POLL = 500  # on Windows, whose `select` takes no more
_FILES_FOR_THE_REST = 100
_TURN_SECONDS = 0.0005  # a request waits so long after each system call, while a new edition is being made
_IDLE_SECONDS = 20  # after which a connection is closed


class Listener:
    def __init__(self, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family, backlog=1024)
        except (OSError, UnicodeError, TypeError) as error:
            why = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            cure = "choose another --port (0 takes a free one), or a --host that is this machine's"
            raise UsageError(f"cannot listen on {host}, port {port} ({why}); {cure}") from None
        shown = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.address = f"http://{shown}:{self._socket.getsockname()[1]}"

    def close(self) -> None:
        self._socket.close()

    def serve(self, app: Flask, longest_body: int = 2**16, **options: Any) -> None:
        """`options` are Waitress's."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait
        sys.setswitchinterval(_TURN_SECONDS)
        most = _MOST_CONNECTIONS if hasattr(select, "poll") else _MOST_WITHOUT_POLL
        create_server(
            app,
            sockets=[self._socket],
            threads=_THREADS,
            max_request_body_size=longest_body,
            connection_limit=max(
                10, min(most, spare_files(most + _FILES_FOR_THE_REST) - _FILES_FOR_THE_REST)
            ),
            asyncore_use_poll=True,
            channel_timeout=_IDLE_SECONDS,
            cleanup_interval=5,
            **options,
        ).run()


class Sources(NamedTuple):
    """What the pages are made from."""

    report: LiveReport
    lobby: Lobby | None
    reviews: BackgroundJudge | None


@contextmanager
def open_sources(
    where: Path, config: Config | None, judge: str | None, progress: ProgressListener, is_hosted: bool = False
) -> Iterator[Sources]:
    output = OutputFolder(config.output) if config else locate(where)
    with ExitStack() as stack:
        lobby = reviews = None
        if config:
            lobby = stack.enter_context(closing(Lobby(config, progress)))
            _tell_of_isolation(list(lobby.rivals(None).values()), in_own_processes(config), progress)
        if judge:
            reviews = stack.enter_context(
                closing(BackgroundJudge(judge, config or _stored_config(where), progress))
            )
        report = stack.enter_context(closing(LiveReport(output.store, progress, is_hosted)))
        report.start()
        yield Sources(report, lobby, reviews)


def serve_ladder(
    where: Path,
    overrides: tuple[str, ...],
    host: str,
    port: int,
    judge: str | None,
    progress: ProgressListener,
    announce: Callable[[str], None],
) -> None:
    """A config need not have been run yet. `announce` is given the address, once requests are taken."""
    if overrides and not is_config(where):
        raise UsageError(f"--set changes a config, and {where} is none; leave it out")
    config = load_config(where, overrides) if is_config(where) else None
    if config:
        OutputFolder(config.output).check_config(config.file)
    with closing(Listener(host, port)) as listener, open_sources(where, config, judge, progress) as sources:
        app = Views(config.settings.name if config else "ladder", *sources).make_app(host)
        announce(f"{listener.address}/")
        if not is_loopback(host):
            playing = ", and play against the bots" if config else ""
            progress.notify(f"Warning: anyone who can reach this machine can see every match{playing}.")
        listener.serve(app)


def _tell_of_isolation(rivals: list[Entry], config: Config, progress: ProgressListener) -> None:
    """Now, and not only when a match is refused. The pages are served either way."""
    runtime = choose_runtime(config)
    try:
        check_trust(rivals, config, runtime, progress)
    except UsageError as refusal:
        for line in ("Some of the bots cannot be played against here.", *refusal.args):
            progress.notify(line)


def _stored_config(where: Path) -> Config:
    with read_store(where) as store:
        return config_for(where, store.manifest().settings, store.manifest().conditions)

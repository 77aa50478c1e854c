"""Listen until the command is stopped."""

import logging
import socket
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from waitress.server import create_server

from ladder.authoring.debug import config_for
from ladder.config.load import load_config
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.entrants.admission import check_trust
from ladder.entrants.find import Entry
from ladder.entrants.set_up import in_own_processes
from ladder.review.judge import BackgroundJudge
from ladder.runtime.isolation import choose_runtime
from ladder.store.folder import OutputFolder
from ladder.store.locate import is_config, locate, read_store
from ladder.web.app import make_app
from ladder.web.guard import is_loopback
from ladder.web.live_report import LiveReport
from ladder.web.lobby import Lobby

_THREADS = 8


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
    output = OutputFolder(config.output) if config else locate(where)
    if config:
        output.check_config(config.file)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        lobby = None
        if config:
            lobby = stack.enter_context(closing(Lobby(config, progress)))
            _tell_of_isolation(list(lobby.rivals(None).values()), in_own_processes(config), progress)
        reviews = None
        if judge:
            judged = config or _stored_config(where)
            reviews = stack.enter_context(closing(BackgroundJudge(judge, judged, progress)))
        report = stack.enter_context(closing(LiveReport(output.store, progress)))
        report.start()
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait
        app = make_app(config.settings.name if config else "ladder", host, report, lobby, reviews)
        server = create_server(app, sockets=[listener], threads=_THREADS, max_request_body_size=2**16)
        shown = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        announce(f"http://{shown}:{listener.getsockname()[1]}/")
        if not is_loopback(host):
            playing = ", and play against the bots" if config else ""
            progress.notify(f"Warning: anyone who can reach this machine can see every match{playing}.")
        server.run()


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


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        why = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        cure = "choose another --port (0 takes a free one), or a --host that is this machine's"
        raise UsageError(f"cannot listen on {host}, port {port} ({why}); {cure}") from None

"""Start a hosted ladder: its web process, and the runner beside it."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from filelock import FileLock, Timeout
from msgspec.structs import replace

from ladder.config.load import load_config
from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.core.network import is_loopback
from ladder.core.progress import ProgressListener
from ladder.course.arrivals import claim_for_the_game
from ladder.course.enrolment import enrolment
from ladder.entrants.entries_folder import register_folder
from ladder.games.own_game import copy_game, has_same_files
from ladder.hosting.live_register import LiveRegister
from ladder.hosting.requirements import check_can_be_hosted
from ladder.hosting.supervisor import Supervisor
from ladder.runtime import machine
from ladder.runtime.build.build_folder import remove_folder
from ladder.submissions.register import Hosting
from ladder.web.hosted.app import HostedViews, longest_upload
from ladder.web.server import Listener, open_sources


class Listening(NamedTuple):
    host: str
    port: int
    is_behind_tls_proxy: bool


def host_ladder(
    file: Path,
    overrides: Sequence[str],
    at: Listening,
    judge: str | None,
    progress: ProgressListener,
    announce: Callable[[str], None],
) -> None:
    """`announce` is given the address, once requests are taken."""
    machine.share_one_heap()
    config = load_config(file, overrides)
    _check_address(config, at)
    check_can_be_hosted(config)
    with ExitStack() as stack:
        stack.enter_context(_the_only_host(config))
        listener = stack.enter_context(closing(Listener(at.host, at.port)))
        session_key = _prepare_register(config, listener.address)
        config = _with_a_copy_of_the_game(config)
        sources = stack.enter_context(open_sources(file, config, judge, progress, is_hosted=True))
        announce(f"{listener.address}/")
        supervisor = stack.enter_context(closing(Supervisor(config, sources.report.hurry, progress)))
        supervisor.start()
        views = HostedViews(
            config, sources, LiveRegister(config, progress), supervisor, session_key, progress
        )
        # Only a proxy can reach this address, so its word on who a visitor is can be taken.
        behind_proxy = {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-for"}}
        listener.serve(views.make_app(at.host), 2 * longest_upload(config), **behind_proxy)


def _check_address(config: Config, at: Listening) -> None:
    url = config.host.url or ""
    if not (is_loopback(at.host) or at.is_behind_tls_proxy):
        why = f"on {at.host}, tokens and bots would cross the network unencrypted"
        cure = "leave out --host, and put a proxy with TLS on this machine"
        raise UsageError(
            f"{why}; {cure}", "If only such a proxy can reach this address, add --behind-tls-proxy."
        )
    is_plain = url.startswith("http:") and not is_loopback(urlsplit(url).hostname or "")
    if is_plain or (at.is_behind_tls_proxy and not url.startswith("https:")):
        why = "must be the proxy's address, and begin with https://, since tokens are sent to it"
        raise UsageError(f"{config.where('host.url')}: host.url: {why}")


@contextmanager
def _the_only_host(config: Config) -> Iterator[None]:
    place = register_folder(config)
    assert place
    place.create()
    try:
        lock = FileLock(place.folder / "host-lock").acquire(timeout=0)
    except Timeout:
        raise RunError(
            f"another `ladder host` has the entries of {config.source}; stop that one first"
        ) from None
    with lock:
        yield


def _with_a_copy_of_the_game(config: Config) -> Config:
    """So that an edit of the game, like one of the config, waits for the next start.

    It is not in the temporary folder, which a system may clean while a ladder runs for weeks.
    """
    if not (config.game.path and (place := register_folder(config))):
        return config
    copy = place.folder.resolve() / "copy-of-the-game" / config.game.path.name
    if not has_same_files(config.game.path, copy):  # an unchanged copy keeps its compiled kernel
        remove_folder(copy.parent)
        copy_game(config.game.path, copy.parent)
    return replace(config, game=replace(config.game, source=str(copy)))


def _prepare_register(config: Config, address: str) -> str:
    """Return the key that signs the sessions. It is kept, so that a restart signs nobody out."""
    with enrolment(config, "change") as found, found.register.step():
        if found.roster:
            found.check_adjustments()
        claim_for_the_game(found.folder)
        found.register.hosting = Hosting(
            found.folder.config_key, address, config.deadline, found.config.exclude
        )
        return found.register.settings.setdefault("session key", secrets.token_hex())

"""Refuse requests: those that cannot be met, and those that another site's page makes through a visitor."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Request

from ladder.core.network import is_loopback

HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'self'; form-action 'self'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Refused(Exception):
    """A request that cannot be met, with its HTTP status and words that may be shown to whoever asked."""

    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status


def refusal(request: Request, host: str, url: str | None) -> str | None:
    """`host` is what the server was told to listen on, and `url` is where a proxy offers it."""
    headers = request.headers
    if not _is_our_name(headers.get("Host", ""), host, url):
        return (
            "This server does not go by that name. Use its address, or give the name as --host or host.url."
        )
    is_a_link_followed = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    # Browsers send Sec-Fetch-Site only to secure addresses, such as 127.0.0.1; elsewhere Origin has to do.
    is_foreign = (
        headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and not is_a_link_followed
    )
    origin = headers.get("Origin")
    if is_foreign or (origin and origin != url and origin.partition("://")[2] != headers["Host"]):
        return "Another site's page may not use this server."
    return None


def _is_our_name(asked_for: str, host: str, url: str | None) -> bool:
    """Any other name could be one that a stranger has pointed at this machine."""
    try:
        name = urlsplit(f"//{asked_for}").hostname or ""
    except ValueError:
        return False
    if url and name == urlsplit(url).hostname:
        return True
    with suppress(ValueError):
        return ip_address(name).is_loopback or not is_loopback(host)
    own = () if is_loopback(host) else (socket.gethostname().lower(), f"{socket.gethostname().lower()}.local")
    return name in ("localhost", host.lower(), *own)

"""Hand a bot in to a hosted ladder from a terminal, and wait for its check."""

import io
import os
import time
import zipfile
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
import requests

from ladder.core.errors import RunError, UsageError
from ladder.core.formatting import duration, size
from ladder.core.network import is_loopback
from ladder.core.progress import ProgressListener
from ladder.entrants.find import Entry, read_entry
from ladder.hosting.invitations import token_in
from ladder.hosting.own_entry import Checked
from ladder.runtime.bot_files import UnusableFiles

T = TypeVar("T")

_POLL_SECONDS = 0.25
_SECONDS_BETWEEN_NEWS = 30
_SECONDS_TO_ANSWER = 90
_SECONDS_OF_SILENCE = 60  # for which a server that has the upload may be away, as when it is restarted


class _Accepted(msgspec.Struct):
    submission: int


class _Limits(msgspec.Struct):
    upload_size: int


class _Refusal(msgspec.Struct):
    error: str


class _NoAnswer(RunError):
    """From the ladder itself. A proxy may have answered in its place."""


def submit_to_host(entry: Entry, url: str, progress: ProgressListener) -> Checked:
    if entry.params:
        raise UsageError("a bot is handed in without params; make them the defaults of its __init__")
    name, content = _as_one_file(entry)
    host = _Host(url)
    # Asked first, since a server that refuses a large upload may hang up before it has said why.
    if len(content) > (most := host.ask("GET", "submissions", _Limits).upload_size):
        raise RunError(f"{name} is over the limit of {size(most)} that {host.site} has; make it smaller")
    number = host.ask("POST", "submissions", _Accepted, files={"file": (name, content)}).submission
    progress.notify(f"{host.site} has it as submission {number}. Waiting for its check.")
    began = heard_at = told_at = time.monotonic()
    while True:
        if time.monotonic() - told_at > _SECONDS_BETWEEN_NEWS:
            told_at = time.monotonic()
            progress.notify(
                f"Still waiting after {duration(told_at - began)}. If you stop, the check goes on."
            )
        try:
            checked, heard_at = host.ask("GET", f"submissions/{number}", Checked), time.monotonic()
            if checked.status != "waiting":
                return checked
        except _NoAnswer as error:
            if time.monotonic() - heard_at > _SECONDS_OF_SILENCE:
                raise RunError(
                    *error.args, "It has your upload, and your page will show the result."
                ) from None
        time.sleep(_POLL_SECONDS)


def _as_one_file(entry: Entry) -> tuple[str, bytes]:
    try:
        bot = read_entry(entry)
    except UnusableFiles as unusable:
        raise UsageError(f"{entry.path}: {unusable}") from None
    if not bot.is_folder:
        return f"{entry.name}.py", next(iter(bot.files.values())).content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in bot.files.items():
            archive.writestr(name, file.content)
    return f"{entry.name}.zip", packed.getvalue()


class _Host:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            raise UsageError(
                "--to: that is no address; give one such as https://ladder.example.org"
            ) from None
        self.site = f"{parts.scheme}://{parts.netloc}"  # without any token that a link has
        is_local = is_loopback(parts.hostname or "")
        if parts.scheme == "http" and not is_local:
            raise UsageError(f"{self.site} is not encrypted, so others could read your token; use https://")
        token = token_in(os.environ.get("LADDER_TOKEN", ""))
        if not (token.isascii() and token.isalnum()):
            cure = "set LADDER_TOKEN to your personal link, or to the part of it after the #"
            raise UsageError(f"{self.site} needs your token; {cure}")
        self._token, self._session = token, requests.Session()
        self._proxies = {"no_proxy": parts.hostname or ""} if is_local else {}

    def ask(self, method: str, path: str, kind: type[T], **more: Any) -> T:
        try:
            response = self._session.request(
                method,
                f"{self.site}/api/{path}",
                auth=self._with_token,
                proxies=dict(self._proxies),
                timeout=_SECONDS_TO_ANSWER,
                allow_redirects=False,
                **more,
            )
        except requests.exceptions.SSLError:
            cure = "tell the organiser, or name their authority's certificate in REQUESTS_CA_BUNDLE"
            raise RunError(f"the certificate of {self.site} cannot be trusted; {cure}") from None
        except (requests.RequestException, ValueError):
            raise _NoAnswer(f"{self.site} does not answer; check the address and your network") from None
        try:
            if not response.ok:
                raise RunError(
                    f"{self.site} says: {msgspec.json.decode(response.content, type=_Refusal).error}"
                )
            return msgspec.json.decode(response.content, type=kind)
        except (msgspec.DecodeError, UnicodeError):
            why = f"{self.site} did not answer as a hosted ladder does (status {response.status_code})"
            raise _NoAnswer(f"{why}; check the address, or try again later") from None

    def _with_token(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

"""A hosted ladder's application: the open pages, with the entrants' own pages and the API beside them."""

import tempfile
from datetime import timedelta
from functools import cached_property
from io import BytesIO
from pathlib import Path

from flask import Flask, Response, request, send_file
from flask_limiter import RateLimitExceeded
from werkzeug.exceptions import RequestEntityTooLarge

from ladder.config.model import Config
from ladder.core.errors import LadderError
from ladder.core.formatting import size
from ladder.core.progress import ProgressListener
from ladder.core.times import now
from ladder.course.kit import write_kit
from ladder.hosting.live_register import Busy, LiveRegister, NotStored
from ladder.hosting.own_logs import OwnLogs
from ladder.hosting.refusals import NotAllowed, OverLimit
from ladder.hosting.supervisor import Supervisor
from ladder.store.folder import OutputFolder
from ladder.web.app import Views
from ladder.web.browser_player import BrowserPlayer
from ladder.web.guard import Refused
from ladder.web.hosted.api import api
from ladder.web.hosted.entrance import entrance
from ladder.web.hosted.entrant_page import entrant_page
from ladder.web.hosted.rates import limit_rates
from ladder.web.hosted.visitors import Visitors
from ladder.web.live_report import Edition, Progress
from ladder.web.server import Sources

_ROOM_FOR_A_FORM = 10_000  # bytes, beside its file


def longest_upload(config: Config) -> int:
    return config.host.upload_size + _ROOM_FOR_A_FORM


class HostedViews(Views):
    no_run_yet = "No match has been played yet. The standings will appear here."

    def __init__(
        self,
        config: Config,
        sources: Sources,
        register: LiveRegister,
        supervisor: Supervisor,
        session_key: str,
        organiser: ProgressListener,
    ) -> None:
        super().__init__(config.settings.name, *sources)
        self.url, self._config, self._session_key = config.host.url, config, session_key
        self._visitors, self._supervisor, self._organiser = Visitors(register), supervisor, organiser

    def make_app(self, host: str) -> Flask:
        app = super().make_app(host)
        app.config.update(
            MAX_CONTENT_LENGTH=longest_upload(self._config),
            SECRET_KEY=self._session_key,
            SESSION_COOKIE_SECURE=(self.url or "").startswith("https:"),
            SESSION_REFRESH_EACH_REQUEST=False,
            PERMANENT_SESSION_LIFETIME=timedelta(days=90),
            WTF_CSRF_TIME_LIMIT=None,  # a page may be open for days
        )
        logs = OwnLogs(OutputFolder(self._config.output).logs)
        app.get("/kit.zip")(self.kit)
        app.register_blueprint(entrance(self, self._visitors))
        app.register_blueprint(entrant_page(self, self._visitors, logs))
        app.register_blueprint(api(self._visitors, logs))
        for kind in (NotAllowed, OverLimit, RateLimitExceeded, RequestEntityTooLarge, LadderError, OSError):
            app.register_error_handler(kind, lambda error: self.refused(self._refusal_for(error)))
        app.after_request(_ask_for_a_token)
        self._limiter = limit_rates(app, self._visitors)  # the application holds it only weakly
        return app

    def _refusal_for(self, error: Exception) -> Refused:
        match error:
            case NotAllowed():
                return Refused(403, str(error))
            case Busy():
                return Refused(503, str(error))
            case OverLimit():
                return Refused(429, str(error))
            case RateLimitExceeded():
                return Refused(429, f"You have asked too often. The limit is {error.description}.")
            case RequestEntityTooLarge():
                return Refused(
                    413, f"That is over the limit of {size(self._config.host.upload_size)}. Make it smaller."
                )
        self._organiser.warn_of(error)  # it may name a private file
        if isinstance(error, NotStored) or (isinstance(error, OSError) and request.method == "POST"):
            return Refused(
                507, "The server could not store that, so nothing has changed. Tell the organiser."
            )
        return Refused(503, "The server cannot read its files just now. Try again, or tell the organiser.")

    def player(self) -> str:
        return self._visitors.own_entry().entrant.name

    def own_match(self, key: str) -> BrowserPlayer:
        player = self.player()
        if (match := super().own_match(key)).owner != player:
            raise Refused(404, "There is no such match in play; start a new one.")
        return match

    def progress(self, edition: Edition) -> Progress:
        progress = super().progress(edition)
        return progress._replace(words=f"{progress.words} {self._supervisor.words()}".strip())

    def own_links(self) -> tuple[tuple[str, str], ...]:
        return (
            (*super().own_links(), ("me.html", "Your bot"))
            if self._visitors.bot()
            else (("enter", "Sign in"),)
        )

    def own_values(self) -> dict[str, object]:
        deadline = self._config.deadline
        return {
            "hosted": self._config,
            "is_entrant": bool(self._visitors.bot()),
            "is_past_deadline": bool(deadline and now() > deadline),
        }

    def kit(self) -> Response:
        return send_file(BytesIO(self._kit), as_attachment=True, download_name="kit.zip")

    @cached_property
    def _kit(self) -> bytes:
        with tempfile.TemporaryDirectory(prefix="ladder-") as folder:
            write_kit(self._config, (), target := Path(folder, "kit.zip"))
            return target.read_bytes()


def _ask_for_a_token(response: Response) -> Response:
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response

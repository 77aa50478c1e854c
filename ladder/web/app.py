"""The addresses that every server has. They read only ladder.db and our own assets, so none is private."""

import re
import secrets
import threading
from contextlib import suppress
from io import BytesIO
from typing import TypeVar

import msgspec
from flask import Flask, Response, request, send_file, session
from flask.logging import default_handler
from werkzeug.exceptions import HTTPException

from ladder.core.errors import LadderError
from ladder.core.escaping import json_line
from ladder.core.hashing import short_hash
from ladder.review.judge import BackgroundJudge
from ladder.review.losses import NoReview, Reviewed
from ladder.store.schema import Manifest
from ladder.web import guard
from ladder.web.assets import assets
from ladder.web.board_pages import human_match_page
from ladder.web.browser_player import BrowserPlayer
from ladder.web.guard import Refused
from ladder.web.live_report import Edition, LiveReport, Progress
from ladder.web.lobby import Lobby
from ladder.web.match_list import match_list_page
from ladder.web.rendering import Page, Site, render

T = TypeVar("T")

_LONGEST_BODY = 10_000
_MOST_AWAITING_THE_JUDGE = 4
_MATCH_ID = re.compile(r"[0-9a-f]{1,16}")


class _NewMatch(msgspec.Struct):
    rivals: list[str]
    seat: int = 0
    replaces: str = ""


class _Move(msgspec.Struct):
    step: int
    move: str


class Views:
    """`ladder host` builds on these."""

    url: str | None = None  # at which a proxy offers the server
    no_run_yet = "No run has been stored yet. This page will show one as soon as it begins."

    def __init__(
        self, name: str, report: LiveReport, lobby: Lobby | None, reviews: BackgroundJudge | None
    ) -> None:
        self._name, self.report, self._lobby, self._reviews = name, report, lobby, reviews
        self._awaiting_the_judge = threading.Semaphore(_MOST_AWAITING_THE_JUDGE)
        self._rendering = threading.Lock()
        self._rendered: dict[tuple[str, tuple[tuple[str, str], ...]], str] = {}
        self._rendered_at: Progress | None = None

    def make_app(self, host: str) -> Flask:
        """`host` is what the server listens on."""
        app = Flask(__name__, static_folder=None)
        app.config.update(
            MAX_CONTENT_LENGTH=_LONGEST_BODY,
            SECRET_KEY=secrets.token_hex(),
            SESSION_COOKIE_NAME=f"ladder-{short_hash(self._name.encode())}",  # all ports share their cookies
            SESSION_COOKIE_SAMESITE="Lax",
        )
        app.logger.addHandler(default_handler)  # or our package's null handler would swallow its errors

        @app.before_request
        def refuse_strangers() -> Response | None:
            why = guard.refusal(request, host, self.url)
            return Response(why, 403, mimetype="text/plain") if why else None

        @app.after_request
        def add_headers(response: Response) -> Response:
            response.headers.update(guard.HEADERS)
            is_personal = request.blueprint or request.path.startswith("/play")  # so Back must ask again
            response.headers["Cache-Control"] = "no-store" if is_personal else "no-cache"
            return response

        app.register_error_handler(Refused, self.refused)
        app.register_error_handler(
            HTTPException, lambda one: self.refused(Refused(one.code or 500, one.name))
        )
        app.get("/")(app.get("/<path:path>")(self.report_page))
        app.get("/assets/<name>")(_asset)
        app.get("/status.json")(self.status)
        app.get("/matches.html")(self.match_list)
        app.get("/matches/<match_id>.html")(self.replay)
        app.get("/play.html")(self.lobby_page)
        app.post("/play")(self.begin)
        app.get("/play/<key>.html")(self.match_page)
        app.get("/play/<key>/state.json")(self.state)
        app.post("/play/<key>/move")(self.move)
        app.post("/play/<key>/leave")(self.leave)
        return app

    # What a hosted ladder changes

    def player(self) -> str:
        """Who is asking to play against the bots."""
        return str(session.setdefault("visitor", secrets.token_hex(16)))

    def own_match(self, key: str) -> BrowserPlayer:
        return self._open_lobby().find(key)

    def progress(self, edition: Edition) -> Progress:
        return self.report.progress(edition)

    def own_links(self) -> tuple[tuple[str, str], ...]:
        """Those after the report's. Whatever else differs between visitors must follow from these."""
        return (("play.html", "Play"),) if self._lobby else ()

    def own_values(self) -> dict[str, object]:
        return {}

    # The report

    def report_page(self, path: str = "index.html") -> Response:
        edition = self.report.latest
        if not edition.pages and path == "index.html":
            values = {"title": self._name, "message": self.no_run_yet, "awaits_a_run": True}
            return self.html(Page(path, "message.html", values | {"can_play": self._lobby}), edition)
        if not (make := edition.pages and edition.pages.makers.get(path)):
            raise Refused(404, "There is no such page." if edition.pages else "No run has been stored yet.")
        # A class's open pages all ask for a new edition at once.
        progress, key = self.progress(edition), (path, self.own_links())
        with self._rendering:
            if progress != self._rendered_at:
                self._rendered, self._rendered_at = {}, progress
            if key not in self._rendered:
                self._rendered[key] = self._render(make(), edition, progress)
            return Response(self._rendered[key], mimetype="text/html")

    def status(self) -> Response:
        return json_response(self.progress(self.report.latest)._asdict())

    def match_list(self) -> Response:
        with self.report.with_store() as edition:
            if not edition.pages:
                raise Refused(404, "No run has been stored yet.")
            return self.html(match_list_page(edition.pages, request.args.to_dict()), edition)

    def replay(self, match_id: str) -> Response:
        if _MATCH_ID.fullmatch(match_id):
            with suppress(LadderError):
                review = self._review_of(match_id)
                with self.report.with_store() as edition:
                    if edition.pages:
                        return self.html(edition.pages.replay(match_id, review), edition)
        raise Refused(404, "No stored match that can be replayed has that id.")

    def _review_of(self, match_id: str) -> Reviewed | None:
        """The store is not locked while the judge thinks, and only a few of the server's threads wait."""
        if not self._reviews:
            return None
        if not self._awaiting_the_judge.acquire(blocking=False):
            return NoReview("the judge is busy; load the page again in a moment")
        try:
            with self.report.with_store() as edition:
                match = edition.pages.store.find(match_id) if edition.pages else None
            return self._reviews.of(*match) if match else None
        finally:
            self._awaiting_the_judge.release()

    # A person's match

    def lobby_page(self) -> Response:
        player, lobby = self.player(), self._open_lobby()
        values = {
            "game": lobby.game,
            "rivals": lobby.rivals(self._manifest()),
            "in_play": lobby.in_play_for(player),
        }
        return self.html(Page("play.html", "play.html", values))

    def begin(self) -> Response:
        player, wanted = self.player(), _body(_NewMatch)
        key = self._open_lobby().begin(player, wanted.rivals, wanted.seat, self._manifest(), wanted.replaces)
        return json_response({"page": f"play/{key}.html"})

    def match_page(self, key: str) -> Response:
        match = self.own_match(key)
        return self.html(
            human_match_page(f"play/{key}.html", self._open_lobby().game, match.names, match.seat)
        )

    def state(self, key: str) -> Response:
        return json_response(self.own_match(key).state(max(0, request.args.get("from", 0, type=int))))

    def move(self, key: str) -> Response:
        match, wanted = self.own_match(key), _body(_Move)
        match.move(wanted.step, wanted.move)
        return json_response({})

    def leave(self, key: str) -> Response:
        match = self.own_match(key)
        _check_is_json()
        match.leave()
        return json_response({})

    def _open_lobby(self) -> Lobby:
        if not self._lobby:
            raise Refused(404, "To play against the bots, give `ladder serve` their config.")
        return self._lobby

    def _manifest(self) -> Manifest | None:
        pages = self.report.latest.pages
        return pages.manifest if pages else None

    # Answers

    def refused(self, refusal: Refused) -> Response:
        if request.is_json or request.path.endswith(".json") or request.path.startswith("/api/"):
            response = json_response({"error": str(refusal)})
        else:
            title = "Not here" if refusal.status == 404 else "That cannot be done"
            values = {"title": title, "message": str(refusal), "awaits_a_run": False}
            response = self.html(Page(request.path[1:], "message.html", values))
        response.status_code = refusal.status
        return response

    def address(self) -> str:
        """The server's own, as a visitor has it."""
        return self.url or request.host_url.removesuffix("/")

    def html(self, page: Page, edition: Edition | None = None) -> Response:
        """`edition` is the one that the page was made from."""
        edition = edition or self.report.latest
        return Response(self._render(page, edition, self.progress(edition)), mimetype="text/html")

    def _render(self, page: Page, edition: Edition, progress: Progress) -> str:
        pages = edition.pages
        site = pages.site() if pages else Site(self._name, [("index.html", "Standings")])
        links = [*site.links, *([("matches.html", "Matches")] if pages else []), *self.own_links()]
        common = pages.common_values() if pages else {}
        common |= {"site": site._replace(links=links), "live": progress, "root": "/"}
        return render(page, common | self.own_values())


def _asset(name: str) -> Response:
    if name not in assets():
        raise Refused(404, "There is no such page.")
    return send_file(BytesIO(assets()[name]), download_name=name, etag=short_hash(assets()[name]))


def _check_is_json() -> None:
    """No form on another site can send that."""
    if not request.is_json:
        raise Refused(403, "Send JSON.")


def _body(kind: type[T]) -> T:
    _check_is_json()
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (ValueError, RecursionError) as error:
        raise Refused(400, str(error)) from None


def json_response(value: object, status: int = 200) -> Response:
    return Response(json_line(value), status, mimetype="application/json")

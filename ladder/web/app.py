"""The server's addresses. It reads only ladder.db and our own assets, so it can serve nothing private."""

import re
from contextlib import suppress
from io import BytesIO
from typing import TypeVar

import msgspec
from flask import Flask, Response, request, send_file
from flask.logging import default_handler
from werkzeug.exceptions import HTTPException

from ladder.core.errors import LadderError
from ladder.core.escaping import json_line
from ladder.core.hashing import short_hash
from ladder.review.judge import BackgroundJudge
from ladder.review.losses import ScoreLines
from ladder.web import guard
from ladder.web.assets import assets
from ladder.web.board_pages import human_match_page
from ladder.web.guard import Refused
from ladder.web.live_report import LiveReport
from ladder.web.lobby import Lobby
from ladder.web.match_list import match_list_page
from ladder.web.pages import ReportPages
from ladder.web.rendering import Page, Site, render

T = TypeVar("T")

_LONGEST_BODY = 10_000
_REPLAY = re.compile(r"matches/([0-9a-f]{1,16})\.html")


class _NewMatch(msgspec.Struct):
    rivals: list[str]
    seat: int = 0


class _Move(msgspec.Struct):
    step: int
    move: str


def make_app(
    name: str, host: str, report: LiveReport, lobby: Lobby | None, reviews: BackgroundJudge | None
) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LONGEST_BODY
    app.logger.addHandler(default_handler)  # or our package's null handler would swallow its errors
    views = _Views(name, report, lobby, reviews)

    @app.before_request
    def refuse_strangers() -> Response | None:
        why = guard.refusal(request, host)
        return Response(why, 403, mimetype="text/plain") if why else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update({**guard.HEADERS, "Cache-Control": "no-cache"})
        return response

    app.register_error_handler(Refused, views.refused)
    app.register_error_handler(
        HTTPException, lambda error: views.refused(Refused(error.code or 500, error.name))
    )
    app.get("/")(app.get("/<path:path>")(views.report_page))
    app.get("/assets/<name>")(_asset)
    app.get("/status.json")(views.status)
    app.get("/play.html")(views.lobby_page)
    app.post("/play")(views.begin)
    app.get("/play/<key>.html")(views.match_page)
    app.get("/play/<key>/state.json")(views.state)
    app.post("/play/<key>/move")(views.move)
    app.post("/play/<key>/leave")(views.leave)
    return app


class _Views:
    def __init__(
        self, name: str, report: LiveReport, lobby: Lobby | None, reviews: BackgroundJudge | None
    ) -> None:
        self._name, self._report, self._lobby, self._reviews = name, report, lobby, reviews

    def report_page(self, path: str = "index.html") -> Response:
        review = self._review_for(path)
        with self._report.pages() as pages:
            if pages:
                return self._html(_find_page(pages, path, review), pages)
        if path != "index.html":
            raise Refused(404, "No run has been stored yet.")
        values = {"message": "No run has been stored yet. This page will show one as soon as it begins."}
        return self._message(path, self._name, values | {"awaits_a_run": "yes"})

    def status(self) -> Response:
        return _json(self._report.progress()._asdict())

    def lobby_page(self) -> Response:
        with self._report.pages() as pages:
            values = {
                "game": self._open_lobby().game,
                "rivals": self._open_lobby().rivals(pages.manifest if pages else None),
            }
            return self._html(Page("play.html", "play.html", values), pages)

    def begin(self) -> Response:
        wanted = _body(_NewMatch)
        with self._report.pages() as pages:
            manifest = pages.manifest if pages else None
        return _json({"page": f"play/{self._open_lobby().begin(wanted.rivals, wanted.seat, manifest)}.html"})

    def match_page(self, key: str) -> Response:
        match = self._open_lobby().find(key)
        with self._report.pages() as pages:
            return self._html(
                human_match_page(f"play/{key}.html", match.game, match.names, match.seat), pages
            )

    def state(self, key: str) -> Response:
        return _json(self._open_lobby().find(key).state(max(0, request.args.get("from", 0, type=int))))

    def move(self, key: str) -> Response:
        wanted = _body(_Move)
        self._open_lobby().find(key).move(wanted.step, wanted.move)
        return _json({})

    def leave(self, key: str) -> Response:
        self._open_lobby().find(key).leave()
        return _json({})

    def refused(self, refusal: Refused) -> Response:
        if request.method == "POST" or request.path.endswith(".json"):
            response = _json({"error": str(refusal)})
        else:
            response = self._message(
                request.path[1:], "Not here", {"message": str(refusal), "awaits_a_run": ""}
            )
        response.status_code = refusal.status
        return response

    def _review_for(self, path: str) -> ScoreLines | None:
        """The pages are not locked while the judge thinks."""
        if not (self._reviews and (found := _REPLAY.fullmatch(path))):
            return None
        with suppress(LadderError):  # making the page says so
            with self._report.pages() as pages:
                match = pages.store.find(found[1]) if pages else None
            return self._reviews.of(*match) if match else None
        return None

    def _open_lobby(self) -> Lobby:
        if not self._lobby:
            raise Refused(404, "To play against the bots, give `ladder serve` their config.")
        return self._lobby

    def _message(self, path: str, title: str, values: dict[str, str]) -> Response:
        with self._report.pages() as pages:
            return self._html(
                Page(path, "message.html", {"title": title, "can_play": self._lobby, **values}), pages
            )

    def _html(self, page: Page, pages: ReportPages | None) -> Response:
        site = pages.site() if pages else Site(self._name, [("index.html", "Standings")])
        links = [*site.links, *([("matches.html", "Matches")] if pages else [])]
        links += [("play.html", "Play")] if self._lobby else []
        common = pages.common_values() if pages else {}
        common |= {"site": site._replace(links=links), "live": self._report.progress(), "root": "/"}
        return Response(render(page, common), mimetype="text/html")


def _asset(name: str) -> Response:
    if name not in assets():
        raise Refused(404, "There is no such page.")
    return send_file(BytesIO(assets()[name]), download_name=name, etag=short_hash(assets()[name]))


def _find_page(pages: ReportPages, path: str, review: ScoreLines | None) -> Page:
    if path == "matches.html":
        return match_list_page(pages, request.args.to_dict())
    if make := pages.makers.get(path):
        return make()
    if not (found := _REPLAY.fullmatch(path)):
        raise Refused(404, "There is no such page.")
    try:
        return pages.replay(found[1], review)
    except LadderError:
        raise Refused(404, "No stored match that can be replayed has that id.") from None


def _body(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (ValueError, RecursionError) as error:
        raise Refused(400, str(error)) from None


def _json(value: object) -> Response:
    return Response(json_line(value), mimetype="application/json")

"""An entrant's own page, and its forms. No address here names an entrant, so none can lead to another's."""

from typing import NamedTuple

from flask import Blueprint, Response, flash, get_flashed_messages, redirect, send_file
from flask_wtf import FlaskForm
from werkzeug.wrappers import Response as AnyResponse
from wtforms import IntegerField

from ladder.analysis.highlights import Kind
from ladder.core.hashing import digest
from ladder.core.times import now
from ladder.course.entries import HistoryRow
from ladder.course.feedback import first_printed, grouped_faults
from ladder.hosting.own_entry import OwnEntry
from ladder.hosting.own_logs import OwnLogs
from ladder.hosting.version_ratings import conditions_of, ratings_by_version
from ladder.submissions.register import VersionRating
from ladder.web.app import Views, json_response
from ladder.web.guard import Refused
from ladder.web.hosted.api import log_response, take_upload
from ladder.web.hosted.entrance import check_form
from ladder.web.hosted.visitors import Visitors
from ladder.web.live_report import Edition, Progress
from ladder.web.pages import ReportPages
from ladder.web.rendering import Page

_LOSSES = (Kind.FORFEIT, Kind.NARROW_LOSS, Kind.UPSET_LOSS)


class _RestoreForm(FlaskForm):  # type: ignore[misc]
    number = IntegerField(default=0)


class _Version(NamedTuple):
    row: HistoryRow
    rating: VersionRating | None
    had_other_rules: bool
    is_upload: bool
    can_restore: bool


def entrant_page(views: Views, visitors: Visitors, logs: OwnLogs) -> Blueprint:
    routes = Blueprint("entrant", __name__)

    def progress(own: OwnEntry, edition: Edition) -> Progress:
        """Its edition changes with the entry too."""
        entrant, usual = own.entrant, views.progress(edition)
        state = (
            len(entrant.events),
            len(entrant.waiting()),
            own.version(),
            own.is_closed(now()),
            own.uploads_left(),
        )
        return usual._replace(edition=f"{usual.edition}-{digest(entrant.name, state)}")

    @routes.get("/me.html")
    def page() -> Response:
        own, edition = visitors.own_entry(), views.report.latest
        values = _entry_values(own, edition.pages) | _play_values(own, edition.pages, logs)
        values |= {"form": FlaskForm(), "live": progress(own, edition), "site_address": views.address()}
        values["messages"] = get_flashed_messages(with_categories=True)
        return views.html(Page("me.html", "entrant.html", values), edition)

    @routes.get("/me/status.json")
    def status() -> Response:
        return json_response(progress(visitors.own_entry(), views.report.latest)._asdict())

    @routes.get("/me/log.txt")
    def log() -> Response:
        return log_response(visitors.own_entry(), logs)

    @routes.get("/me/uploads/<int:number>.zip")
    def download(number: int) -> Response:
        own = visitors.own_entry()
        if not ((found := own.uploaded(number)) and found.original):
            raise Refused(404, "You have no upload with that number.")
        path = own.folder.register.files.path(found.original)
        return send_file(path.open("rb"), as_attachment=True, download_name=f"submission-{number}.zip")

    @routes.post("/me/upload")
    def upload() -> AnyResponse:
        visitors.own_entry()
        check_form(FlaskForm())
        take_upload(visitors)
        return redirect("/me.html", 303)

    @routes.post("/me/restore")
    def restore() -> AnyResponse:
        visitors.own_entry()
        check_form(form := _RestoreForm())
        visitors.change(lambda own: own.restore(form.number.data or 0))
        flash(f"You have restored submission {form.number.data}.")
        return redirect("/me.html", 303)

    @routes.post("/me/withdraw")
    def withdraw() -> AnyResponse:
        visitors.own_entry()
        check_form(FlaskForm())
        visitors.change(OwnEntry.withdraw)
        flash("Your bot is withdrawn. To come back, restore a submission or upload a new one.")
        return redirect("/me.html", 303)

    return routes


def _entry_values(own: OwnEntry, pages: ReportPages | None) -> dict[str, object]:
    latest = ratings_by_version(pages.standings, pages.manifest) if pages else {}
    conditions = conditions_of(pages.manifest) if pages else None
    versions = []
    for row in reversed(own.rows()):
        kept = own.rating_of(own.entrant.submissions[row.submission - 1])
        rating = latest.get(kept.version, kept) if kept else None
        can_restore = not row.playing and own.can_restore(row.submission)
        had_other_rules = bool(rating and conditions and rating.conditions not in ("", conditions))
        is_upload = bool(own.uploaded(row.submission))
        versions.append(_Version(row, rating, had_other_rules, is_upload, can_restore))
    upload = own.latest_upload()
    return {
        "own": own,
        "bot": own.entrant.name,
        "is_closed": own.is_closed(now()),
        "versions": versions,
        "checked": own.checked(upload) if upload else None,
    }


def _play_values(own: OwnEntry, pages: ReportPages | None, logs: OwnLogs) -> dict[str, object]:
    """Of the current submission only, which the latest standings may not have yet."""
    bot, version = own.entrant.name, own.version()
    log, times = logs.of(version)
    row = exclusion = None
    losses = []
    if pages and version and pages.manifest.versions().get(bot) == version:
        row = next((one for one in pages.standings.standings if one.bot == bot and one.matches), None)
        exclusion = next((one for one in pages.manifest.excluded if one.bot == bot), None)
        losses = list(
            {one.record.id: one for one in pages.highlights.get(bot, []) if one.kind in _LOSSES}.values()
        )
    return {
        "row": row,
        "scores": pages.baseline_scores.get(bot, {}) if pages and row else {},
        "exclusion": exclusion,
        "losses": losses,
        "faults": grouped_faults(log),
        "printed": first_printed(log),
        "times": times,
    }

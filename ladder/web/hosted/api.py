"""What an entrant's scripts can do. The entrant's page shares the upload and the log."""

from flask import Blueprint, Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from ladder.core.times import now
from ladder.hosting.own_entry import OwnEntry
from ladder.hosting.own_logs import OwnLogs, log_as_text
from ladder.web.app import json_response
from ladder.web.guard import Refused
from ladder.web.hosted.visitors import Visitors


def api(visitors: Visitors, logs: OwnLogs) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")

    @routes.post("/submissions")
    def upload() -> Response:
        return json_response({"submission": take_upload(visitors)}, 202)

    @routes.get("/submissions")
    def submissions() -> Response:
        own = visitors.own_entry()
        limits = {"uploads_left": own.uploads_left(), "upload_size": own.folder.config.host.upload_size}
        return json_response({"bot": own.entrant.name, "rows": own.rows(), **limits})

    @routes.get("/submissions/<int:number>")
    def submission(number: int) -> Response:
        own = visitors.own_entry()
        if not (found := own.uploaded(number)):
            raise Refused(404, "You have no upload with that number.")
        return json_response(own.checked(found))

    @routes.get("/logs")
    def log() -> Response:
        return log_response(visitors.own_entry(), logs)

    return routes


def take_upload(visitors: Visitors) -> int:
    """Return its number, once it is on the disk. Its time is from before any wait for the register."""
    time, own = now().replace(microsecond=0), visitors.own_entry()
    own.check_may_upload(time)
    files = request.files.getlist("file")
    if len(files) != 1 or not files[0].filename:
        raise Refused(400, "Send one file, in a form's field called `file`. To send several, zip them.")
    name, content = files[0].filename, files[0].read()
    if len(content) > own.folder.config.host.upload_size:
        raise RequestEntityTooLarge
    return visitors.change(lambda entry: entry.upload(name, content, time))


def log_response(own: OwnEntry, logs: OwnLogs) -> Response:
    upload = own.latest_upload()
    text = log_as_text(logs.of(own.version())[0], own.checked(upload) if upload else None)
    return Response(text, mimetype="text/plain")

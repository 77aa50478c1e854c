"""Sign in by a personal link, join by the common one, and sign out."""

from functools import partial

from flask import Blueprint, Response, flash, redirect, request, session
from flask_wtf import FlaskForm
from werkzeug.wrappers import Response as AnyResponse
from wtforms import BooleanField, StringField

from ladder.hosting import invitations
from ladder.hosting.invitations import NAME_PATTERN, bot_for, is_to_join, link_for, token_in
from ladder.hosting.refusals import NotAllowed
from ladder.web.app import Views
from ladder.web.guard import Refused
from ladder.web.hosted.visitors import Visitors, sign_in
from ladder.web.rendering import Page

_UNKNOWN = "That link is incomplete, or has been replaced by a newer one. Ask the organiser for a new link."


class _LinkForm(FlaskForm):  # type: ignore[misc]
    link = StringField(default="")
    name = StringField(default="")
    switches = BooleanField()


def check_form(form: FlaskForm) -> None:
    """Its hidden field shows that it came from one of our pages, in this browser."""
    if not form.validate():
        raise Refused(400, "That form is out of date, or cookies are off. Load its page again, and retry.")


def entrance(views: Views, visitors: Visitors) -> Blueprint:
    routes = Blueprint("entrance", __name__)

    def page(form: _LinkForm, status: int = 200, **values: object) -> Response:
        path = request.path[1:]
        usual = {"form": form, "problem": "", "link": "", "switching": None, "name_pattern": NAME_PATTERN}
        response = views.html(Page(path, f"{path}.html", usual | values))
        response.status_code = status
        return response

    @routes.route("/enter", methods=["GET", "POST"])
    def enter() -> AnyResponse:
        form = _LinkForm()
        if request.method != "POST":
            return page(form)
        check_form(form)
        token, folder = token_in(form.link.data or ""), visitors.register.read()
        if is_to_join(token, folder):
            return redirect("/join", 307)
        if not (bot := bot_for(token, folder)):
            return page(form, 401, problem=_UNKNOWN)
        # Or a rival could send a link of their own, and be handed the next upload.
        if (before := visitors.bot()) and before != bot and not form.switches.data:
            return page(form, link=token, switching=(before, bot))
        sign_in(token)
        return redirect("/me.html", 303)

    @routes.route("/join", methods=["GET", "POST"])
    def join() -> AnyResponse:
        form = _LinkForm()
        if visitors.bot():
            return redirect("/me.html#", 303)  # an empty fragment takes the place of the link's token
        if request.method != "POST":
            return page(form)
        check_form(form)
        token, name = token_in(form.link.data or ""), (form.name.data or "").strip()
        if not is_to_join(token, visitors.register.read()):
            return page(form, 401, problem=_UNKNOWN)
        if not name:
            return page(form, link=token)
        try:
            own_token = visitors.register.change(partial(invitations.join, name))
        except NotAllowed as refusal:
            return page(form, 403, problem=str(refusal), link=token)
        sign_in(own_token)
        flash(link_for(own_token, views.address()), "link")
        return redirect("/me.html", 303)

    @routes.post("/sign-out")
    def sign_out() -> AnyResponse:
        check_form(FlaskForm())
        session.clear()
        return redirect("/", 303)

    return routes

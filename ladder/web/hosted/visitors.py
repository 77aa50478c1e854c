"""Who is asking: by the token in a session's cookie, or for the API by the one in a header."""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from flask import g, request, session

from ladder.entrants.entries_folder import EntriesFolder
from ladder.hosting.invitations import bot_for
from ladder.hosting.live_register import LiveRegister
from ladder.hosting.own_entry import MOST_WAITING, OwnEntry
from ladder.hosting.refusals import OverLimit
from ladder.web.guard import Refused

T = TypeVar("T")


class Visitors:
    def __init__(self, register: LiveRegister) -> None:
        self.register = register
        self._changing = defaultdict[str, threading.Semaphore](lambda: threading.Semaphore(MOST_WAITING))

    def bot(self) -> str | None:
        """The token is looked up for every request, so one that is revoked stops working at once."""
        if "bot" not in g:
            g.bot = None  # also for the error page, if the register cannot be read
            g.bot = bot_for(token, self.register.read()) if (token := _token()) else None
        bot: str | None = g.bot
        return bot

    def own_entry(self) -> OwnEntry:
        """Raises Refused for anyone who is no entrant."""
        if not _token():
            raise _not_an_entrant()
        return _own_entry(self.register.read())

    def change(self, edit: Callable[[OwnEntry], T]) -> T:
        """No stranger gets to wait for the register, and no entrant gets to fill its queue."""
        own_share = self._changing[self.own_entry().entrant.name]
        if not own_share.acquire(blocking=False):
            raise OverLimit("You have sent too many changes at once. Try again in a moment.")
        try:
            return self.register.change(lambda folder: edit(_own_entry(folder)))
        finally:
            own_share.release()


def sign_in(token: str) -> None:
    session.clear()
    session["token"], session.permanent = token, True


def _is_for_the_api() -> bool:
    return request.path.startswith("/api/")


def _token() -> str:
    """The API ignores cookies, so no other site can use it through a visitor's browser."""
    if not _is_for_the_api():
        return str(session.get("token", ""))
    given = request.authorization
    return (given.token or "") if given and given.type == "bearer" else ""


def _own_entry(folder: EntriesFolder) -> OwnEntry:
    if not (bot := bot_for(_token(), folder)):
        raise _not_an_entrant()
    return OwnEntry(bot, folder)


def _not_an_entrant() -> Refused:
    if _is_for_the_api():
        return Refused(401, "That token is unknown. Send the part after the # in your latest personal link.")
    return Refused(401, "This is for entrants. To sign in, open the personal link that you were given.")

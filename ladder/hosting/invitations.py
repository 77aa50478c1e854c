"""Who may enter a hosted ladder. Each has a token in a link, of which only a hash is kept."""

import re
import secrets
from collections.abc import Sequence
from hashlib import sha256

from msgspec import Struct

from ladder.config.model import Config
from ladder.core.errors import UsageError, listed
from ladder.core.times import now, time_text
from ladder.course.aliases import is_fit_for_a_file
from ladder.course.arrivals import claim_for_the_game, why_name_is_taken
from ladder.course.class_list import Columns
from ladder.course.enrolment import Enrolment, enrolment
from ladder.entrants.entries_folder import EntriesFolder
from ladder.entrants.place import place_for
from ladder.hosting.refusals import NotAllowed
from ladder.submissions.register import Invitation, Register

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_\-]{0,29}"  # only ASCII, so that no name can pass for another

_ANYONE = Invitation("anyone")


class InvitationRow(Struct, frozen=True):
    id: str | None  # None, like `bot`, for the link by which people join
    bot: str | None
    token: str
    link: str


class Invitations(Struct, frozen=True):
    """The fields of `entries invite --json`."""

    rows: list[InvitationRow]
    warnings: list[str]


def invite(config: Config, who: Sequence[str], columns: Columns) -> Invitations:
    """Without `who`, invite the whole roster, or else make the link by which people join."""
    place_for("a.py", config)
    if not (who or config.roster or config.host.join):
        cure = "name the entrants to invite, or add `host: {join: true}` for one link that everyone can use"
        raise UsageError(f"{config.source} has no roster; {cure}")
    with enrolment(config, "hand in", columns) as found, found.register.step():
        found.check_columns(columns)
        claim_for_the_game(found.folder)
        register = found.register
        warnings = [] if found.roster else _new_names(who, register)
        wanted = _students(who, found) if found.roster else _entrants(who, found.folder) or {_ANYONE: None}
        if again := [one.who for one in wanted if _keys_of(one, register)]:
            whose = f"for {listed(again)}" if who or found.roster else "to join"
            warnings.append(f"The earlier link {whose} no longer works.")
        site = config.host.url or register.hosting.address
        tokens = {one: _new_token(one, register) for one in wanted}
    rows = [
        InvitationRow(one.who or None, bot, tokens[one], link_for(tokens[one], site, is_to_join=not bot))
        for one, bot in wanted.items()
    ]
    if not config.host.url:
        cure = "To invite people on other machines, first set `host: {url: https://...}` in the config."
        warnings.append(f"These links lead to this machine only. {cure}")
    return Invitations(rows, warnings + list(found.team_warnings()))


def _new_names(names: Sequence[str], register: Register) -> list[str]:
    """A warning, since a slip in a known name makes a new entrant and revokes nothing."""
    new = [name for name in names if name.casefold() not in register.entrants]
    return [f"These are new entrants: {listed(new)}."] if new and register.entrants else []


def link_for(token: str, site: str, is_to_join: bool = False) -> str:
    """A browser never sends what follows the #, so the token is in no server's log."""
    return f"{site}/{'join' if is_to_join else 'enter'}#{token}"


def token_in(text: str) -> str:
    """People paste the whole link as readily as its token."""
    return text.rpartition("#")[2].strip()


def _students(who: Sequence[str], found: Enrolment) -> dict[Invitation, str | None]:
    """With their bots. A team's bot stands for all of its members."""
    students = [] if who else found.students
    for one in who:
        bot, student = found.find(one), found.student(one)
        if not (owners := [student] if student else [each for each in found.students if each.bot == bot]):
            raise UsageError(f"{one} is nobody's on the roster; give a student's id")
        students += owners
    return {Invitation("student", one.id): found.alias_for(one) for one in students}


def _entrants(names: Sequence[str], folder: EntriesFolder) -> dict[Invitation, str | None]:
    """With their bots. A new name makes a new entrant."""
    wanted: dict[Invitation, str | None] = {}
    for name in names:
        if not is_fit_for_a_file(name):
            raise UsageError(f"{name[:60]!r} will not do as a bot's name; use letters, digits, - and _")
        if why := why_name_is_taken(name, folder):
            raise UsageError(f"{why}; choose another")
        folder.register.save(entrant := folder.register.entrant(name))
        wanted[Invitation("entrant", entrant.name)] = entrant.name
    return wanted


def _keys_of(invitation: Invitation, register: Register) -> list[str]:
    wanted = invitation.kind, invitation.who.casefold()
    return [key for key, one in register.invitations.items() if (one.kind, one.who.casefold()) == wanted]


def _new_token(invitation: Invitation, register: Register) -> str:
    """Any earlier one is revoked."""
    for key in _keys_of(invitation, register):
        del register.invitations[key]
    token = secrets.token_hex(20)
    register.invitations[_hashed(token)] = invitation
    return token


def _hashed(token: str) -> str:
    """A token is too long to guess, so it needs no slow hash."""
    return sha256(token.encode(errors="replace")).hexdigest()


def bot_for(token: str, folder: EntriesFolder) -> str | None:
    """The bot that this token's holder may see and change. None if it is nobody's, or was revoked."""
    register = folder.register
    match register.invitations.get(_hashed(token)):
        case Invitation("student", who) if member := register.people.get(who.casefold()):
            return None if member.has_left else member.bot
        case Invitation("entrant", who) if not folder.config.roster:
            return register.entrant(who).name
    return None


def is_to_join(token: str, folder: EntriesFolder) -> bool:
    return folder.config.host.join and folder.register.invitations.get(_hashed(token)) == _ANYONE


def join(name: str, folder: EntriesFolder) -> str:
    """Make a new entrant, and return their token. Call it within a step."""
    if not (re.fullmatch(NAME_PATTERN, name) and is_fit_for_a_file(name)):
        raise NotAllowed("That will not do as a name. Use up to 30 of the letters a to z, digits, - and _.")
    register, closing_time = folder.register, folder.rule.closing_time(name)
    if closing_time and now() > closing_time:
        raise NotAllowed(f"Entries closed at {time_text(closing_time)}, so nobody can join any more.")
    if len(register.entrants) >= folder.config.host.most_entrants:
        raise NotAllowed("This ladder is full. Ask the organiser to invite you.")
    taken = {"human", *register.entrants, *folder.reserved, *(one.name.casefold() for one in folder.found)}
    if name.casefold() in taken:
        raise NotAllowed("That name is taken. Choose another.")
    register.save(register.entrant(name))
    return _new_token(Invitation("entrant", name), register)

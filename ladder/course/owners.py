"""Tell whose a submission is. Where it could be two people's, it is nobody's."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ladder.core.errors import listed
from ladder.course.aliases import is_fit_for_a_file
from ladder.course.enrolment import Enrolment
from ladder.submissions.bot_layout import why_file_is_no_bot
from ladder.submissions.handed_in import HandedIn, Sender, is_file, stem
from ladder.submissions.people import Person, squeezed, words
from ladder.submissions.platforms import platforms
from ladder.submissions.register import Account


class Unclear(Exception):
    """Why a submission is nobody's."""


def account_key(config_key: str, sender: Sender) -> str:
    return "\n".join([config_key, *sender])


def is_for_a_team(sender: Sender, owner: Person) -> bool:
    """Or else the platform knows it as that one person's."""
    if not owner.team or squeezed(sender.name) == squeezed(owner.team):
        return bool(owner.team)
    has_their_number = (sender.platform, sender.number) in owner.numbers
    has_their_name = any(word in squeezed(sender.name) for word in words(owner.name))
    return not (has_their_number or has_their_name)


class Owners:
    def __init__(self, enrolment: Enrolment, everything: Sequence[HandedIn]) -> None:
        self._enrolment = enrolment
        self._namesakes = Counter(
            _bot_name(sender).casefold() for sender in {one.senders[0] for one in everything}
        )
        self._club: dict[str, Person] = {}

    def of(self, handed_in: HandedIn, sender: Sender) -> list[Person]:
        """One student for each bot that it is for. Raises Unclear."""
        enrolment = self._enrolment
        account = enrolment.register.accounts.get(account_key(enrolment.folder.config_key, sender))
        earlier = account and enrolment.student(account.owner)
        if account and earlier and account.is_assigned:
            return [earlier]
        if not enrolment.roster:
            return [earlier] if earlier else [self._named_after(handed_in, sender)]
        found = sorted(
            platforms()[sender.platform].owners(sender, enrolment.people), key=lambda one: one.line
        )
        found = found or ([earlier] if earlier else [])
        if not found:
            raise Unclear("it is named after nobody on the roster" if sender.name else "it is anonymous")
        one_each = list({one.bot: one for one in reversed(found)}.values())[::-1]
        is_one_team = all(one.team and squeezed(one.team) == squeezed(sender.name) for one in found)
        if len(one_each) > 1 and not is_one_team:
            raise Unclear(f"it could be from {listed([one.id for one in found], 5, ' or ')}")
        return one_each

    def _named_after(self, handed_in: HandedIn, sender: Sender) -> Person:
        """Without a roster, the sender names the bot."""
        name = _bot_name(sender)
        if sender.number and (not name or self._namesakes[name.casefold()] > 1):
            name = f"{name}_{sender.number}".lstrip("_")
        if sender.platform == "plain" and not _may_be_a_bot(handed_in):
            raise Unclear("it is no bot")
        if not is_fit_for_a_file(name):
            raise Unclear("its name will not do for a bot")
        name = self._enrolment.register.entrant(name).name
        return self._club.setdefault(name.casefold(), Person(id=name, alias=name))


def account_for(
    config_key: str, sender: Sender, attachment: str, owner: Person, is_assigned: bool
) -> Account | None:
    """None for a mere file's name, which someone else may use next time."""
    if not (sender.number or sender.email):
        return None
    return Account(config_key, sender, attachment, owner.id, is_for_a_team(sender, owner), is_assigned)


def _bot_name(sender: Sender) -> str:
    name = stem(sender.name) if sender.platform == "plain" else sender.name.partition("@")[0]
    return re.sub(r'[\\:*?"<>|#]', "_", name).strip()


def _may_be_a_bot(handed_in: HandedIn) -> bool:
    path = Path(handed_in.label)
    return (
        not is_file(handed_in.label, handed_in.members)
        or path.suffix.lower() == ".py"
        or bool(why_file_is_no_bot(path))
    )

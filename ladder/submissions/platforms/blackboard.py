"""Blackboard: `Title_username_attempt_2026-03-03-11-00-00_bot.py`, beside a receipt that ends in `.txt`."""

import re
from contextlib import suppress
from datetime import datetime

from ladder.submissions.handed_in import HandedIn, Items, Sender, is_file
from ladder.submissions.people import People, Person, Timing

ORDER = 30

_NAME = re.compile(r"(?P<label>(?P<start>.+_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5}))(?:_(?P<file>.+)|\.txt)")


def is_its_name(name: str, people: People) -> bool:
    return bool(_NAME.fullmatch(name))


def take(items: Items, people: People) -> list[HandedIn]:
    found: dict[str, HandedIn] = {}
    for name in sorted(items):
        if is_file(name, items[name]) and (named := _NAME.fullmatch(name)):
            sender, (member,) = Sender("blackboard", _username(named["start"], people)), items.pop(name)
            own = found.setdefault(
                named["label"], HandedIn(named["label"], [sender], [], _timing(named["time"]))
            )
            own.members += [member._replace(path=named["file"])] if named["file"] else []
    return list(found.values())


def _username(start: str, people: People) -> str:
    """The title and the username may both have underscores, so the longest known ending is taken."""
    endings = [start[cut.end() :] for cut in re.finditer("_", start)]
    return next((one for one in endings if owners(Sender("blackboard", one), people)), endings[-1])


def _timing(written: str) -> Timing:
    with suppress(ValueError):
        return Timing(datetime.strptime(written, "%Y-%m-%d-%H-%M-%S"))
    return Timing()


def owners(sender: Sender, people: People) -> set[Person]:
    return people.by(_usernames)[sender.name]


def _usernames(person: Person) -> tuple[str, ...]:
    return *person.logins, *person.school_ids, *person.emails

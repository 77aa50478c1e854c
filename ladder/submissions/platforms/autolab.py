"""Autolab: `student01@example.org_2_handin.py`, where the number counts that student's versions."""

import re

from ladder.submissions.handed_in import HandedIn, Items, Sender, is_file
from ladder.submissions.people import People, Person

ORDER = 40

_NAME = re.compile(r"(?P<email>[^@\s]+@[^@\s_]+)_(?P<version>\d{1,6})_(?P<file>.+)")


def is_its_name(name: str, people: People) -> bool:
    return bool(_NAME.fullmatch(name))


def take(items: Items, people: People) -> list[HandedIn]:
    found = []
    files = [
        named for name in sorted(items) if is_file(name, items[name]) and (named := _NAME.fullmatch(name))
    ]
    for named in files:
        sender, (member,) = Sender("autolab", named["email"], email=named["email"]), items.pop(named.string)
        members = [member._replace(path=named["file"])]
        found.append(HandedIn(named.string, [sender], members, attempt=int(named["version"])))
    return found


def owners(sender: Sender, people: People) -> set[Person]:
    return people.by_email[sender.email]

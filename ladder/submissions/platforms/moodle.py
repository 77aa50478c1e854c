"""Moodle: `Full Name_12345_assignsubmission_file/agent.py`, with or without the folder.

The number is the participant's in this one assignment. For a team it is the group's, which may equal it.
"""

import re
from contextlib import suppress

from ladder.core.times import DAY, read_time
from ladder.submissions.handed_in import HandedIn, Items, Sender, inside, is_file
from ladder.submissions.people import People, Person, Timing, squeezed, words

ORDER = 20

_NAME = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?", re.DOTALL
)
_LATE = re.compile(r"\b(late|zu spät|später|verspätet)\b")
_SPAN = re.compile(r"(\d{1,4}) (year|jahr|day|tag|hour|stunde|min|sec|sek)")
_SECONDS = {
    "year": 365 * DAY,
    "jahr": 365 * DAY,
    "day": DAY,
    "tag": DAY,
    "hour": 3600,
    "stunde": 3600,
    "min": 60,
}


def is_its_name(name: str, people: People) -> bool:
    return bool(_NAME.fullmatch(name))


def take(items: Items, people: People) -> list[HandedIn]:
    found: dict[Sender, HandedIn] = {}
    for name in sorted(items):
        if not (named := _NAME.fullmatch(name)):
            continue
        sender, members = Sender("moodle", named["name"], named["number"] or ""), items.pop(name)
        own = found.setdefault(sender, HandedIn(f"{sender.name}_{sender.number}".strip("_"), [sender]))
        if named["plugin"] == "onlinetext":
            continue
        if not is_file(name, members):
            own.members += inside(name, members)
        elif named["file"]:
            own.members.append(members[0]._replace(path=named["file"]))
    return list(found.values())


def owners(sender: Sender, people: People) -> set[Person]:
    named = people.called(sender.name) | people.in_team(sender.name) or _as_team_and_member(sender, people)
    if people.in_team(sender.name):
        return named
    numbered = {one for one in people.numbered("moodle", sender.number) if _may_be_called(one, sender)}
    return (named & numbered) or (named | numbered)


def _may_be_called(person: Person, sender: Sender) -> bool:
    """A folder with quite another name may be a team's, and then its number is no participant's."""
    is_anonymous = squeezed(sender.name + sender.number) == squeezed(person.cells.get("moodle", ""))
    return is_anonymous or not set(words(sender.name)).isdisjoint(words(person.name))


def _as_team_and_member(sender: Sender, people: People) -> set[Person]:
    """Before Moodle 4.1, a group's name came before a member's."""
    return {
        person
        for hyphen in re.finditer("-", sender.name)
        for person in people.called(sender.name[hyphen.end() :])
        & people.in_team(sender.name[: hyphen.start()])
    }


def timing(row: Person, sender: Sender) -> Timing:
    """What someone's row in the grading worksheet says of this submission."""
    is_for_a_team = bool(row.team) and squeezed(sender.name) == squeezed(row.team)
    if not is_for_a_team and ("moodle", sender.number) not in row.numbers:
        return Timing()  # the worksheet is another assignment's
    time, status = None, row.cells.get("status", "").casefold()
    if any(map(str.isdigit, row.cells.get("time", ""))):  # or else it is a dash
        with suppress(ValueError):
            time = read_time(row.cells["time"])
    late = next((part for part in status.split(" - ") if _LATE.search(part)), "")
    late_by = sum(int(number) * _SECONDS.get(unit, 1) for number, unit in _SPAN.findall(late))
    return Timing(time, is_late=bool(late), late_by=late_by or None)


def feedback_path(sender: Sender, attachment: str) -> str | None:
    """Moodle cuts a folder's name at its underscores, and reads only the number after the first."""
    name = re.sub(r"[\W_]+", " ", sender.name)[:60].strip() or "Participant"
    return f"{name}_{sender.number}_assignsubmission_file_/feedback.html" if sender.number else None

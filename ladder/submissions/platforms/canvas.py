"""Canvas: `lastfirst_LATE_123_4567_agent-2.py`, with the numbers of the user and of the file.

Under anonymous marking the name starts `anon_aB3dE_4567`, and no number in it is anyone's id.
"""

import re
from collections.abc import Iterator

from ladder.runtime.bot_files import Files
from ladder.submissions.handed_in import HandedIn, Items, Sender, is_file
from ladder.submissions.people import People, Person, Timing, squeezed, words

ORDER = 50

_FILE = r"_(?:(?P<attachment>\d{1,20})_(?P<file>.+)|text\.html|link\.html)"
_ANONYMOUS = re.compile(r"(?P<name>)(?P<late>LATE_)?(?P<number>anon_[A-Za-z0-9]+)" + _FILE)
_NAMED = re.compile(r"(?P<name>[^\s.@-]*?)(?P<late>_LATE|_late)?_(?P<number>\d+)" + _FILE)
_RESUBMITTED = re.compile(r"(.+?)-(\d{1,4}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.\w+)?)")


def _parts(name: str) -> re.Match[str] | None:
    return _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)


def is_its_name(name: str, people: People) -> bool:
    """A zip of a whole download may well be called cs101_2026_10_05.zip."""
    if not (named := _parts(name)):
        return False
    return not name.lower().endswith(".zip") or bool(
        owners(Sender("canvas", named["name"], named["number"]), people)
    )


def take(items: Items, people: People) -> list[HandedIn]:
    found: dict[Sender, HandedIn] = {}
    files = [named for name in sorted(items) if is_file(name, items[name]) and (named := _parts(name))]
    for named in sorted(files, key=lambda named: int(named["attachment"] or 0)):
        sender, (member,) = Sender("canvas", named["name"], named["number"]), items.pop(named.string)
        label = f"{sender.name}_{sender.number}".strip("_")
        own = found.setdefault(sender, HandedIn(label, [sender], mend_names=_under_their_own_names))
        own.timing = Timing(is_late=own.timing.is_late or bool(named["late"]))
        if named["file"]:  # a later upload of one name takes the earlier one's place
            others = [one for one in own.members if one.path != named["file"]]
            own.members, own.attachment = [*others, member._replace(path=named["file"])], named["attachment"]
            own.attempt = int(own.attachment)
    return list(found.values())


def _under_their_own_names(files: Files) -> tuple[Files, str]:
    """Canvas puts -1, -2 and so on after a name that was handed in before. `files` come oldest first."""
    code = b"".join(file.content for name, file in files.items() if name.lower().endswith((".py", ".yaml")))
    taken: dict[str, str] = {}
    remark = ""
    for name in files:
        again = _RESUBMITTED.fullmatch(name)
        own = again[1] + again[3] if again and name.encode() not in code else name
        if own in taken:
            remark = f"{name[:100]} is the later upload, so {taken[own][:100]} was left out"
        taken[own] = name
    return {own: files[name] for own, name in taken.items()}, remark


def owners(sender: Sender, people: People) -> set[Person]:
    """A school's id that happens to equal Canvas's number counts only if the name fits too."""
    name = squeezed(sender.name)
    named = {
        person
        for person in people.by(_run_together)[name] or people.by_id[sender.name]
        if name == squeezed(person.team) or not _has_another_number(person, sender.number)
    }
    numbered = people.numbered("canvas", sender.number) or {
        person
        for person in people.by_school_id[sender.number]
        if any(name.startswith(word) for word in words(person.name) if len(word) > 2)
    }
    return (named & numbered) or (named | numbered)


def _has_another_number(person: Person, number: str) -> bool:
    known = {own for platform, own in person.numbers if platform == "canvas" and own.isdigit()}
    return bool(known) and number not in known


def _run_together(person: Person) -> Iterator[str]:
    """Canvas runs a name together, from the surname on."""
    parts = words(person.name)
    yield from ("".join(parts[at:] + parts[:at]) for at in range(len(parts)))
    yield squeezed(person.team)


def feedback_path(sender: Sender, attachment: str) -> str | None:
    """Canvas reads the first two numbers between underscores, so the name must have none of its own."""
    name = "".join(filter(str.isalpha, sender.name))[:60] or "student"
    return (
        f"{name}_{sender.number}_{attachment}_feedback.html"
        if attachment and sender.number.isdigit()
        else None
    )

"""Gradescope: `submission_9/`, beside a `submission_metadata.yml` that says whose each folder is."""

from contextlib import suppress
from typing import Annotated

import msgspec
import yaml

from ladder.core.errors import UsageError
from ladder.core.limits import MAX_BOTS, MB
from ladder.core.times import read_time
from ladder.runtime.bot_files import MAX_DEPTH, UnusableFiles
from ladder.submissions.archive import Member
from ladder.submissions.handed_in import HandedIn, Items, Sender, inside
from ladder.submissions.people import People, Person, Timing

ORDER = 10

_FILE = "submission_metadata.yml"
_MOST_BYTES = 100 * MB
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # for which an id such as 007 stays text
# With these limits, YAML's aliases cannot make a small file into a great deal of work.
_Text = Annotated[str, msgspec.Meta(max_length=300)]


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: _Text = ""
    sid: _Text = ""
    email: _Text = ""


class _Metadata(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: Annotated[list[_Submitter], msgspec.Meta(max_length=50)] = []
    created_at: _Text = ""


def is_its_name(name: str, people: People) -> bool:
    return False


def take(items: Items, people: People) -> list[HandedIn]:
    if _FILE not in items:
        return []
    found = []
    for name, described in _read_metadata(items.pop(_FILE)[0]).items():
        if described.submitters:
            senders = [Sender("gradescope", one.name, one.sid, one.email) for one in described.submitters]
            found.append(HandedIn(name, senders, inside(name, items.pop(name, [])), _timing(described)))
    return found


def _timing(described: _Metadata) -> Timing:
    with suppress(ValueError):
        return Timing(read_time(described.created_at) if described.created_at[:4].isdigit() else None)
    return Timing()


def _read_metadata(member: Member) -> dict[str, _Metadata]:
    if member.size > _MOST_BYTES:
        raise UsageError(f"{_FILE} is over the limit of {_MOST_BYTES // MB} MB; import the download in parts")
    try:
        data = member.read(_FILE).content
        depth = 0
        for event in yaml.parse(data, _LOADER):  # the loader itself would overflow the stack
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise UnusableFiles
        loaded = yaml.load(data, _LOADER)
        if isinstance(loaded, dict) and len(loaded) > MAX_BOTS:
            raise UsageError(f"{_FILE} is over the limit of {MAX_BOTS:,} submissions; import it in parts")
        return msgspec.convert(loaded, dict[str, _Metadata])
    except (UnusableFiles, yaml.YAMLError, msgspec.ValidationError):
        raise UsageError(f"{_FILE} is not as Gradescope writes it; export the submissions again") from None


def owners(sender: Sender, people: People) -> set[Person]:
    if found := people.by_school_id[sender.number] | people.by_email[sender.email]:
        return found
    # A namesake with another address, or another id of the same kind, is someone else.
    return {
        one
        for one in people.called(sender.name)
        if not (one.emails and sender.email)
        and not (sender.number.isdigit() and any(map(str.isdigit, one.school_ids)))
    }

"""Part a download's files into submissions, by the ways in which services name them."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

import msgspec
import yaml

from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE
from ladder.core.errors import UsageError
from ladder.core.limits import MAX_BOT_BYTES, MAX_BOTS, MB
from ladder.runtime.bot_files import MAX_DEPTH, UnusableFiles, is_clutter
from ladder.submissions.archive import Member
from ladder.submissions.download import list_download, list_one

_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?", re.DOTALL
)
_CANVAS = re.compile(
    r"(?P<name>\w*?)(?P<late>_LATE|_late)?_(?P<number>\d+)_"
    r"(?:(?P<file_id>\d{1,20})_(?P<file>.+)|text\.html|link\.html)"
)
_GRADESCOPE_FILE = "submission_metadata.yml"
_MAX_METADATA_BYTES = 100 * MB
_MAX_TOTAL_MB = 10_000
_NOTES = (".csv", ".md", ".txt", ".xlsx")  # which an organiser may keep beside a download
_SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # for which an id such as 007 stays text


class Sender(NamedTuple):
    """What a download says of who handed something in."""

    service: Literal["moodle", "canvas", "gradescope", "file"]
    name: str
    number: str = ""  # Moodle's for a participant, Canvas's for a user, or the student's id in Gradescope
    email: str = ""


@dataclass(eq=False)
class Submission:
    label: str  # by which to find it in the download
    senders: list[Sender]  # several where Gradescope has a group
    members: list[Member] = field(default_factory=list)
    is_late: bool = False


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Metadata(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] = []


def read_submissions(source: Path, is_student: Callable[[str], bool], stack: ExitStack) -> list[Submission]:
    """`is_student` tells a student's own file or folder from a whole download, by its name."""
    name = source.resolve().name if source.name in ("", "..") else source.name
    is_one = _MOODLE.fullmatch(name) or is_student(name) or source.suffix.lower() in (".py", ".ipynb")
    if is_one and source.exists():
        items = _by_first_part(list_one(source))
    else:
        items = _unwrapped(_by_first_part(list_download(source, stack)), is_student)
    found = _from_gradescope(items, source) if _GRADESCOPE_FILE in items else _by_names(items)
    if not found:
        raise UsageError(f"{source} holds no submission; name a download, as a zip or unpacked")
    total = sum(min(MAX_BOT_BYTES, sum(member.size for member in one.members)) for one in found)
    if len(found) > MAX_BOTS or total > _MAX_TOTAL_MB * MB:
        limit = f"{MAX_BOTS:,} submissions, or {_MAX_TOTAL_MB:,} MB unpacked"
        raise UsageError(f"{source} is over the limit of {limit}; import it in parts")
    return found


def _is_named_by_service(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _by_first_part(members: list[Member]) -> dict[str, list[Member]]:
    """The files and folders at the top, each with all in it. A path that climbs stays, to be refused."""
    items = defaultdict(list)
    for member in members:
        path = member.path.removeprefix("./")
        first = path.partition("/")[0]
        if first in ("", "..") and path.strip("/"):
            items[path].append(member)
        elif first and not is_clutter(first) and first not in _SYSTEM_FILES:
            items[first].append(member._replace(path=path))
    return items


def _inside(name: str, members: list[Member]) -> list[Member]:
    """What a folder holds; or a file itself."""
    return [member._replace(path=member.path.removeprefix(f"{name}/")) for member in members]


def _unwrapped(items: dict[str, list[Member]], is_student: Callable[[str], bool]) -> dict[str, list[Member]]:
    for _ in range(MAX_DEPTH):
        names = [name for name in items if not name.lower().endswith(_NOTES) or _is_named_by_service(name)]
        if len(names) != 1 or is_student(names[0]) or _MOODLE.fullmatch(names[0]):
            break
        inner = _by_first_part(_inside(names[0], items[names[0]]))
        is_file = inner == {names[0]: items[names[0]]}
        if is_file or DEFAULT_MAIN in inner or DESCRIPTION_FILE in inner:
            break
        items = inner
    return items


def _by_names(items: dict[str, list[Member]]) -> list[Submission]:
    found: dict[object, Submission] = {}
    for name in sorted(items, key=_upload_order):
        members = _inside(name, items[name])
        is_file = [member.path for member in members] == [name]
        if named := _MOODLE.fullmatch(name):
            sender = Sender("moodle", named["name"], named["number"] or "")
        elif is_file and (named := _CANVAS.fullmatch(name)):
            sender = Sender("canvas", named["name"], named["number"])
        else:
            found[name] = Submission(name, [Sender("file", name)], members)
            continue
        submission = found.setdefault(
            sender, Submission(f"{sender.name}_{sender.number}".strip("_"), [sender])
        )
        parts = named.groupdict()
        submission.is_late |= bool(parts.get("late"))
        if is_file and parts["file"]:  # a later upload of one name takes the earlier one's place
            others = [member for member in submission.members if member.path != parts["file"]]
            submission.members = [*others, members[0]._replace(path=parts["file"])]
        elif not is_file and parts.get("plugin") != "onlinetext":
            submission.members += members
    return list(found.values())


def _upload_order(name: str) -> tuple[int, str]:
    named = _CANVAS.fullmatch(name)
    return int(named["file_id"] or 0) if named else 0, name


def _from_gradescope(items: dict[str, list[Member]], source: Path) -> list[Submission]:
    described = _read_metadata(items.pop(_GRADESCOPE_FILE)[0], f"{source}: {_GRADESCOPE_FILE}")
    submissions = []
    for name in dict.fromkeys([*described, *items]):
        submitters = described[name].submitters if name in described else []
        senders = [Sender("gradescope", one.name, one.sid, one.email) for one in submitters]
        members = _inside(name, items.get(name, []))
        submissions.append(Submission(name, senders or [Sender("file", name)], members))
    return submissions


def _read_metadata(member: Member, where: str) -> dict[str, _Metadata]:
    if member.size > _MAX_METADATA_BYTES:
        raise UsageError(f"{where} is over the limit of {_MAX_METADATA_BYTES // MB} MB; import it in parts")
    try:
        data = member.read(PurePosixPath(member.path).name).content
        depth = 0
        for event in yaml.parse(data, _LOADER):  # the loader itself would overflow the stack
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise UnusableFiles
        return msgspec.convert(yaml.load(data, _LOADER), dict[str, _Metadata])
    except (UnusableFiles, yaml.YAMLError, msgspec.ValidationError):
        raise UsageError(f"{where} is not as Gradescope writes it; export the submissions again") from None

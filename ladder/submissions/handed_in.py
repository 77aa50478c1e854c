"""One submission as a download has it, before anyone knows whose it is or whether it is a bot."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ladder.runtime.bot_files import Files
from ladder.submissions.archive import Member
from ladder.submissions.people import Timing

Items = dict[str, list[Member]]  # the files and folders at the top of a download, each with all that is in it

_SUFFIXES = (".py", ".zip", ".ipynb", ".7z", ".gz", ".rar", ".tar", ".tgz", ".txt", ".pdf")


class Sender(NamedTuple):
    """What a download says of who handed something in."""

    platform: str
    name: str
    number: str = ""  # what the platform calls that person or team by
    email: str = ""


@dataclass(eq=False)
class HandedIn:
    label: str  # by which to find it in the download
    senders: list[Sender]  # several where a platform lists a group's members
    members: list[Member] = field(default_factory=list)
    timing: Timing = field(default_factory=Timing)
    attempt: int | None = None  # where the platform counts a sender's submissions
    attachment: str = ""  # the platform's number for one of the files, where feedback must quote it
    # Undoes what the platform did to the files' names, and says if that left one out.
    mend_names: Callable[[Files], tuple[Files, str]] | None = None


def stem(name: str) -> str:
    """Only a known suffix is cut, since an id or a login may have a dot."""
    while (parts := os.path.splitext(name))[1].lower() in _SUFFIXES:
        name = parts[0]
    return name


def inside(name: str, members: list[Member]) -> list[Member]:
    """What a folder holds; or a file itself."""
    return [member._replace(path=member.path.removeprefix(f"{name}/")) for member in members]


def is_file(name: str, members: list[Member]) -> bool:
    return [member.path for member in members] == [name]

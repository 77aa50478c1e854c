"""Find a student's own files in a course's kit that they have zipped up again."""

import re
from pathlib import PurePosixPath

from ladder.core.starter_files import starter_files
from ladder.runtime.bot_files import Files

_WHEEL = re.compile(r"((?:.*/)?)ladder-[^/]+\.whl")
_NO_PART_OF_A_BOT = ("README.md", "configs/", "docs/", "results/")


def without_the_kit(files: Files) -> Files:
    """A house bot stays if the student has changed it, or if their own code names it."""
    wheel = next(filter(None, map(_WHEEL.fullmatch, files)), None)
    if not wheel:
        return files
    top, starters = wheel[1], starter_files()
    rest = {
        name: file
        for name, file in files.items()
        if name != wheel.string and not name.startswith(tuple(top + one for one in _NO_PART_OF_A_BOT))
    }
    ours = {
        name
        for name, file in rest.items()
        if name.startswith(f"{top}bots/")
        and file.content.splitlines() == starters.get(name.removeprefix(top), b"\0").splitlines()
    }
    own = {name: file for name, file in rest.items() if name not in ours}
    # `ladder submit` leaves a copy in bots/.
    copies = {
        name
        for name in own
        if own.get(top + name.removeprefix(f"{top}bots/")) == own[name] and name.startswith(f"{top}bots/")
    }
    code = b"".join(file.content for name, file in own.items() if name.lower().endswith(".py"))
    imports = b" ".join(re.findall(rb"(?m)^\s*(?:from|import) .*", code)).decode(errors="replace")
    used = {
        name
        for name in ours
        if PurePosixPath(name.removeprefix(top)).parts[1].removesuffix(".py") in re.findall(r"\w+", imports)
    }
    return {name: file for name, file in rest.items() if name not in (ours - used) | copies}

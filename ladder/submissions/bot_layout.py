"""What counts as a bot on the disk, and the cure for what only looks like one."""

import glob
import os
import re
from pathlib import Path, PurePath

from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE
from ladder.runtime.bot_files import is_environment_at
from ladder.submissions.archive import is_archive

ZIP, NOTEBOOK = ".zip", ".ipynb"
AS_TEXT = ".py.txt"  # as Notepad saves it, and as people get it past a mail filter
REFUSAL_FILE = "not-entered.txt"  # in a folder that `import` left in place of a bot, with the reason

_ARCHIVES = (".7z", ".gz", ".rar", ".xz")
_OTHER_LANGUAGES = (".c", ".cc", ".class", ".cpp", ".cs", ".exe", ".go", ".jar", ".java", ".js", ".rs")
_MISNAMED_DESCRIPTION = re.compile(r"ladder[-_ ]?bot\.(ya?ml)(\.txt)?", re.IGNORECASE)
_LONGEST_REFUSAL = 1000
_SUBMIT = "enter it with `ladder submit`"


def is_bot(path: Path) -> bool:
    if os.path.isdir(path):
        return any(os.path.lexists(path / name) for name in (DEFAULT_MAIN, DESCRIPTION_FILE))
    return path.suffix.lower() == ".py"


def can_unpack(path: Path) -> bool:
    return os.path.isdir(path) or is_archive(path.name) or path.name.lower().endswith((NOTEBOOK, AS_TEXT))


def misnamed_description(names: list[str]) -> str | None:
    """The cure, if one of a folder's files was meant as its description."""
    meant = [name for name in names if _MISNAMED_DESCRIPTION.fullmatch(name)]
    if meant and DESCRIPTION_FILE not in names:
        return f"it has a {meant[0]}; rename that to {DESCRIPTION_FILE}"
    return None


def why_no_bot(path: Path) -> str | None:
    """With the cure. None if it does not look like anyone's entry."""
    if not os.path.isdir(path):
        return why_file_is_no_bot(path)
    if is_environment_at(path):
        return None
    if (refusal := path / REFUSAL_FILE).is_file() and not (refusal.is_symlink() or path.is_symlink()):
        with refusal.open(encoding="utf-8", errors="replace") as file:
            return file.readline(_LONGEST_REFUSAL).strip() or None
    lacks = f"its folder has no {DEFAULT_MAIN} or {DESCRIPTION_FILE} at the top; add one, or {_SUBMIT}"
    return misnamed_description(glob.glob("*", root_dir=path)) or lacks


def why_file_is_no_bot(path: PurePath) -> str | None:
    suffix = path.suffix.lower()
    if suffix == ZIP:
        return f"it is a zip; unpack it, or {_SUBMIT}"
    if suffix == NOTEBOOK:
        return f"it is a notebook; export it as a .py file, or {_SUBMIT}"
    if is_archive(path.name):
        return f"it is an archive; unpack it, or {_SUBMIT}"
    if suffix in _ARCHIVES:
        return "it is an archive; unpack it"
    if suffix in _OTHER_LANGUAGES:
        return f"it is not a .py file; for another language, put it in a folder with a {DESCRIPTION_FILE}"
    if path.name.lower().endswith(AS_TEXT):
        return "its name ends in .txt; rename it to end in .py"
    return None

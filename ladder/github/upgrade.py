"""Bring a repository's copy of ladder and its workflows up to this release, and keep the organiser's edits.

The old wheel holds the files as its release wrote them, which shows what has been edited since.
"""

import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from packaging.version import Version

from ladder import __version__
from ladder.core.errors import UsageError
from ladder.core.starter_files import starter_files
from ladder.core.text_files import read_text
from ladder.scaffold.wheel import repack

_WHEEL_LINE = re.compile(r"\.github/(ladder-(\d+(?:\.\d+)*)-py3-none-any\.whl)")


def upgrade_repository(root: Path) -> list[str]:
    """Gives a line for each thing done."""
    requirements = root / ".github/requirements.txt"
    listed = read_text(requirements) if requirements.is_file() else ""
    found = _WHEEL_LINE.search(listed)
    if not requirements.is_file():
        raise UsageError(f"there is no {requirements}; to add workflows, run `ladder init . --github`")
    if not found:
        cure = "a clone of ladder itself is upgraded with `git pull`"
        raise UsageError(f"{requirements} names no wheel of ladder, so there is none to replace; {cure}")
    old_wheel, old_version = root / ".github" / found[1], found[2]
    if Version(old_version) > Version(__version__):
        raise UsageError(
            f"{old_wheel} is newer than this ladder, {__version__}; upgrade from a later release"
        )
    originals = _github_files_in(old_wheel)
    starters = starter_files()
    wheel = repack(starters)

    done = []
    for name, content in starters.items():
        if name.startswith(".github/workflows/"):
            done += _upgrade_workflow(root / name, originals.get(name), content.decode())
    # The wheel goes last, so that an upgrade that broke off can be run again.
    (root / ".github" / wheel.name).write_bytes(wheel.content)
    requirements.write_text(listed.replace(old_wheel.name, wheel.name), "utf-8", newline="")
    if old_wheel.name != wheel.name:
        old_wheel.unlink()
    return [*done, f"The workflows install ladder {__version__}."]


def _github_files_in(wheel: Path) -> dict[str, str]:
    try:
        with zipfile.ZipFile(wheel) as archive:
            names = [name for name in archive.namelist() if "/.github/" in name]
            return {name[name.index(".github/") :]: _lines(archive.read(name).decode()) for name in names}
    except (OSError, zipfile.BadZipFile) as error:
        raise UsageError(f"{wheel} cannot be read ({error}); get it back with `git checkout`") from None


def _lines(text: str) -> str:
    """With the line ends that Git for Windows may have changed."""
    return text.replace("\r\n", "\n")


def _upgrade_workflow(path: Path, original: str | None, new: str) -> list[str]:
    new = _lines(new)
    if not path.exists():
        if original is not None:  # the organiser does without it
            return []
        path.parent.mkdir(exist_ok=True)
        path.write_text(new, "utf-8")
        return [f"Added {path}."]
    current = _lines(read_text(path))
    merged = new if current == original else _merge(current, original or "", new)
    if merged is None:
        beside = path.with_name(f"{path.name}.new")
        beside.write_text(new, "utf-8")
        cure = f"to finish, make your edits in {beside.name} and move that over it"
        return [f"Kept {path}, since your edits clash with ours; {cure}."]
    if merged == current:
        return []
    path.write_text(merged, "utf-8")
    return [f"Updated {path}." if merged == new else f"Updated {path}, and kept your edits."]


def _merge(current: str, original: str, new: str) -> str | None:
    """None where both changed the same lines."""
    if not shutil.which("git"):
        raise UsageError("git is needed to keep your edits to the workflows; install it")
    versions = {"current": current, "original": original, "new": new}
    with tempfile.TemporaryDirectory(prefix="ladder-") as folder:
        for name, text in versions.items():
            Path(folder, name).write_bytes(text.encode())
        command = ["git", "merge-file", "--stdout", *versions]
        result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return None if result.returncode else result.stdout.decode()

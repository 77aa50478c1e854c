"""Write a folder of pages so that a kill at any moment leaves the old pages or the new ones."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path

from ladder.runtime import machine

_DRAFT = ".ladder-draft-"


@contextmanager
def replacing(folder: Path, is_ours: Callable[[Path], bool] = lambda entry: True) -> Iterator[Path]:
    """Gives an empty folder to write in. At the end, its files and folders replace those of their names.

    Of the rest, what `is_ours` is removed, and the organiser's own files stay.
    """
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_beside(folder) as scratch:
        draft = scratch / "draft"
        draft.mkdir()
        yield draft
        if not folder.exists():
            shutil.move(draft, folder)
            return
        # A twin stands in only while the folder is refilled, since a web server may have that one mounted.
        twin = scratch / "twin"
        _link_tree(folder, twin, lambda entry: not (is_ours(entry) or (draft / entry.name).exists()))
        _link_tree(draft, twin, lambda entry: True)
        shutil.copymode(folder, twin)
        is_swapped = machine.swap_paths(twin, folder)
        _refill(twin if is_swapped else folder, draft, is_ours, scratch / "old")
        if is_swapped:
            machine.swap_paths(twin, folder)


@contextmanager
def _scratch_beside(folder: Path) -> Iterator[Path]:
    prefix = f"{_DRAFT}{folder.name[:100]}."
    for left_by_a_kill in folder.parent.glob(f"{escape(prefix)}{'?' * 8}"):
        with suppress(OSError):  # renamed first, so that a command that is still writing there fails
            doomed = left_by_a_kill.rename(folder.with_name(prefix + secrets.token_hex(4)))
            shutil.rmtree(doomed)
    scratch = folder.with_name(prefix + secrets.token_hex(4))
    try:
        scratch.mkdir()
    except OSError:  # only the folder itself may be written
        scratch = Path(tempfile.mkdtemp(prefix="ladder-"))
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _link_tree(source: Path, target: Path, is_wanted: Callable[[Path], bool]) -> None:
    unwanted = [entry.name for entry in source.iterdir() if not is_wanted(entry)]
    shutil.copytree(
        source,
        target,
        symlinks=True,
        ignore=lambda inner, names: unwanted if Path(inner) == source else [],
        copy_function=_link,
        dirs_exist_ok=True,
    )


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # another file system, or one without links
        shutil.copy2(source, target)


def _refill(folder: Path, draft: Path, is_ours: Callable[[Path], bool], old: Path) -> None:
    """A few renames. Files go first, so that the one that marks the folder as ours is never missing."""
    old.mkdir()
    stale = {entry.name for entry in folder.iterdir() if is_ours(entry)}
    for new in sorted(draft.iterdir(), key=lambda entry: (entry.is_dir(), entry.suffix == ".html")):
        if new.is_dir() and os.path.lexists(folder / new.name):
            shutil.move(folder / new.name, old / new.name)
        shutil.move(new, folder / new.name)
        stale.discard(new.name)
    for name in stale:
        shutil.move(folder / name, old / name)

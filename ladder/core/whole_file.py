"""Write a file so that a kill at any moment leaves the old one or the new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ladder.core.errors import UsageError


@contextmanager
def replacing_file(target: Path, mode: int = 0o666) -> Iterator[Path]:
    """Gives a draft to write, which takes the target's place at the end."""
    if target.is_dir():
        raise UsageError(f"{target} is a folder; name a file")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.new")
    draft.unlink(missing_ok=True)
    draft.touch(mode)
    try:
        yield draft
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def check_is_a_zip(target: Path) -> None:
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise UsageError(f"--out {target}: name a file that ends in .zip")

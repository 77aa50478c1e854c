"""Make a ladder's folder from the project's own bots, configs and workflows."""

from collections.abc import Iterator
from pathlib import Path

from ladder.errors import UsageError
from ladder.starter.wheel import repack

_HERE = Path(__file__).parent
# A wheel carries copies; an editable install has the checkout itself.
_SOURCE = _HERE / "files" if (_HERE / "files").is_dir() else _HERE.parent.parent
_STARTER = ("bots", "configs")
_GITHUB = (
    ".github/ladders.txt",
    ".github/scripts",
    ".github/workflows/check-bots.yml",
    ".github/workflows/ladder.yml",
)


def _read(*entries: str) -> Iterator[tuple[str, bytes]]:
    for entry in entries:
        for path in [_SOURCE / entry, *sorted((_SOURCE / entry).rglob("*"))]:
            if path.is_file() and "__pycache__" not in path.parts:
                yield path.relative_to(_SOURCE).as_posix(), path.read_bytes()


def make_ladder(folder: Path, with_github: bool) -> tuple[list[Path], list[Path]]:
    """The files written, and those that were left because they differ from ours."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file; name a folder")
    files = {
        ".gitignore": b"results/\n__pycache__/\n",
        "README.md": (_HERE / "templates/readme.txt").read_bytes(),
    }
    if not (with_github and any(folder.glob("configs/*.yaml"))):  # which only adds workflows to a ladder
        files.update(_read(*_STARTER))
    if with_github:
        # The workflows install this very version, which no package index need have.
        name, wheel = repack(dict(_read(*_STARTER, *_GITHUB)))
        files.update(_read(*_GITHUB))
        files |= {f".github/{name}": wheel, ".github/requirements.txt": f"./.github/{name}\n".encode()}
    written, kept = [], []
    for name, content in files.items():
        path = folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            written.append(path)
        elif path.read_bytes() != content:
            kept.append(path)
    return written, kept

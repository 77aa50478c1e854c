"""Make a ladder's folder from the project's own bots, configs and workflows."""

from pathlib import Path

from ladder.core.errors import UsageError
from ladder.scaffold.starter_files import starter_files
from ladder.scaffold.wheel import repack

_README = Path(__file__).parent / "templates/readme.txt"


def make_ladder(folder: Path, with_github: bool) -> tuple[list[Path], list[Path]]:
    """The files written, and those that were left because they differ from ours."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file; name a folder")
    files = {".gitignore": b"results/\n__pycache__/\n", "README.md": _README.read_bytes()}
    starters = starter_files()
    github_files = {name: content for name, content in starters.items() if name.startswith(".github/")}
    only_adds_github = with_github and any(folder.glob("configs/*.yaml"))
    if not only_adds_github:
        files |= {name: content for name, content in starters.items() if name not in github_files}
    if with_github:
        wheel = repack(starters)
        files |= github_files
        files[f".github/{wheel.name}"] = wheel.content
        files[".github/requirements.txt"] = f"./.github/{wheel.name}\n".encode()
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

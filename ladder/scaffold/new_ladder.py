"""Make a ladder's folder from the project's own bots, configs and workflows."""

import tomllib
from pathlib import Path

from ladder.core.errors import UsageError
from ladder.scaffold.wheel import repack

_HERE = Path(__file__).parent


def _starter_files() -> dict[str, bytes]:
    """A wheel carries copies; an editable install has the checkout, whose pyproject.toml lists them."""
    root, entries = _HERE / "files", ["."]
    if not root.is_dir():
        root = _HERE.parent.parent
        project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
        entries = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    paths = (path for entry in entries for path in [root / entry, *sorted((root / entry).rglob("*"))])
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def make_ladder(folder: Path, with_github: bool) -> tuple[list[Path], list[Path]]:
    """The files written, and those that were left because they differ from ours."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file; name a folder")
    files = {
        ".gitignore": b"results/\n__pycache__/\n",
        "README.md": (_HERE / "templates/readme.txt").read_bytes(),
    }
    starters = _starter_files()
    workflows = {name: content for name, content in starters.items() if name.startswith(".github/")}
    if not (with_github and any(folder.glob("configs/*.yaml"))):  # which only adds workflows to a ladder
        files |= {name: content for name, content in starters.items() if name not in workflows}
    if with_github:
        # The workflows install this very version, which no package index need have.
        name, wheel = repack(starters)
        files |= workflows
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

"""The project's own bots, configs, workflows and authors' manual, which `init` and `kit` copy.

They are installed in the data folder and not in the package, since a sandboxed bot may read the package.
"""

import tomllib
from pathlib import Path

import ladder
from ladder.core.errors import RunError

DATA_FOLDER = "share/ladder"  # under the installation's prefix

_PACKAGE = Path(ladder.__file__).parent


def starter_files() -> dict[str, bytes]:
    """By their names in a ladder's folder."""
    root, entries = _in_checkout() or (_installed_folder(), ["."])
    files = {}
    for entry in entries:
        for path in [root / entry, *sorted((root / entry).rglob("*"))]:
            name = path.relative_to(root)
            if path.is_file() and "__pycache__" not in name.parts:
                files[name.as_posix()] = path.read_bytes()
    return files


def starter_folder() -> Path:
    """Return the folder in which those files lie."""
    checkout = _in_checkout()
    return checkout[0] if checkout else _installed_folder()


def _in_checkout() -> tuple[Path, list[str]] | None:
    """An editable install has the originals, which its pyproject.toml lists."""
    root = _PACKAGE.parent
    try:
        project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
        return root, list(project["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"])
    except (OSError, KeyError):
        return None


def _installed_folder() -> Path:
    """However pip was told to install, the prefix is a folder above the package."""
    for prefix in _PACKAGE.parents:
        if (prefix / DATA_FOLDER).is_dir():
            return prefix / DATA_FOLDER
    raise RunError(
        f"no {DATA_FOLDER} was installed with {_PACKAGE}; in ladder's checkout, run `pip install .`"
    )

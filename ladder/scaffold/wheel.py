"""Pack the installed ladder as a wheel again, with no build tool and no network.

A ladder's workflows install this file, since the name on a package index is not ours.
"""

import tempfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

from wheel.wheelfile import WheelFile

import ladder
from ladder.core.starter_files import DATA_FOLDER


class Wheel(NamedTuple):
    name: str
    content: bytes


def repack(starter_files: dict[str, bytes]) -> Wheel:
    package = Path(ladder.__file__).parent
    installed = distribution("ladder")
    release = f"ladder-{installed.version}"
    files = {}
    for path in sorted(package.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            files[path.relative_to(package.parent).as_posix()] = path.read_bytes()
    for name, content in starter_files.items():
        files[f"{release}.data/data/{DATA_FOLDER}/{name}"] = content
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{release}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    with tempfile.TemporaryDirectory(prefix="ladder-") as folder:
        path = Path(folder, f"{release}-py3-none-any.whl")
        with _UndatedWheel(path, "w") as wheel:
            for name, content in files.items():
                wheel.writestr(name, content)
        return Wheel(path.name, path.read_bytes())


class _UndatedWheel(WheelFile):  # type: ignore[misc]
    """It has the same bytes every time, so that git sees no change where there is none."""

    def writestr(self, name: Any, data: Any, *_: Any) -> None:
        super().writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)

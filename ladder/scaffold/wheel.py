"""Pack the installed ladder as a wheel again, with no build tool and no network.

A ladder's workflows install this file, since the name on a package index is not ours.
"""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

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
    record_name = f"{release}.dist-info/RECORD"
    record = [f"{name},sha256={_hash(content)},{len(content)}\n" for name, content in files.items()]
    files[record_name] = "".join([*record, f"{record_name},,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so it repeats
    return Wheel(f"{release}-py3-none-any.whl", packed.getvalue())


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()

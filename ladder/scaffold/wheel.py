"""Pack the installed ladder as a wheel again, with no build tool and no network."""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import ladder


def repack(starter_files: dict[str, bytes]) -> tuple[str, bytes]:
    """The wheel's file name and content."""
    package, installed = Path(ladder.__file__).parent, distribution("ladder")
    paths = [
        path for path in sorted(package.rglob("*")) if path.is_file() and "__pycache__" not in path.parts
    ]
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}
    files |= {f"ladder/scaffold/files/{name}": content for name, content in starter_files.items()}
    info = f"ladder-{installed.version}.dist-info"
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    record = [f"{name},sha256={_hash(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so it repeats
    return f"ladder-{installed.version}-py3-none-any.whl", packed.getvalue()


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()

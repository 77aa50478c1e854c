"""Read a small text file that a person wrote."""

import json
from pathlib import Path

from ladder.core.errors import UsageError
from ladder.core.limits import MB


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path, MB, cure="name bots by a glob, not one by one"), str(path))


def read_bytes(path: Path, most: int, cure: str) -> bytes:
    """`cure` is for a file that is too large."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise UsageError(f"{path}: cannot be read ({why}); check the path") from None
    if len(data) > most:
        raise UsageError(f"{path}: is over the limit of {most // MB} MB; {cure}")
    return data


def decode_text(data: bytes, name: str) -> str:
    try:
        return data.decode(json.detect_encoding(data))  # which knows each form of Unicode, in any text
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{name}, line {line}: is not UTF-8 text; save the file as UTF-8") from None

"""Read a text file that a person saved."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ladder.core.errors import UsageError
from ladder.core.limits import MB

# The first that fits is taken. The library's own ranking misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class TextFile(NamedTuple):
    name: str
    text: str
    encoding: str  # in which to save it again

    def lines(self) -> Iterator[str]:
        """Yield each line with its line end, whichever system's that is."""
        return (line[0] for line in _LINE.finditer(self.text))


def read_text(path: Path) -> str:
    return read_text_file(path, MB, cure="name bots by a glob, not one by one").text


def read_text_file(path: Path, most_bytes: int, cure: str) -> TextFile:
    """`cure` says what to do about a file that is too large."""
    try:
        is_too_large = path.stat().st_size > most_bytes
        with path.open("rb") as file:  # a pipe has no size, so the reading is bounded too
            chunks = iter(partial(file.read, MB), b"")
            data = b"" if is_too_large else b"".join(islice(chunks, most_bytes // MB + 1))
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise UsageError(f"{path}: cannot be read ({why}); check the path") from None
    if is_too_large or len(data) > most_bytes:
        raise UsageError(f"{path}: is over the limit of {most_bytes // MB:,} MB; {cure}")
    return decode(data, str(path))


def decode(data: bytes, name: str) -> TextFile:
    from charset_normalizer import from_bytes  # noqa: PLC0415 (slow to load, and many commands read no text)

    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    found = min(fitting, key=lambda one: _ENCODINGS.index(one.encoding), default=None)
    if found is None or "\0" in str(found):
        raise UsageError(f"{name}: is not text in UTF-8, UTF-16 or Windows-1252; save the file as UTF-8")
    has_mark = found.bom and found.encoding == "utf_8"
    return TextFile(name, str(found), "utf_8_sig" if has_mark else found.encoding)

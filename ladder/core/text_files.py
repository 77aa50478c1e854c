"""Read a text file that a person saved."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ladder.core.errors import UsageError
from ladder.core.limits import MB

# The first that fits is taken. The library's own ranking misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MIXED = "is partly in UTF-8 and partly in another encoding; mend its accented letters, and save it as UTF-8"
_LONGEST_LINE = 64 * MB


class TextFile(NamedTuple):
    text: str
    encoding: str  # in which to save it again


def read_text(path: Path, cure: str = "make it smaller") -> str:
    return read_text_file(path, MB, cure).text


def read_text_file(path: Path, most_bytes: int, cure: str) -> TextFile:
    """`cure` says what to do about a file that is too large."""
    with _opened(path) as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise UsageError(f"{path}: is over the limit of {most_bytes // MB} MB; {cure}")
    return decode(data, str(path))


def stream_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a file that may be too large for memory. Its start decides its encoding."""
    with _opened(path) as file:
        start = file.peek(MB)
        end = len(start) // 4 * 4
        while end and start[end - 1] >= 0x80:  # or the cut might split a character
            end -= 4
        text = io.TextIOWrapper(file, decode(start[:end], str(path)).encoding, newline="")
        try:
            yield from iter(partial(text.readline, _LONGEST_LINE), "")
        except UnicodeError:
            raise UsageError(f"{path}: {_MIXED}") from None


def decode(data: bytes, name: str) -> TextFile:
    from charset_normalizer import from_bytes  # noqa: PLC0415 (slow to load, and many commands read no text)

    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    found = min(fitting, key=lambda one: _ENCODINGS.index(one.encoding), default=None)
    if found is None or "\0" in str(found):
        cure = "save the file as UTF-8, or get a copy that is not damaged"
        raise UsageError(f"{name}: is not text in UTF-8, UTF-16 or Windows-1252; {cure}")
    # Read as Windows-1252, the part that is UTF-8 would be garbled without a word.
    if found.encoding == "cp1252" and not data.decode(errors="ignore").isascii():
        raise UsageError(f"{name}: {_MIXED}")
    has_mark = found.bom and found.encoding == "utf_8"
    return TextFile(str(found), "utf_8_sig" if has_mark else found.encoding)


@contextmanager
def _opened(path: Path) -> Iterator["io.BufferedReader[io.FileIO]"]:
    try:
        file = io.BufferedReader(io.FileIO(path), MB)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise UsageError(f"{path}: cannot be read ({why}); check the path") from None
    with file:
        yield file

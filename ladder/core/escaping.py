"""Keep users' text text, wherever it is shown."""

import json
import re
import unicodedata

import msgspec

_encode = msgspec.json.Encoder(enc_hook=str).encode
# GitHub Actions obeys a log line that starts with two colons, and `##[` anywhere in one.
_LOG_COMMAND = re.compile(r"^([^\S\n]*)(?=::)|(##)(?=\[)", re.MULTILINE)


def printable(text: str) -> str:
    """One line, with escape codes, line breaks and direction marks spelled out."""
    if text.isprintable():
        return text
    return "".join(char if _is_harmless(char) else ascii(char)[1:-1] for char in text)


def _is_harmless(char: str) -> bool:
    return char.isprintable() or unicodedata.category(char) == "Zs"  # a wide or unbreakable space


def printable_lines(text: str) -> list[str]:
    return [printable(line.removesuffix("\r").expandtabs(4)) for line in text.rstrip("\n").split("\n")]


def without_log_commands(text: str) -> str:
    return _LOG_COMMAND.sub(lambda found: f"{found[0]}\\", text)


def markdown(text: str) -> str:
    entities = printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # An underscore inside a word is no emphasis; `://`, `www.` and `@` would make links.
    return re.sub(r"([\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.)", r"\\\1", entities)


def spreadsheet(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula."""
    cell = without_log_commands(printable(text))
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def quoted_lines(output: str) -> list[str]:
    """Behind a bar, so that nothing a bot prints can pass for a line of ours."""
    return [f"  | {line}" for line in printable_lines(output)] if output else []


def json_line(value: object) -> str:
    """ASCII alone, so that no encoding or terminal can change it."""
    line = _encode(value).decode()
    if not (line.isascii() and line.isprintable()):
        line = json.dumps(json.loads(line), separators=(",", ":"))
    return line.replace("##[", "#\\u0023[")


def github_error(file: str, line: int, message: str) -> str:
    """The log command by which GitHub Actions marks a line of a pull request."""

    def escaped(text: str, special: str) -> str:
        text = "\n".join(printable_lines(text))
        return re.sub(f"[{special}]", lambda found: f"%{ord(found[0]):02X}", text)

    place = escaped(file, "%\n:,")
    explanation = escaped(message, "%\n")
    return f"::error file={place},line={line}::{explanation}"

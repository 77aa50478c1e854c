"""Tell from their source which Python files hold a bot. None of them is run."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

_CLASS = re.compile(rb"^class[ \t]+(\w+)\s*\(([^()]{0,500})\)", re.MULTILINE)
_BOT_ALIAS = re.compile(rb"\bBot[ \t]+as[ \t]+(\w+)")
_MOST_GENERATIONS = 10


def files_with_a_bot(sources: Mapping[str, bytes]) -> list[str]:
    """Those that define a Bot subclass that no other extends. A syntax error does not hide one."""
    sources = {name: source for name, source in sources.items() if not _is_test(name)}
    classes = [
        (file, name, set(re.findall(rb"\w+", bases)))
        for file, source in sources.items()
        for name, bases in _CLASS.findall(source)
    ]
    bots = {b"Bot", *(alias for source in sources.values() for alias in _BOT_ALIAS.findall(source))}
    for _ in range(_MOST_GENERATIONS):
        bots |= {name for _, name, bases in classes if bases & bots}
    extended = {base for _, name, bases in classes for base in bases - {name}}
    return sorted({file for file, name, bases in classes if bases & bots and name not in extended - {b"Bot"}})


def _is_test(name: str) -> bool:
    path = PurePosixPath(name)
    return path.name.startswith("test_") or path.stem.endswith("_test") or "tests" in path.parts

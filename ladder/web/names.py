"""Fit users' names into pages and addresses."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from markupsafe import Markup, escape
from rich.cells import cell_len

from ladder.core.escaping import printable
from ladder.core.hashing import digest

_LONGEST_UNBROKEN = 16  # cells, which a phone has room for beside the figures
_LONGEST_LABEL = 22


@lru_cache(maxsize=20_000)
def bot_page(name: str) -> str:
    """The hash keeps apart names that differ only in case or in odd characters."""
    readable = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:40].strip("-")
    return f"bots/{readable}-{digest(name)[:8]}.html"


def match_page(match_id: str) -> str:
    return f"matches/{re.sub(r'[^0-9a-f]', '', match_id)}.html"


def name_key(name: str) -> str:
    """What stands for a name in a form: itself, if a browser would leave it as it is."""
    return name if printable(name) == name else digest(name)


@lru_cache(maxsize=20_000)
def is_long(name: str) -> bool:
    return cell_len(printable(name)) > _LONGEST_UNBROKEN


@lru_cache(maxsize=20_000)
def breakable(name: str) -> Markup:
    """A long name may break between its words, and inside only a word that is itself too long."""
    if not is_long(name):
        return escape(printable(name))
    words = re.split(r"(?<=[_:,/ -])|(?<=[a-z])(?=[A-Z])", printable(name))
    most = _LONGEST_UNBROKEN
    return Markup("<wbr>").join(word[at : at + most] for word in words for at in range(0, len(word), most))


def short_labels(names: Collection[str]) -> dict[str, str]:
    """Names that fit a heading, and still differ. A grid's bots differ at the end, so that is kept."""
    labels = {name: _shortened(printable(name), _LONGEST_LABEL) for name in names}
    uses = Counter(labels.values())
    for number, name in enumerate(names, 1):
        if uses[labels[name]] > 1:
            labels[name] = f"{_shortened(printable(name), _LONGEST_LABEL - 5)} ({number})"
    return labels


def _shortened(name: str, most: int) -> str:
    label, kept = name, most
    while cell_len(label) > most:
        kept = min(kept, len(name)) - 1
        label = f"{name[: kept // 3]}…{name[kept // 3 - kept :]}"
    return label

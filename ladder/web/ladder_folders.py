"""Name the folder of each ladder's report in a combined site, so that links to it last."""

import re
from collections.abc import Sequence
from pathlib import Path

from ladder.core.hashing import digest
from ladder.store.folder import REPORT_MARK

_NUMBERED = r"\d+-"  # earlier releases began a folder's name with the ladder's place on the command line


def ladder_folders(names: Sequence[str], stores: Sequence[Path], site: Path) -> list[str]:
    """The order of the ladders makes no difference. A numbered folder that `site` has keeps its name."""
    words = [re.sub(r"[^a-z0-9]+", "-", name.lower())[:40] for name in names]
    existing = [entry.name for entry in site.glob("*") if is_a_ladders_folder(entry)]
    folders = []
    for name, store, word in zip(names, stores, words):
        numbered = [one for one in existing if re.fullmatch(_NUMBERED + word, one)]
        if len(numbered) == words.count(word) == 1:
            folders += numbered
        else:
            namesakes = [other for called, other in zip(names, stores) if called == name and other != store]
            mark = digest(name, *_own_ending(store, namesakes))[:8]
            folders.append(f"{word.strip('-') or 'ladder'}-{mark}")
    return folders


def is_a_ladders_folder(entry: Path) -> bool:
    return (
        bool(re.fullmatch(rf"{_NUMBERED}.*|.+-[0-9a-f]{{8}}", entry.name)) and (entry / REPORT_MARK).exists()
    )


def _own_ending(path: Path, others: Sequence[Path]) -> tuple[str, ...]:
    """As little of the path as tells it from the others, so that the folder above them all may move."""
    ending: tuple[str, ...] = ()
    for part in reversed(path.parts):
        if not any(other.parts[len(other.parts) - len(ending) :] == ending for other in others):
            break
        ending = (part, *ending)
    return ending

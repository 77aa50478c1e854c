"""What is published of the bots that were refused. The name of a file or a module is its author's own."""

import os
from typing import NamedTuple

from ladder.core.hashing import digest
from ladder.core.logs import LOADING, LogEntry
from ladder.core.records import FaultKind
from ladder.core.standings import Exclusion
from ladder.entrants.admission import Cause, Entrants, Refusal
from ladder.submissions.bot_layout import REFUSAL_FILE

_IN_OUR_WORDS = {
    Cause.FILES: "its files make no bot",
    Cause.OTHER_GAME: "its `games` names an unknown game",
    Cause.PARAMS: "its __init__ does not fit its params",
}


class Exclusions(NamedTuple):
    published: tuple[Exclusion, ...]  # for the store
    told: tuple[Exclusion, ...]  # for whoever started the run
    versions: dict[str, str]  # under which their logs are kept
    log_entries: list[LogEntry]  # what was withheld, and is in no log yet


def publish_exclusions(entrants: Entrants, is_anonymous: bool) -> Exclusions:
    """No published word comes from inside a bot. Where authors are anonymous, neither does a told one."""
    published, told, versions, log_entries = [], [], {}, []
    for refusal in entrants.shown_refusals():
        name = refusal.entry.name
        is_withheld = refusal.cause is not Cause.DISQUALIFIED and (is_anonymous or _looks_inside(refusal))
        whole = Exclusion(name, refusal.kind, _under_its_entered_name(refusal))
        published.append(Exclusion(name, refusal.kind, _in_our_words(refusal)) if is_withheld else whole)
        told.append(published[-1] if is_anonymous else whole)
        if refusal.snapshot or is_withheld:
            versions[name] = refusal.snapshot.version if refusal.snapshot else digest(name, refusal.reason)
        if is_withheld and refusal.cause is not Cause.FAULT:
            log_entries.append(
                LogEntry(name, versions[name], LOADING, 0, "", kind=FaultKind.LOAD, summary=refusal.reason)
            )
    return Exclusions(tuple(published), tuple(told), versions, log_entries)


def _looks_inside(refusal: Refusal) -> bool:
    """Not so a reason that the glob gave from an entry's name and kind, such as that it is a zip."""
    entry = refusal.entry
    return not entry.refusal or os.path.lexists(entry.path / REFUSAL_FILE)


def _in_our_words(refusal: Refusal) -> str:
    fault = "it does not load" if refusal.kind == FaultKind.LOAD else "it forfeited its trials"
    return f"{_IN_OUR_WORDS.get(refusal.cause, fault)}; its private log says more"


def _under_its_entered_name(refusal: Refusal) -> str:
    path, name = refusal.entry.path, refusal.entry.name.partition(":")[0]
    if path.suffix.lower() == ".py" and path.stem != name:
        return refusal.reason.replace(path.name, f"{name}.py")
    return refusal.reason

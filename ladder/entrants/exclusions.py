"""What is published of the bots that were refused. A file's name, or a module's, may be its author's."""

from typing import NamedTuple

from ladder.core.hashing import digest
from ladder.core.logs import LOADING, LogEntry
from ladder.core.records import FaultKind
from ladder.core.standings import Exclusion
from ladder.entrants.admission import Cause, Entrants, Refusal

_IN_OUR_WORDS = {
    Cause.FILES: "its files make no bot",
    Cause.OTHER_GAME: "its `games` names an unknown game",
    Cause.PARAMS: "its __init__ does not fit its params",
}


class Exclusions(NamedTuple):
    published: tuple[Exclusion, ...]
    versions: dict[str, str]  # under which their logs are kept
    log_entries: list[LogEntry]  # what was withheld, and is in no log yet


def publish_exclusions(entrants: Entrants, is_anonymous: bool) -> Exclusions:
    """Where authors are anonymous, no word of a reason comes from the bot."""
    published, versions, log_entries = [], {}, []
    for refusal in entrants.shown_refusals():
        name = refusal.entry.name
        is_withheld = is_anonymous and refusal.cause is not Cause.DISQUALIFIED
        reason = _in_our_words(refusal) if is_withheld else _under_its_entered_name(refusal)
        published.append(Exclusion(name, refusal.kind, reason))
        if refusal.snapshot or is_withheld:
            versions[name] = refusal.snapshot.version if refusal.snapshot else digest(name, refusal.reason)
        if is_withheld and refusal.cause is not Cause.FAULT:
            log_entries.append(
                LogEntry(name, versions[name], LOADING, 0, "", kind=FaultKind.LOAD, summary=refusal.reason)
            )
    return Exclusions(tuple(published), versions, log_entries)


def _in_our_words(refusal: Refusal) -> str:
    fault = "it does not load" if refusal.kind == FaultKind.LOAD else "it forfeited its trials"
    return f"{_IN_OUR_WORDS.get(refusal.cause, fault)}; its private log says more"


def _under_its_entered_name(refusal: Refusal) -> str:
    path, name = refusal.entry.path, refusal.entry.name.partition(":")[0]
    if path and path.suffix.lower() == ".py" and path.stem != name:
        return refusal.reason.replace(path.name, f"{name}.py")
    return refusal.reason

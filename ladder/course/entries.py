"""What `ladder entries` shows of a register, and the organiser's changes to it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.core.times import now
from ladder.course.class_list import Columns
from ladder.course.enrolment import Enrolment, enrolment
from ladder.entrants.entries_folder import EntriesFolder
from ladder.submissions.current import Rule
from ladder.submissions.register import Entrant, Event, Submission

Status = Literal[
    "plays",
    "broken",
    "unchecked",
    "waiting",
    "missing",
    "withdrawn",
    "too-late",
    "unclear",
    "left",
    "unmatched",
]


class EntryRow(Struct, frozen=True):
    id: str | None  # None for what is nobody's
    bot: str | None
    submission: int | None
    source: str | None
    time: datetime | None
    status: Status
    late: bool = False
    reason: str | None = None


class EntryList(Struct, frozen=True):
    """The fields of `entries list --json`."""

    rows: list[EntryRow]
    folder: str
    warnings: list[str]


class HistoryRow(Struct, frozen=True):
    submission: int
    source: str
    time: datetime | None
    status: str
    reason: str | None
    received: datetime  # when the register took it
    playing: bool
    late: bool
    file: str | None  # a zip of it as it was handed in


class History(Struct, frozen=True):
    """The fields of `entries history --json`."""

    bot: str
    rows: list[HistoryRow]


def list_entries(config: Config, columns: Columns) -> EntryList:
    with enrolment(config, "read", columns) as found:
        found.check_columns(columns)
        return EntryList(list(_rows(found)), str(found.folder.path or config.folder), found.warnings())


def _rows(found: Enrolment) -> Iterator[EntryRow]:
    folder, register = found.folder, found.register
    for student in found.students:
        has_name = bool(student.alias) or student.id.casefold() in register.entrants
        yield replace(
            _row(register.entrant(student.bot), folder), id=student.id, bot=student.bot if has_name else None
        )
    owned, former = found.ids_by_bot(), {one.bot.casefold(): one.id for one in register.people.values()}
    for key, entrant in sorted(register.entrants.items()):
        if key not in owned:
            row = replace(_row(entrant, folder), id=former.get(key))
            yield (
                replace(
                    row,
                    status="left" if key in folder.left() else row.status,
                    reason="it is nobody's on the roster",
                )
                if row.submission
                else row
            )
    for one in found.unmatched():
        submission = one.submission
        time, late = folder.rule.time_of(submission), folder.rule.is_late("", submission)
        yield EntryRow(None, None, None, submission.source, time, "unmatched", late, one.why)


def _row(entrant: Entrant, folder: EntriesFolder) -> EntryRow:
    rule = folder.rule
    submission, ended, is_unclear = rule.current(entrant)
    if is_unclear:
        return EntryRow(
            None,
            entrant.name,
            None,
            None,
            None,
            "unclear",
            reason="it has several submissions that cannot be put in order",
        )
    if submission:
        time, late = rule.time_of(submission), rule.is_late(entrant.name, submission)
        reason = submission.reason or submission.remark or None
        return EntryRow(
            None, entrant.name, submission.number, submission.source, time, submission.status, late, reason
        )
    if ended:
        reason = "it was removed from the folder by hand" if ended == "removed" else None
        return EntryRow(None, entrant.name, None, None, None, "withdrawn", reason=reason)
    if all(one.is_void for one in entrant.submissions):
        return EntryRow(None, entrant.name, None, None, None, "missing")
    last = entrant.submissions[-1]
    is_too_late = rule.is_too_late(entrant.name, last)
    status: Status = "too-late" if is_too_late else "waiting" if entrant.waiting() else "broken"
    return EntryRow(
        None, entrant.name, None, last.source, rule.time_of(last), status, is_too_late, last.reason or None
    )


def history_of(config: Config, who: str, columns: Columns) -> History:
    with enrolment(config, "read", columns) as found:
        entrant = found.register.entrant(found.find(who))
        return History(entrant.name, history_rows(entrant, found.folder))


def history_rows(entrant: Entrant, folder: EntriesFolder) -> list[HistoryRow]:
    rule = folder.rule
    playing = None if entrant.name.casefold() in folder.left() else rule.current(entrant).submission
    return [
        HistoryRow(
            submission=one.number,
            source=one.source,
            time=rule.time_of(one),
            status=one.status,
            reason=_why_it_cannot_count(one, entrant.name, rule),
            received=one.received,
            playing=bool(playing and playing.number == one.number),
            late=rule.is_late(entrant.name, one),
            file=str(folder.register.files.path(one.original)) if one.original else None,
        )
        for one in entrant.submissions
    ]


def _why_it_cannot_count(submission: Submission, bot: str, rule: Rule) -> str | None:
    if submission.is_void:
        return "it was found not to be theirs"
    return "it came too late to count" if rule.is_too_late(bot, submission) else submission.reason or None


def restore_submission(config: Config, who: str, number: int, columns: Columns) -> tuple[str, Submission]:
    """Return the bot's name too."""
    with enrolment(config, "change", columns) as found:
        entrant = _own_entrant(who, found)
        if not 0 < number <= len(entrant.submissions):
            cure = f"`ladder entries history` lists the {len(entrant.submissions)} that there are"
            raise UsageError(f"{who} has no submission {number}; {cure}")
        submission = entrant.submissions[number - 1]
        if submission.is_void:
            raise RunError(f"submission {number} was found not to be theirs; use `ladder entries assign`")
        if submission.status == "waiting":
            raise RunError(f"submission {number} has not been checked yet; try again in a moment")
        if not submission.files:
            raise RunError(
                f"submission {number} could not be read, so there is no copy of it; restore another"
            )
        if submission.game not in ("", config.settings.game):
            raise UsageError(
                f"submission {number} is for {submission.game}; restore it with that game's config"
            )
        if found.folder.rule.is_too_late(entrant.name, submission):
            cure = "give an extension in the file that `adjustments` names"
            raise RunError(f"submission {number} came too late to count; {cure}")
        if entrant.name.casefold() in found.folder.left():
            raise RunError(f"{who} is no longer on the roster; put them back on it first")
        with found.register.step():
            record_restoring(entrant, number, found.folder)
    return entrant.name, submission


def withdraw_entry(config: Config, who: str, columns: Columns) -> str:
    """Return the bot's name."""
    with enrolment(config, "change", columns) as found, found.register.step():
        entrant = _own_entrant(who, found)
        if not entrant.submissions:
            raise UsageError(f"{who} has handed nothing in, so there is nothing to withdraw")
        record_withdrawal(entrant, found.folder)
    return entrant.name


def _own_entrant(who: str, found: Enrolment) -> Entrant:
    entrant = found.register.entrant(found.find(who))
    if entrant.game not in ("", found.config.settings.game):
        raise UsageError(f"{entrant.name} is a bot for {entrant.game}; give that game's config")
    return entrant


def record_restoring(entrant: Entrant, number: int, folder: EntriesFolder) -> None:
    entrant.events.append(Event("restored", folder.config_key, now(), number))
    folder.register.save(entrant)


def record_withdrawal(entrant: Entrant, folder: EntriesFolder) -> None:
    entrant.events.append(Event("withdrawn", folder.config_key, now()))
    folder.register.save(entrant)


def regroup(config: Config, columns: Columns) -> None:
    """Apply the roster's teams. An entry that this leaves with no owner is withdrawn."""
    with enrolment(config, "look", columns) as before:
        were_owned = set(before.ids_by_bot())
    with enrolment(config, "regroup", columns) as found, found.register.step():
        for bot in found.strays():
            if bot.casefold() in were_owned:
                record_withdrawal(found.register.entrant(bot), found.folder)

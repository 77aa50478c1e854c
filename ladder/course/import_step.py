"""The one step in which an import is recorded, and the rows that say what it did."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ladder.core.errors import listed
from ladder.core.hashing import digest
from ladder.course.arrivals import (
    Arrival,
    Staging,
    claim_for_the_game,
    why_name_is_taken,
)
from ladder.course.class_list import NO_COLUMNS, Columns
from ladder.course.enrolment import Enrolment
from ladder.course.owners import account_for, account_key
from ladder.course.recording import Recorded, Recorder
from ladder.submissions.current import Current
from ladder.submissions.handed_in import HandedIn, Sender
from ladder.submissions.people import Person
from ladder.submissions.register import Unmatched

Status = Literal["new", "changed", "same", "broken", "missing", "unmatched"]
_STAYS = "The earlier entry stays"


class ImportOptions(NamedTuple):
    dry_run: bool = False
    keep_working: bool = False
    time: datetime | None = None  # for a submission whose platform gives none
    columns: Columns = NO_COLUMNS


class ImportRow(Struct, frozen=True):
    id: str | None  # None for a submission that is nobody's
    bot: str | None  # None too for an alias that a dry run did not make up
    status: Status
    late: bool = False
    reason: str | None = None
    source: str | None = None  # what the submission is called in the download
    submission: int | None = None


@dataclass(eq=False)
class Claim:
    """A submission, with one of those who handed it in."""

    handed_in: HandedIn
    sender: Sender
    owner: Person | None
    why: str = ""  # it is nobody's
    arrival: Arrival = field(init=False)


class ImportStep:
    def __init__(self, found: Enrolment, stage: Staging, options: ImportOptions, claims: list[Claim]) -> None:
        self._found, self._stage, self._options, self._claims = found, stage, options, claims
        self._folder, self._register = found.folder, found.register
        self._rows: dict[str, ImportRow] = {}  # by bot, casefolded
        self._others: list[ImportRow] = []  # for what is nobody's
        self._unmatched_sources = {one.submission.source for one in self._register.unmatched.values()}
        self._known = {
            (one.source, one.identity)
            for entrant in self._register.entrants.values()
            for one in entrant.submissions
            if one.config == self._folder.config_key
        }

    def record_all(self) -> None:
        claim_for_the_game(self._folder)
        contents = sorted((one.handed_in.label, one.arrival.submission.identity) for one in self._claims)
        download = f"{self._folder.config_key}\n{digest(contents)}"
        is_new_download = download not in self._register.downloads
        waiting = defaultdict[str, list[tuple[str, Unmatched]]](list)
        for key, one in self._register.unmatched.items():
            if not one.is_settled:
                waiting[one.submission.identity].append((key, one))
        by_bot = defaultdict[str, list[Claim]](list)
        for claim in self._claims:
            self._stage.keep(claim.arrival.submission, self._register)
            if bot := self._bot_for(claim):
                self._settle_unmatched(claim, waiting[claim.arrival.submission.identity])
                by_bot[bot].append(claim)
        for bot, claims in by_bot.items():
            self._record(bot, claims, is_new_download)
        self._register.downloads[download] = (
            self._claims[0].handed_in.label[:200].encode(errors="replace").decode()
        )

    def _bot_for(self, claim: Claim) -> str | None:
        """If it is nobody's, it is recorded as such."""
        found, submission = self._found, claim.arrival.submission
        key = f"{account_key(submission.config, claim.sender)}\n{submission.identity}"
        earlier = self._register.unmatched.get(key)
        if earlier and earlier.is_settled and not claim.owner:
            if not (earlier.owner and (owner := found.student(earlier.owner))):
                return None  # it was dismissed
            claim.owner = owner
            claim.arrival.submission = replace(
                submission, status=earlier.submission.status, reason=earlier.submission.reason
            )
        if claim.owner and found.roster:
            claim.owner, claim.why = found.student(claim.owner.id), "its owner has just left the roster"
        is_known = (submission.source, submission.identity) in self._known
        if claim.owner in found.in_other_teams and not is_known:
            claim.why = "its owner's team has changed on the roster"
        elif claim.owner:
            bot = found.alias_for(claim.owner)
            if not (why := why_name_is_taken(bot, self._folder)):
                return bot
            claim.why = why
        elif is_known and len(claim.handed_in.senders) == 1:
            return None  # it is in the history of someone who has left
        source = (
            earlier.submission.source if earlier else self._unused_source(submission.source, claim.sender)
        )
        if not (earlier and earlier.is_settled):
            submission = replace(
                submission,
                source=source,
                received=earlier.submission.received if earlier else submission.received,
            )
            self._register.unmatched[key] = Unmatched(
                submission, claim.sender, claim.handed_in.attachment, claim.why
            )
        is_late = self._folder.rule.is_late("", submission)
        self._others.append(ImportRow(None, None, "unmatched", is_late, f"{source}: {claim.why}", source))
        return None

    def _unused_source(self, source: str, sender: Sender) -> str:
        """Two files called agent.py may be two people's, so `entries assign` must tell them apart."""
        if sender.number or sender.email:
            return source
        names = (f"{source}#{number}" if number > 1 else source for number in count(1))
        source = next(name for name in names if name not in self._unmatched_sources)
        self._unmatched_sources.add(source)
        return source

    def _settle_unmatched(self, claim: Claim, same_bytes: list[tuple[str, Unmatched]]) -> None:
        """The roster may have been mended since, or the organiser may have renamed the file to an id."""
        assert claim.owner
        submission = claim.arrival.submission
        fitting = [(key, one) for key, one in same_bytes if one.sender == claim.sender]
        is_renamed = claim.sender.platform == "plain" and len(self._claims) == 1 and len(same_bytes) == 1
        for key, one in fitting or (same_bytes if is_renamed else []):
            self._register.unmatched[key] = replace(one, is_settled=True, owner=claim.owner.id)
            if not fitting:
                was = one.submission
                self._remember(one.sender, one.attachment, claim.owner, is_assigned=True)
                if was.time or was.is_late:
                    timing = {
                        "time": was.time or submission.time,
                        "is_late": was.is_late,
                        "late_by": was.late_by,
                    }
                    claim.arrival.submission = replace(submission, **timing)
        self._remember(claim.sender, claim.handed_in.attachment, claim.owner, is_assigned=False)

    def _remember(self, sender: Sender, attachment: str, owner: Person, is_assigned: bool) -> None:
        key = account_key(self._folder.config_key, sender)
        was_assigned = key in self._register.accounts and self._register.accounts[key].is_assigned
        if account := account_for(
            self._folder.config_key, sender, attachment, owner, is_assigned or was_assigned
        ):
            self._register.accounts[key] = account

    def _record(self, bot: str, claims: list[Claim], is_new_download: bool) -> None:
        entrant, ordered = self._register.entrant(bot), self._in_order(claims)
        before = self._folder.rule.current(entrant)
        recorder = Recorder(self._folder, entrant, self._options.keep_working, is_new_download)
        recorded = recorder.record([one.arrival for one in ordered or claims], are_in_order=bool(ordered))
        self._register.save(entrant)
        self._rows[bot.casefold()] = self._row(bot, recorded, before, self._folder.rule.current(entrant))

    def _in_order(self, claims: list[Claim]) -> list[Claim] | None:
        """None unless the platform tells which came first."""
        times = [self._folder.rule.time_of(one.arrival.submission) for one in claims]
        places = [time.timestamp() if time else None for time in times]
        if len({one.sender for one in claims}) == 1 and all(one.handed_in.attempt for one in claims):
            places = [one.handed_in.attempt for one in claims]
        if None in places or len(set(places)) < len(places):
            return None
        return [claims[at] for at in sorted(range(len(claims)), key=lambda at: places[at] or 0)]

    def _row(self, bot: str, recorded: Recorded, before: Current, after: Current) -> ImportRow:
        submission, rule, earlier = recorded.submission, self._folder.rule, before.submission
        problem = submission.reason
        if recorded.clashing and after.is_unclear:
            sources = listed([f"{one.number}: {one.source[:100]}" for one in recorded.clashing], 5)
            cure = "choose one with `ladder entries restore`"
            problem = f"there are {len(recorded.clashing)} submissions that differ ({sources}); {cure}"
        elif recorded.clashing and after.submission:
            submission, problem = after.submission, after.submission.reason
        is_current = bool(after.submission and after.submission.number == submission.number)
        remarks = [
            problem,
            submission.remark,
            *(f"{one.source[:100]} was left out: {one.reason}" for one in recorded.left_out[:1]),
        ]
        if rule.is_too_late(bot, submission):
            remarks.append("It came too late to count")
        if after.ended == "withdrawn":
            remarks.append("The entry stays withdrawn")
        elif not is_current and after.submission:
            is_old = not problem and submission.number < after.submission.number
            way_back = f"This is submission {submission.number}, which `ladder entries restore` goes back to"
            remarks += [_STAYS] if not is_old else [f"Submission {after.submission.number} stays", way_back]
        is_same = not is_current or (earlier and earlier.content == submission.content)
        status: Status = "same" if is_same and (earlier or after.ended) else "changed" if earlier else "new"
        reason = ". ".join(filter(None, remarks)) or None
        late = rule.is_late(bot, submission)
        return ImportRow(
            None, bot, "broken" if problem else status, late, reason, submission.source, submission.number
        )

    def rows(self, with_missing: bool) -> Iterator[ImportRow]:
        unsaved = set(self._found.unnamed if self._options.dry_run else ())
        for student in self._found.students:
            row = self._rows.get(student.bot.casefold())
            if not row and with_missing and self._found.roster:
                stays = f". {_STAYS}" if self._folder.current(student.bot).submission else ""
                row = ImportRow(None, None, "missing", reason=f"nothing in this download{stays}")
            if row:
                yield replace(row, id=student.id, bot=None if student in unsaved else student.bot)
        yield from self._others

"""Take downloads into a config's register. No submission is recorded until all have been read and tried."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.course.arrivals import (
    Staging,
    check_game,
    staging,
)
from ladder.course.class_list import ClassList
from ladder.course.enrolment import Enrolment, enrolment
from ladder.course.import_step import Claim, ImportOptions, ImportRow, ImportStep
from ladder.course.owners import Owners, Unclear
from ladder.entrants.place import place_for
from ladder.submissions.download import read_download
from ladder.submissions.handed_in import HandedIn
from ladder.submissions.people import People
from ladder.submissions.platforms import moodle


class Imported(Struct, frozen=True):
    """The fields of `import --json`."""

    rows: list[ImportRow]
    folder: str
    dry_run: bool
    warnings: list[str]


def import_entries(
    sources: Sequence[Path], config: Config, options: ImportOptions, progress: ProgressListener
) -> Imported:
    folder = place_for("a.py", config).parent
    purpose: Literal["try", "hand in"] = "try" if options.dry_run else "hand in"
    worksheets = [one for one in sources if one.suffix.lower() == ".csv" and one.is_file()]
    with ExitStack() as stack:
        with enrolment(config, purpose, options.columns) as before:
            check_game(before.folder)
            tables = [ClassList(one, before.columns) for one in worksheets]
            before.check_columns(options.columns, *tables)
            if before.roster:
                before.check_adjustments()
        people = before.people if before.roster else People([])
        downloads = [read_download(source, people, stack) for source in sources if source not in worksheets]
        if not downloads:
            raise UsageError(f"{sources[0]} holds no submission; name the download as well as the worksheet")
        claims = list(_claims([one for download in downloads for one in download.submissions], before))
        _add_worksheets_times(claims, tables, before)
        stage = stack.enter_context(staging(config, before.folder.config_key))
        _read_all(claims, stage, options, config, progress)
        stage.try_all([(one.owner.bot, one.arrival) for one in claims if one.owner], progress)
        with enrolment(config, purpose, options.columns) as after:
            recording = ImportStep(after, stage, options, claims)
            with after.register.step():
                recording.record_all()
            rows = list(recording.rows(with_missing=any(one.is_whole for one in downloads)))
            undated = sum(
                one.sender.platform == "moodle" and not after.folder.rule.time_of(one.arrival.submission)
                for one in claims
                if one.owner
            )
            warnings = list(_warnings(after, len(before.unnamed), undated, options.dry_run))
    return Imported(rows, str(folder), options.dry_run, warnings)


def _claims(everything: list[HandedIn], found: Enrolment) -> Iterator[Claim]:
    owners = Owners(found, everything)
    for handed_in in everything:
        bots = set()
        for sender in handed_in.senders if found.roster else handed_in.senders[:1]:
            try:
                for owner in owners.of(handed_in, sender):
                    if owner.bot not in bots:
                        bots.add(owner.bot)
                        yield Claim(handed_in, sender, owner)
            except Unclear as unclear:
                who = f"its sender {sender.name}: " if handed_in.senders[1:] else ""
                yield Claim(handed_in, sender, None, f"{who}{unclear}")


def _add_worksheets_times(claims: list[Claim], tables: list[ClassList], found: Enrolment) -> None:
    """Moodle's download has no times, but its grading worksheet does. The roster may be one."""
    rows = [one.person for table in tables for one in table.students()]
    for table in tables:
        if not table.columns["moodle"]:
            raise UsageError(
                f"{table.path} is neither a submission nor Moodle's grading worksheet; leave it out"
            )
    if not tables and found.roster and found.roster.table.columns["moodle"]:
        rows = [one.person for one in found.roster.table.students()]
    in_worksheets = People(rows)
    for claim in claims:
        fitting = moodle.owners(claim.sender, in_worksheets) if claim.sender.platform == "moodle" else set()
        if len({one.team or one for one in fitting}) == 1:
            claim.handed_in.timing = moodle.timing(min(fitting, key=lambda one: one.line), claim.sender)


def _read_all(
    claims: list[Claim], stage: Staging, options: ImportOptions, config: Config, progress: ProgressListener
) -> None:
    with progress.step("submissions read"):
        for done, claim in enumerate(claims):
            progress.update(done, len(claims))
            claim.arrival = arrival = stage.read(claim.handed_in)
            if options.time and not (arrival.submission.time or arrival.submission.late_by):
                arrival.submission = replace(arrival.submission, time=options.time, is_time_given=True)
            if claim.owner and arrival.is_bot and arrival.submission.is_folder:
                place_for(claim.owner.bot, config)  # a glob such as *.py would not find it


def _warnings(found: Enrolment, newly_named: int, undated: int, dry_run: bool) -> Iterator[str]:
    if not found.roster:
        yield "The config has no `roster`, so the bots are named after the files, which will be published."
    elif newly_named:
        done = "would get an alias" if dry_run else "got an alias here. `ladder entries list` shows them"
        yield f"{newly_named:,} of the students {done}."
    if undated and found.config.deadline:
        why = (
            f"No time is known for {undated:,} of these submissions, so they cannot be penalised for lateness"
        )
        yield f"{why}. Import the download again together with its grading worksheet."
    yield from found.warnings()

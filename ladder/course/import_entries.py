"""Turn downloads into a config's entries. Nothing is written until all have been read and tried."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.errors import listed
from ladder.core.progress import ProgressListener
from ladder.course.aliases import complete_aliases, save_aliases
from ladder.course.import_notes import update_notes
from ladder.course.owners import Owners, by_file_names, by_roster
from ladder.course.roster import Roster, Student, read_roster
from ladder.entrants.find import Entry, find_entries, read_entry
from ladder.entrants.place import place_for, put_in_place, tidy_after_a_kill
from ladder.entrants.set_up import in_own_processes, load_bots_in_workers
from ladder.entrants.versions import content_hash
from ladder.formats.registry import format_class
from ladder.runtime.bot_files import BotFile, UnusableFiles, write_files
from ladder.submissions.bot_layout import REFUSAL_FILE
from ladder.submissions.platforms import Submission
from ladder.submissions.submitted_bot import submitted_bot
from ladder.submissions.unpack import Unpacked

Status = Literal["new", "changed", "same", "broken", "missing", "unmatched"]

_STAYS = "The earlier entry stays."


class ImportRow(Struct, frozen=True):
    id: str | None  # None for a submission that is nobody's
    bot: str | None  # None too for an alias that a dry run did not make up
    status: Status
    late: bool = False
    reason: str | None = None
    source: str | None = None  # what the submission is called in the download


class Imported(Struct, frozen=True):
    """The fields of `import --json`."""

    rows: list[ImportRow]
    folder: str
    dry_run: bool
    warnings: list[str]


@dataclass
class _Candidate:
    """What was handed in for one bot."""

    entry: Entry  # in a temporary folder
    target: Path
    earlier: list[Path]
    is_late: bool
    source: str
    is_bot: bool = True  # or else it is a folder with the reason
    problem: str = ""
    remark: str = ""


class _Decision(NamedTuple):
    row: ImportRow
    is_written: bool
    note: str  # for whoever marks it


def import_entries(
    sources: Sequence[Path], config: Config, dry_run: bool, keep_working: bool, progress: ProgressListener
) -> Imported:
    folder = place_for("a.py", config).parent
    if not dry_run:
        tidy_after_a_kill(folder)
    found = find_entries(config)
    reserved = _reserved_names(config, found.entries)
    in_use = {entry.name.lower() for entry in (*found.entries, *found.misfits)}
    roster = read_roster(config)
    newly_named = complete_aliases(roster, reserved, in_use) if roster else []
    with ExitStack() as stack:
        owners = by_roster(sources, roster.students, stack) if roster else by_file_names(sources, stack)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ladder-")))
        candidates = _read_all(owners, reserved, config, scratch, progress)
        _try_all(candidates, config, progress)
        if roster and newly_named and not dry_run:
            save_aliases(roster, newly_named)  # first, or an entry could be left without its student
        decided = {name: _decide(candidate, keep_working) for name, candidate in candidates.items()}
        for name, candidate in candidates.items():
            if decided[name].is_written and not dry_run:
                put_in_place(read_entry(candidate.entry), candidate.target, candidate.earlier)
    if config.roster and not dry_run:
        update_notes(config.roster, {name: one.note for name, one in decided.items()})
    unsaved = set(newly_named if dry_run else ())
    names = [entry.name for entry in (*found.entries, *found.misfits) if entry.name.lower() not in reserved]
    return Imported(
        rows=list(_rows(owners, {name: one.row for name, one in decided.items()}, unsaved, set(names))),
        folder=str(folder),
        dry_run=dry_run,
        warnings=list(_warnings(roster, newly_named, [*names, *candidates], dry_run)),
    )


def _reserved_names(config: Config, entries: list[Entry]) -> set[str]:
    """Those of the organiser's own bots: all but what lies where entries go."""
    ours = os.path.abspath(place_for("a.py", config).parent)
    names = [
        entry.name for entry in entries if not (entry.globbed and os.path.abspath(entry.path.parent) == ours)
    ]
    return {name.lower() for name in (*names, *format_class(config.settings).baselines(config.settings))}


def _read_all(
    owners: Owners, reserved: set[str], config: Config, folder: Path, progress: ProgressListener
) -> dict[str, _Candidate]:
    candidates = {}
    with progress.step("submissions read"):
        for done, (name, submissions) in enumerate(owners.submissions.items()):
            progress.update(done, len(owners.submissions))
            if name.lower() in reserved:
                why = "one of the config's own bots has that name; rename it"
                owners.unmatched += [(submission, why) for submission in submissions]
            else:
                candidates[name] = _read(name, submissions, config, folder / str(done))
    return candidates


def _read(name: str, submissions: list[Submission], config: Config, folder: Path) -> _Candidate:
    problem = remark = ""
    try:
        bot, remark = _the_one_bot(name, submissions)
    except UnusableFiles as unusable:
        problem = str(unusable)
        bot = Unpacked({REFUSAL_FILE: BotFile(f"{problem}\n".encode(), is_executable=False)}, is_folder=True)
    write_files(folder, bot.files)
    target = place_for(name if bot.is_folder and not problem else f"{name}.py", config)
    places = [target.with_name(name), target.with_name(f"{name}.py")]
    return _Candidate(
        entry=Entry(name, config.source, folder if bot.is_folder else folder / f"{name}.py", globbed=True),
        target=places[0] if bot.is_folder else places[1],
        earlier=[
            one for one in target.parent.glob("*") if one.name.lower() in (name.lower(), f"{name.lower()}.py")
        ],
        source=listed([submission.label[:100] for submission in submissions], 3),
        is_late=any(submission.is_late for submission in submissions),
        is_bot=not problem,
        problem=problem,
        remark=remark,
    )


def _the_one_bot(name: str, submissions: list[Submission]) -> tuple[Unpacked, str]:
    """Each member of a team may have handed in the same files, and a report may lie beside a bot."""
    bots, problems = {}, []
    for submission in submissions:
        try:
            bot, remark = submitted_bot(submission)
        except UnusableFiles as unusable:
            problems.append(
                f"{submission.label[:100]} was left out: {unusable}" if submissions[1:] else str(unusable)
            )
            continue
        if not bot.is_folder:
            bot = bot._replace(files={f"{name}.py": file for file in bot.files.values()})
        bots[content_hash(bot.files)] = bot, remark, submission.label
    if len(bots) > 1:
        labels = listed([label[:100] for _, _, label in bots.values()], 5)
        raise UnusableFiles(
            f"there are {len(bots)} submissions that differ ({labels}); import the right one alone"
        )
    if not bots:
        raise UnusableFiles(problems[0])
    bot, remark, _ = next(iter(bots.values()))
    return bot, remark or "".join(problems[:1])


def _try_all(candidates: dict[str, _Candidate], config: Config, progress: ProgressListener) -> None:
    config = in_own_processes(config).with_settings(trials=config.settings.trials or 1)
    entries = [candidate.entry for candidate in candidates.values() if candidate.is_bot]
    with load_bots_in_workers(entries, config, progress) as bots:
        for refusal in bots.entrants.refused:
            candidates[refusal.entry.name].problem = refusal.reason


def _decide(candidate: _Candidate, keep_working: bool) -> _Decision:
    is_same = candidate.earlier == [candidate.target] and _is_at(candidate.entry, candidate.target)
    bots = [path for path in candidate.earlier if not path.is_dir() or os.listdir(path) != [REFUSAL_FILE]]
    has_earlier_bot = bool(bots) and not is_same
    is_kept = bool(candidate.problem) and has_earlier_bot and (keep_working or not candidate.is_bot)
    status: Status = "same" if is_same else "changed" if has_earlier_bot else "new"
    reason = ". ".join(filter(None, [candidate.problem, candidate.remark, _STAYS if is_kept else ""]))
    row = ImportRow(
        None,
        None,
        "broken" if candidate.problem else status,
        candidate.is_late,
        reason or None,
        candidate.source,
    )
    notes = ["late" if candidate.is_late else "", candidate.remark]
    if is_kept:
        notes = [f"an earlier entry plays, since the last submission was broken: {candidate.problem}"]
    return _Decision(row, is_written=not (is_same or is_kept), note="; ".join(filter(None, notes)))


def _is_at(entry: Entry, path: Path) -> bool:
    with suppress(UnusableFiles):
        return content_hash(read_entry(entry).files) == content_hash(
            read_entry(replace(entry, path=path)).files
        )
    return False


def _rows(
    owners: Owners, by_bot: dict[str, ImportRow], unsaved: set[Student], in_use: set[str]
) -> Iterator[ImportRow]:
    for student in owners.students:
        stays = f". {_STAYS}" if student.alias in in_use else ""
        missing = ImportRow(None, None, "missing", reason=f"nothing in this download{stays}")
        bot = None if student in unsaved else student.alias
        yield replace(by_bot.get(student.alias, missing), id=student.id, bot=bot)
    for submission, why in owners.unmatched:
        yield ImportRow(
            None, None, "unmatched", submission.is_late, f"{submission.label[:200]}: {why}", submission.label
        )


def _warnings(
    roster: Roster | None, newly_named: list[Student], bots: list[str], dry_run: bool
) -> Iterator[str]:
    if not roster:
        yield "The config has no `roster`, so the bots are named after the files, which will be published."
        return
    if newly_named:
        done = "would be made up, and written" if dry_run else "were made up, and written"
        yield f"Aliases for {len(newly_named):,} of the students {done} into {roster.sheet.path.name}."
    yield from roster.name_warnings(bots)
    if strangers := sorted(set(bots) - {student.alias for student in roster.students}):
        yield f"These entries are nobody's on the roster, so they earn no marks: {listed(strangers)}."

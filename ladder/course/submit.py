"""Enter one bot that has just been checked."""

import os
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.core.times import now
from ladder.course.arrivals import check_game, claim_for_the_game, staging, why_name_is_taken
from ladder.course.enrolment import Enrolment, enrolment
from ladder.entrants.find import Entry, is_excluded
from ladder.entrants.place import place_for
from ladder.submissions.download import list_one
from ladder.submissions.handed_in import HandedIn
from ladder.submissions.people import Timing
from ladder.submissions.register import Event


class Entered(NamedTuple):
    path: Path
    is_excluded: bool
    is_late: bool


def check_may_submit(entry: Entry, config: Config, may_replace: bool) -> None:
    """Refuse now what would be refused after the check."""
    if entry.params:
        raise UsageError("a glob enters a bot without params; make them the defaults of its __init__")
    if entry.name == "bot" and not entry.path.is_dir():
        raise UsageError(f"{entry.path} would enter as `bot`; submit its folder, or rename the file")
    place_for(_file_name(entry.name, entry), config)
    with enrolment(config, "look") as found:
        _check_name(found.bot_of(entry.name), found, may_replace)


def _file_name(name: str, entry: Entry) -> str:
    is_folder = entry.unpacked.is_folder if entry.unpacked else entry.path.is_dir()
    return name if is_folder else f"{name}.py"


def _check_name(name: str, found: Enrolment, may_replace: bool) -> None:
    check_game(found.folder)
    if why := why_name_is_taken(name, found.folder):
        raise UsageError(f"{why}; rename yours")
    if found.folder.current(name).submission and not may_replace:
        raise RunError(f"{name} is already in {found.folder.path}; add --replace, or rename your bot")


def submit_bot(entry: Entry, config: Config, may_replace: bool, problem: str) -> Entered:
    """`entry.unpacked` is what was checked. If that had a `problem`, it is recorded, and replaces nothing."""
    handed_in = HandedIn(
        os.path.basename(os.path.abspath(entry.path)),
        [],
        list_one(entry.path),
        Timing(now().replace(microsecond=0)),
    )
    with enrolment(config, "hand in") as found, staging(config, found.folder.config_key) as stage:
        folder, register = found.folder, found.register
        submission = stage.read(handed_in, entry.unpacked).submission
        submission = replace(submission, status="broken" if problem else "plays", reason=problem)
        stage.keep(submission, register)
        with register.step():
            student = found.student(entry.name) if found.roster else None
            entrant = register.entrant(found.alias_for(student) if student else entry.name)
            _check_name(entrant.name, found, may_replace)
            claim_for_the_game(folder)
            current = folder.rule.current(entrant).submission
            if current and current.identity == submission.identity and not problem:
                submission = current
            else:
                submission = entrant.add(submission)
            if not problem:  # its own time may lie before one that an import gave
                entrant.events.append(Event("restored", folder.config_key, now(), submission.number))
            register.save(entrant)
        is_too_late = folder.rule.is_too_late(entrant.name, submission)
    if is_too_late and not problem:
        raise RunError(
            f"{config.source} closed before this came, so it was kept but does not play; ask for an extension"
        )
    path = place_for(_file_name(entrant.name, entry), config)
    return Entered(
        path, is_excluded(entrant.name, found.config), folder.rule.is_late(entrant.name, submission)
    )

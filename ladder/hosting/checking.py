"""Unpack one upload, check it as `ladder submit` would, and record how that went."""

from msgspec.structs import replace

from ladder.authoring.check import DEFAULT_MATCHES, CheckReport, check_bot
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.escaping import json_line
from ladder.core.progress import ProgressListener
from ladder.course.arrivals import staging
from ladder.entrants.entries_folder import EntriesFolder
from ladder.entrants.find import Entry, glob_folder
from ladder.entrants.place import entries_folder, place_for
from ladder.hosting.live_register import LiveRegister
from ladder.hosting.own_entry import CHECK_FILE
from ladder.runtime.bot_files import BotFile
from ladder.submissions.archive import Member
from ladder.submissions.handed_in import HandedIn
from ladder.submissions.kept_files import KeptFiles
from ladder.submissions.register import Submission


def check_upload(bot: str, upload: Submission, config: Config, register: LiveRegister) -> str:
    """Return a line for the organiser. It writes only at its end, so after a kill it is simply done again."""
    with staging(config, upload.config) as stage:
        arrival = stage.read(_as_handed_in(upload, register.read().register.files))
        made, report = arrival.submission, None
        reason = made.reason or _why_it_has_no_place(bot, made, config)
        if not reason:
            entry = Entry(
                bot, config.source, stage.write_out(bot, arrival), globbed=True, limits=_limits(config)
            )
            report = check_bot(entry, config, DEFAULT_MATCHES, ProgressListener(), is_hurried=True)
            reason = _why_it_failed(report)
        checked = replace(
            made,
            number=upload.number,
            source=upload.source,
            received=upload.received,
            time=upload.time,
            original=upload.original,
            status="broken" if reason else "plays",
            reason=reason,
        )

        def record(folder: EntriesFolder) -> None:
            stage.keep(checked, folder.register)
            kept = {CHECK_FILE: BotFile(json_line(report).encode(), is_executable=False)}
            _settle(bot, replace(checked, check=folder.register.files.put(kept) if report else None), folder)

        register.change(record)
    return f"Submission {upload.number} of {bot} {'is broken' if reason else 'passed its check'}."


def give_up_on(bot: str, upload: Submission, register: LiveRegister) -> None:
    reason = "its check broke off again and again; try `ladder check` on it, and tell the organiser"
    register.change(lambda folder: _settle(bot, replace(upload, status="broken", reason=reason), folder))


def _settle(bot: str, checked: Submission, folder: EntriesFolder) -> None:
    """Unless the entrant has been renamed meanwhile. It then waits to be checked under the new name."""
    entrant = folder.register.entrant(bot)
    if any((one.number, one.original) == (checked.number, checked.original) for one in entrant.waiting()):
        entrant.submissions[checked.number - 1] = checked
        folder.register.save(entrant)


def _as_handed_in(upload: Submission, kept: KeptFiles) -> HandedIn:
    assert upload.original
    ((name, file),) = kept.get(upload.original).items()
    return HandedIn(upload.source, [], [Member(name, len(file.content), lambda _: file)])


def _why_it_has_no_place(bot: str, submission: Submission, config: Config) -> str:
    try:
        place_for(bot if submission.is_folder else f"{bot}.py", config)
    except UsageError:
        return "this ladder takes only a bot that is one Python file"
    return ""


def _limits(config: Config) -> dict[str, object]:
    """Those that the config gives to the entrants in place of its own."""
    folder = entries_folder(config)
    return next(spec.limits for spec in config.bots if glob_folder(spec.path, config) == folder)


def _why_it_failed(report: CheckReport) -> str:
    if report.other_games is not None:
        games = ", ".join(report.other_games)[:200] or "no game"
        return f"it plays {games}, not {report.game}; change its `games`"
    return report.faults[0].summary if report.faults else ""

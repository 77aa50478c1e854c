"""Write each student's feedback as one HTML file: into folders, or into the zip that a platform takes."""

import shlex
import shutil
import zipfile
from collections import defaultdict
from pathlib import Path

from markupsafe import Markup

from ladder.analysis.transcripts import game_of
from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError, listed
from ladder.core.progress import ProgressListener
from ladder.core.whole_file import check_is_a_zip, replacing_file
from ladder.course.feedback import Feedback, FeedbackSource, folder_name
from ladder.course.grades import most_points
from ladder.course.kit import game_in_the_kit
from ladder.course.results import CourseResults
from ladder.entrants.find import globs_of
from ladder.store.carried_matches import CarriedMatches
from ladder.store.folder import OutputFolder
from ladder.submissions.people import Person
from ladder.submissions.platforms import feedback_paths
from ladder.web.assets import inline_assets, replay_styles
from ladder.web.board_pages import replay_page
from ladder.web.rendering import Page, Site, render, unfinished_words

_MARK = b'<meta name="generator" content="ladder feedback">'
_EARLIER_MARK = ".made-by-ladder"  # in a folder from when feedback was several files
_EARLIER_PARTS = ("assets", "matches")
_ROOM_FOR_REPLAYS = 800_000  # bytes


class _Pages:
    def __init__(self, results: CourseResults) -> None:
        self.source, self._conditions = FeedbackSource(results), results.manifest.conditions
        self._game, standings = game_of(self._conditions), results.standings
        self._common = {
            "site": Site(standings.name, unfinished=unfinished_words(standings)),
            "s": standings,
            "inline": inline_assets(replay_styles(self._game.name)),
            "game_option": f" --game {shlex.quote(game_in_the_kit(results.config))}"
            * bool(self._conditions.code),
            "is_by_payoff": results.manifest.settings.rating.is_by_payoff,
            "most_points": most_points(results.config),
            "has_logs": results.has_logs,
        }

    def page(self, feedback: Feedback) -> bytes:
        replays, room, art = {}, _ROOM_FOR_REPLAYS, None
        for record in feedback.losses:
            replay = replay_page(self._game, record)
            text = render(replay, self._common | {"layout": "fragment.html"})
            if len(text.encode()) <= room:
                replays[record.id], room, art = Markup(text), room - len(text.encode()), replay.values["art"]
        carried = CarriedMatches(self._conditions, [one for one in feedback.losses if one.id in replays])
        values = {"f": feedback, "replays": replays, "carried": carried, "art": art}
        return render(Page("index.html", "feedback.html", values), self._common).encode(errors="replace")


def write_feedback(results: CourseResults, folder: Path, progress: ProgressListener) -> int:
    """For how many students."""
    names = {folder_name(student) for student in results.students}
    _check_place(folder, results.config)
    for own in (folder / name for name in names):
        if (own.is_file() or (own / "index.html").exists() or any(own.glob("[!.]*"))) and not _is_feedback(
            own
        ):
            raise UsageError(f"{own} is not feedback, and would be replaced; move it, or name another --out")
    students, pages = _who_can_be_told(results, progress), _Pages(results)
    with progress.step(f"{results.enrolment.noun}s"):
        for done, student in enumerate(students):
            progress.update(done, len(students))
            own, page = folder / folder_name(student), pages.page(pages.source.for_student(student))
            with replacing_file(own / "index.html") as draft:
                draft.write_bytes(page)
            if (own / _EARLIER_MARK).exists():
                for part in _EARLIER_PARTS:
                    shutil.rmtree(own / part, ignore_errors=True)
                (own / _EARLIER_MARK).unlink()
    if stale := sorted(one.name for one in folder.glob("*") if one.name not in names and _is_feedback(one)):
        progress.notify(
            f"Warning: These are from an earlier roster, and were left as they are: {listed(stale)}."
        )
    return len(students)


def _who_can_be_told(results: CourseResults, progress: ProgressListener) -> list[Person]:
    """Nobody is told that they entered nothing while their work may be among what is nobody's."""
    if not any(results.enrolment.unsettled()):
        return results.students
    if waiting := [one.id for one in results.students if one.bot not in results.entries]:
        progress.notify(
            f"Warning: These have no entry, and get no new page until all is settled: {listed(waiting)}."
        )
    return [one for one in results.students if one.bot in results.entries]


def _is_feedback(own: Path) -> bool:
    if not (page := own / "index.html").is_file():
        return False
    with page.open("rb") as file:
        return _MARK in file.read(1000) or (own / _EARLIER_MARK).exists()


def _check_place(place: Path, config: Config) -> None:
    if place.resolve().is_relative_to(OutputFolder(config.output).report.resolve()):
        raise UsageError(f"{place} is in the report, which is published; name another --out")
    if any(place.resolve() == (config.folder / glob).parent.resolve() for glob in globs_of(config)):
        raise UsageError(f"{place} is where the bots are, so the ids would be published; name another --out")


def write_feedback_zip(
    results: CourseResults, platform: str, target: Path, progress: ProgressListener
) -> int:
    """For how many students. It goes straight to them, so it must agree with the marks."""
    check_is_a_zip(target)
    if target.resolve().is_relative_to(OutputFolder(results.config.output).report.resolve()):
        _check_place(target, results.config)
    if results.config.marks or any(results.enrolment.unsettled()):
        results.check_marks_can_be_given()
    addresses, pages = _addresses(results, platform), _Pages(results)
    if not addresses:
        why = f"{platform.title()} finds a student by the numbers in its own download, and none was imported"
        raise RunError(f"{why}; import that download to {results.config.source} first")
    with (
        replacing_file(target) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
        progress.step("pages"),
    ):
        for done, (path, members) in enumerate(addresses.items()):
            progress.update(done, len(addresses))
            feedback = pages.source.for_team(members) if members[1:] else pages.source.for_student(members[0])
            archive.writestr(path, pages.page(feedback))
    reached = {one for members in addresses.values() for one in members}
    if others := [one.id for one in results.students if one not in reached]:
        why = f"These handed in no file through {platform.title()}, so the zip has no page for them"
        progress.notify(f"Warning: {why}: {listed(others)}. To write theirs, leave out --zip.")
    return len(reached)


def _addresses(results: CourseResults, platform: str) -> dict[str, list[Person]]:
    """Who is reached by each path in the zip."""
    path_for = feedback_paths()[platform]
    enrolment = results.enrolment
    by_id, by_bot = {one.id.casefold(): one for one in results.students}, defaultdict(list)
    for student in results.students:
        by_bot[student.bot].append(student)
    latest = {  # a name may have changed, but its number is the same
        one.sender.number: one
        for one in enrolment.register.accounts.values()
        if (one.config, one.sender.platform) == (enrolment.folder.config_key, platform)
    }
    addresses = {}
    for account in latest.values():
        if (owner := by_id.get(account.owner.casefold())) and (
            path := path_for(account.sender, account.attachment)
        ):
            addresses[path] = by_bot[owner.bot] if account.is_for_a_team else [owner]
    return addresses

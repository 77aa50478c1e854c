"""Write each student's feedback, as a folder that needs nothing outside it."""

from pathlib import Path

from ladder.analysis.transcripts import game_of
from ladder.config.model import Config
from ladder.core.errors import UsageError, listed
from ladder.core.formatting import log_heading
from ladder.core.progress import ProgressListener
from ladder.course.feedback import feedback_for_all
from ladder.course.grades import total_points
from ladder.course.results import CourseResults
from ladder.entrants.find import globs_of
from ladder.store.folder import OutputFolder
from ladder.web.assets import copy_assets
from ladder.web.board_pages import replay_page
from ladder.web.rendering import Page, Site, unfinished_words, write_page
from ladder.web.whole_folder import replacing

_MARK = ".made-by-ladder"


def write_feedback(results: CourseResults, folder: Path, progress: ProgressListener) -> int:
    """For how many students."""
    everyone = list(feedback_for_all(results))
    _check_folder(folder, [one.folder for one in everyone], results.config)
    game = game_of(results.manifest.conditions)
    standings = results.standings
    common: dict[str, object] = {
        "site": Site(standings.name, unfinished=unfinished_words(standings)),
        "s": standings,
    }
    common |= {"log_heading": log_heading, "total_points": total_points, "has_logs": results.has_logs}
    with progress.step("students"):
        for done, feedback in enumerate(everyone):
            progress.update(done, len(everyone))
            with replacing(folder / feedback.folder) as own:
                (own / "matches").mkdir()
                (own / _MARK).touch()
                copy_assets(own)
                write_page(Page("index.html", "feedback.html", {"f": feedback}), common, own)
                for record in feedback.losses:
                    write_page(replay_page(game, record), common, own)
    if stale := sorted(
        {mark.parent.name for mark in folder.glob(f"*/{_MARK}")} - {one.folder for one in everyone}
    ):
        progress.notify(
            f"Warning: These are from an earlier roster, and were left as they are: {listed(stale)}."
        )
    return len(everyone)


def _check_folder(folder: Path, names: list[str], config: Config) -> None:
    if folder.resolve().is_relative_to(OutputFolder(config.output).report.resolve()):
        raise UsageError(f"{folder} is in the report, which is published; name another --out")
    if any(folder.resolve() == (config.folder / glob).parent.resolve() for glob in globs_of(config)):
        raise UsageError(f"{folder} is where the bots are, so the ids would be published; name another --out")
    for own in (folder / name for name in names):
        has_files = own.is_file() or any(path.is_file() for path in own.rglob("*"))
        if has_files and not (own / _MARK).exists():
            raise UsageError(f"{own} is not feedback, and would be replaced; move it, or name another --out")

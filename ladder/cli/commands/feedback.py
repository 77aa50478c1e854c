"""`ladder feedback`: a folder for each student."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.core.formatting import count
from ladder.course.results import course_results
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.web.feedback import write_feedback


@click.command()
@options.config
@click.option(
    "--out",
    type=options.PATH,
    required=True,
    metavar="DIR",
    help="Write the students' folders here. Each is named after the student's id.",
)
@options.overrides
def feedback(config: Path, out: Path, overrides: tuple[str, ...]) -> None:
    progress = TerminalProgress()
    with course_results(load_config(config, overrides)) as results:
        students = write_feedback(results, out, progress)
        for warning in results.warnings():
            progress.notify(f"Warning: {warning}")
        if not results.has_logs:
            progress.notify("Warning: There are no logs or times, which stay on the machine that played.")
    show(
        verbatim(
            f"Wrote feedback for {count(students, 'student')} in {out}. Send each only their own folder."
        )
    )

"""The commands for a course: `kit`, `import`, `feedback`, `similar` and `grade`."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.core.formatting import count
from ladder.course.grades import grade_course
from ladder.course.import_entries import import_entries
from ladder.course.kit import edited_bots, write_kit
from ladder.course.results import course_results
from ladder.course.similar import find_similar
from ladder.entrants.find import find_bot
from ladder.entrants.house_bots import house_bots
from ladder.scaffold.new_bot import code_for_all
from ladder.terminal.course import print_grades, print_import, print_similarity
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_stderr
from ladder.web.feedback import write_feedback

_SOURCE_HELP = (
    "SOURCE is a download from Moodle, Canvas, Gradescope or GitHub Classroom. It can also be a "
    "folder or zip file in which each submission is named after the student's id."
)


@click.command()
@options.config
@click.option(
    "--out", type=options.PATH, required=True, metavar="FILE.zip", help="Write the kit to this file."
)
@click.option(
    "--with",
    "with_bots",
    metavar="NAME",
    multiple=True,
    help="Include this house bot and its source code. You can repeat this option.",
)
@options.overrides
def kit(config: Path, out: Path, with_bots: tuple[str, ...], overrides: tuple[str, ...]) -> None:
    wanted = [name.strip() for given in with_bots for name in given.split(",")]
    loaded = load_config(config, overrides)
    bots = write_kit(loaded, wanted, out)
    for name in edited_bots(loaded, bots):
        write_stderr(f"Warning: The kit has {name} as ladder ships it, and not as this config has it.")
    show(verbatim(f"Wrote {out}: ladder, its manual, the rules and limits, and {', '.join(bots)}."))


@click.command("import", epilog=_SOURCE_HELP)
@click.argument("sources", metavar="SOURCE...", type=options.PATH, nargs=-1, required=True)
@options.to_config
@click.option("--dry-run", is_flag=True, help="Say what would be done, and write nothing.")
@click.option("--keep-working", is_flag=True, help="Keep a student's earlier entry if the new one is broken.")
@options.overrides
@options.as_json
def import_(
    sources: tuple[Path, ...],
    config: Path,
    dry_run: bool,
    keep_working: bool,
    overrides: tuple[str, ...],
    as_json: bool,
) -> None:
    loaded = load_config(config, overrides)
    print_import(import_entries(sources, loaded, dry_run, keep_working, TerminalProgress()), as_json)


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


@click.command()
@options.config
@click.option(
    "--template",
    "templates",
    metavar="BOT",
    multiple=True,
    help="Ignore whatever the bots share with this starter code. You can repeat this option.",
)
@options.workers
@options.overrides
@options.as_json
def similar(
    config: Path, templates: tuple[str, ...], workers: str | None, overrides: tuple[str, ...], as_json: bool
) -> None:
    loaded = load_config(config, options.with_workers(overrides, workers))
    found = find_similar(
        loaded, house_bots(), code_for_all(), list(map(find_bot, templates)), TerminalProgress()
    )
    print_similarity(found, as_json)


@click.command()
@options.config
@options.form
@options.overrides
@options.as_json
def grade(config: Path, form: str, overrides: tuple[str, ...], as_json: bool) -> None:
    print_grades(grade_course(load_config(config, overrides)), "json" if as_json else form)

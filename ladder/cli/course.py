"""The commands for a course: `kit`, `feedback`, `similar` and `grade`."""

from pathlib import Path

import click
from msgspec.structs import replace

from ladder.cli import options
from ladder.config.load import load_config
from ladder.core.formatting import count
from ladder.core.whole_file import replacing_file
from ladder.course.class_list import ClassList, Columns
from ladder.course.gradebook import filled_sheet
from ladder.course.grades import check_has_baselines, grade_course
from ladder.course.kit import edited_bots, write_kit
from ladder.course.results import course_results
from ladder.course.similar import find_similar
from ladder.entrants.bot_argument import find_bot
from ladder.entrants.house_bots import house_bots
from ladder.scaffold.new_bot import code_for_all
from ladder.submissions.platforms import feedback_paths
from ladder.terminal.course import print_grades, print_similarity
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_stderr
from ladder.web.feedback import write_feedback, write_feedback_zip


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
    bots, unfit = write_kit(loaded, wanted, out)
    for name, why in unfit.items():
        write_stderr(f"Warning: {name} cannot play this game ({why}). You can leave it out of --with.")
    for name in edited_bots(loaded, bots):
        write_stderr(f"Warning: The kit has {name} as ladder ships it, and not as this config has it.")
    show(verbatim(f"Wrote {out}: ladder, its manual, the rules and limits, and {', '.join(bots)}."))


@click.command()
@options.config
@click.option(
    "--out",
    type=options.PATH,
    required=True,
    metavar="DIR",
    help="Write a folder here for each student, named after their id. With --zip, name a FILE.zip instead.",
)
@click.option(
    "--zip",
    "platform",
    type=options.choice(*feedback_paths()),
    help="Write one zip file, which this platform takes and hands out to the students.",
)
@options.columns
@options.overrides
def feedback(
    config: Path, out: Path, platform: str | None, columns: Columns, overrides: tuple[str, ...]
) -> None:
    progress = TerminalProgress()
    with course_results(load_config(config, overrides), columns) as results:
        results.enrolment.check_columns(columns)
        if platform:
            written = write_feedback_zip(results, platform, out, progress)
        else:
            written = write_feedback(results, out, progress)
        for reason in results.why_no_marks():
            progress.notify(
                f"Warning: The pages show no points, since {reason}."
                if results.config.marks
                else f"Warning: The pages are not final, since {reason}."
            )
        for warning in results.warnings():
            progress.notify(f"Warning: {warning}")
        if not results.has_logs:
            progress.notify("Warning: There are no logs or times, which stay on the machine that played.")
    next_step = (
        f"Upload it to the assignment in {platform.title()}."
        if platform
        else "Send each only their own page."
    )
    show(verbatim(f"Wrote feedback for {count(written, results.enrolment.noun)} in {out}. {next_step}"))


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
@options.columns
@options.overrides
@options.as_json
def similar(
    config: Path,
    templates: tuple[str, ...],
    workers: str | None,
    columns: Columns,
    overrides: tuple[str, ...],
    as_json: bool,
) -> None:
    loaded = load_config(config, options.with_workers(overrides, workers))
    starters = list(map(find_bot, templates))
    print_similarity(
        find_similar(loaded, house_bots(), code_for_all(), starters, columns, TerminalProgress()), as_json
    )


@click.command()
@options.config
@options.form
@click.option(
    "--into",
    type=options.PATH,
    metavar="SHEET",
    help="Fill the marks into a copy of Moodle's grading worksheet, or of Canvas's gradebook.",
)
@click.option(
    "--out", type=options.PATH, metavar="FILE", help="With --into, write the filled sheet to this file."
)
@click.option(
    "--column",
    metavar="HEADING",
    help="With --into, fill in this column. In Canvas's gradebook, give the assignment's title or number.",
)
@options.columns
@options.overrides
@options.as_json
def grade(
    config: Path,
    form: str,
    into: Path | None,
    out: Path | None,
    column: str | None,
    columns: Columns,
    overrides: tuple[str, ...],
    as_json: bool,
) -> None:
    if bool(into) != bool(out) or (column and not into):
        raise click.UsageError("To fill in a sheet, give both --into SHEET and --out FILE.")
    loaded = load_config(config, overrides)
    check_has_baselines(loaded)
    if out and out.resolve() in [one.resolve() for one in (config, loaded.roster, loaded.adjustments) if one]:
        raise click.UsageError(
            f"--out would replace {out}, which the marks are made from; name another file."
        )
    with course_results(loaded, columns) as results:
        tables = [ClassList(into, results.enrolment.columns)] if into else []
        results.enrolment.check_columns(columns, *tables)
        grades = grade_course(results)
        filled = filled_sheet(tables[0], column, grades, results) if tables else None
    if filled and out:
        with replacing_file(out) as draft:
            draft.write_bytes(filled.content)
        grades = replace(grades, warnings=grades.warnings + filled.warnings)
    print_grades(grades, "json" if as_json else form)
    if filled:
        write_stderr(f"Wrote {out}, with {count(filled.marks, 'mark')} filled in.")

"""`ladder import`: from a download to entries."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.course.import_entries import import_entries
from ladder.terminal.course import print_import
from ladder.terminal.progress import TerminalProgress

_SOURCE_HELP = (
    "SOURCE is a download from Moodle, Canvas, Gradescope or GitHub Classroom. It can also be a "
    "folder or zip file in which each submission is named after the student's id."
)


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

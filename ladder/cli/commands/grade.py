"""`ladder grade`: the marks."""

from pathlib import Path

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.course.grades import grade_course
from ladder.terminal.course import print_grades


@click.command()
@options.config
@options.form
@options.overrides
@options.as_json
def grade(config: Path, form: str, overrides: tuple[str, ...], as_json: bool) -> None:
    print_grades(grade_course(load_config(config, overrides)), "json" if as_json else form)

"""The commands that look after a ladder's submissions: `import`, `entries` and `backup`."""

import shlex
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from ladder.cli import options
from ladder.config.load import load_config
from ladder.core.times import read_time
from ladder.course import entries as register
from ladder.course.assign import assign_submission, dismiss_submission
from ladder.course.backup import write_backup
from ladder.course.class_list import Columns
from ladder.course.import_entries import import_entries
from ladder.course.import_step import ImportOptions
from ladder.hosting import invitations
from ladder.terminal.entries import print_entries, print_history, print_import, print_invitations
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_warnings

_SOURCE_HELP = (
    "SOURCE is a download from Moodle, Canvas, Gradescope, Blackboard or Autolab, or a folder of"
    " repositories. It can also be one entrant's file, named after their id, or a folder or zip of such"
    " files. Beside a download from Moodle, name its grading worksheet too, which has the times."
)
_WHO_HELP = "WHO is a student's id, or the name of a bot."


def _time(context: click.Context, option: click.Parameter, text: str | None) -> datetime | None:
    try:
        return None if text is None else read_time(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command("import", epilog=_SOURCE_HELP)
@click.argument("sources", metavar="SOURCE...", type=options.PATH, nargs=-1, required=True)
@options.to_config
@click.option("--dry-run", is_flag=True, help="Say what would be done, and write nothing.")
@click.option(
    "--keep-working", is_flag=True, help="Keep an entrant's earlier entry if the new one is broken."
)
@click.option(
    "--time",
    metavar="TIME",
    callback=_time,
    help="Say when these were handed in, as in '2027-03-02 09:30'. A platform's own time counts instead.",
)
@options.workers
@options.columns
@options.overrides
@options.as_json
def import_(
    sources: tuple[Path, ...],
    config: Path,
    dry_run: bool,
    keep_working: bool,
    time: datetime | None,
    workers: str | None,
    columns: Columns,
    overrides: tuple[str, ...],
    as_json: bool,
) -> None:
    loaded = load_config(config, options.with_workers(overrides, workers))
    asked = ImportOptions(dry_run, keep_working, time, columns)
    print_import(import_entries(sources, loaded, asked, TerminalProgress()), as_json)


@click.group(epilog=_WHO_HELP)
def entries() -> None:
    pass


def _roster_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return options.columns(options.overrides(command))


@entries.command(
    epilog=f"{_WHO_HELP} Without a roster, a new name makes a new entrant. Without WHO, the whole roster is"
    " invited, or else the one link by which anyone can join is made. A new link revokes the earlier one."
)
@options.config
@click.argument("who", nargs=-1)
@_roster_options
@options.as_json
def invite(
    config: Path, who: tuple[str, ...], columns: Columns, overrides: tuple[str, ...], as_json: bool
) -> None:
    """Print the entrants' links to a hosted ladder."""
    print_invitations(invitations.invite(load_config(config, overrides), who, columns), as_json)


@entries.command("list")
@options.config
@_roster_options
@options.as_json
def list_(config: Path, columns: Columns, overrides: tuple[str, ...], as_json: bool) -> None:
    """List everyone, and whatever is nobody's."""
    print_entries(register.list_entries(load_config(config, overrides), columns), as_json)


@entries.command(epilog=_WHO_HELP)
@options.config
@click.argument("who")
@_roster_options
@options.as_json
def history(config: Path, who: str, columns: Columns, overrides: tuple[str, ...], as_json: bool) -> None:
    """List one entrant's submissions."""
    print_history(register.history_of(load_config(config, overrides), who, columns), as_json)


@entries.command(epilog=f"{_WHO_HELP} N is the number that `entries history` gives the submission.")
@options.config
@click.argument("who")
@click.argument("number", metavar="N", type=int)
@_roster_options
def restore(config: Path, who: str, number: int, columns: Columns, overrides: tuple[str, ...]) -> None:
    """Go back to one of an entrant's submissions."""
    bot, submission = register.restore_submission(load_config(config, overrides), who, number, columns)
    _show_entered(bot, number, submission.reason)


def _show_entered(bot: str, number: int, problem: str | None) -> None:
    outcome = f"It is broken: {problem}" if problem else "It plays in the next run."
    show(verbatim(f"The entry of {bot} is now submission {number}. {outcome}"))


@entries.command(epilog=_WHO_HELP)
@options.config
@click.argument("who")
@_roster_options
def withdraw(config: Path, who: str, columns: Columns, overrides: tuple[str, ...]) -> None:
    """Take an entrant's bot out. Its submissions are kept."""
    bot = register.withdraw_entry(load_config(config, overrides), who, columns)
    show(verbatim(f"Withdrew {bot}, so it is out of the next run. `ladder entries restore` brings it back."))


@entries.command(epilog=f"SOURCE is the submission's source, as `entries list` shows it. {_WHO_HELP}")
@options.config
@click.argument("source")
@click.argument("who", required=False)
@click.option("--nobody", is_flag=True, help="Dismiss the submission, in place of giving it to someone.")
@_roster_options
def assign(
    config: Path, source: str, who: str | None, nobody: bool, columns: Columns, overrides: tuple[str, ...]
) -> None:
    """Say whose a submission is."""
    if bool(who) == nobody:
        raise click.UsageError("Give either WHO or --nobody.")
    loaded = load_config(config, overrides)
    if not who:
        dismiss_submission(loaded, source, columns)
        show(verbatim(f"Dismissed {source}. The register keeps its files."))
        return
    row = assign_submission(loaded, source, who, columns, TerminalProgress())
    if row.playing:
        _show_entered(who, row.submission, row.reason)
    else:
        why = row.reason if row.late and row.reason else "a later one counts"
        show(verbatim(f"It is submission {row.submission} of {who}, but it does not play: {why}."))


@entries.command()
@options.config
@_roster_options
def regroup(config: Path, columns: Columns, overrides: tuple[str, ...]) -> None:
    """Apply changed teams to work that is already in."""
    register.regroup(load_config(config, overrides), columns)
    show("The entries now follow the roster's teams. `ladder entries list` shows whose each is.")


@click.command()
@options.config
@click.option(
    "--out", type=options.PATH, required=True, metavar="FILE.zip", help="Write the backup to this file."
)
@options.overrides
def backup(config: Path, out: Path, overrides: tuple[str, ...]) -> None:
    loaded = load_config(config, overrides)
    made = write_backup(loaded, out, TerminalProgress())
    command = f"ladder {'host' if 'host' in loaded.places else 'run'} {shlex.quote(made.config)}"
    show(verbatim(f"Wrote {out}. Keep it private, since it holds the secret and the entrants' code."))
    show(verbatim(f"To go on from it, unzip it, and in that folder type: {command}"))
    write_warnings(made.warnings)

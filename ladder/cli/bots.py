"""The commands that try a bot: `check` and `submit`."""

from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import replace

from ladder.authoring.check import DEFAULT_MATCHES, CheckReport, check_bot
from ladder.cli import options
from ladder.config.load import load_config
from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.course.submit import check_may_submit, submit_bot
from ladder.course.who import bot_in
from ladder.entrants.bot_argument import find_bot, find_bot_by_path
from ladder.entrants.find import Entry, find_entries, is_at, read_entry
from ladder.runtime.bot_files import UnusableFiles
from ladder.terminal.check import print_check
from ladder.terminal.layout import show, verbatim
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.streams import write_json, write_stderr


@click.command(epilog=options.BOT_HELP)
@click.argument("bot")
@options.game_or_config
@click.option(
    "--matches",
    type=click.IntRange(1),
    default=DEFAULT_MATCHES,
    show_default=True,
    metavar="N",
    help="Play this many matches against random rivals. A slow bot stops after about 30 seconds.",
)
@click.option(
    "--profile", is_flag=True, help="Also show the bot's slowest functions, and how long it takes to load."
)
@options.as_json
def check(
    bot: str,
    game: str | None,
    config: Path | None,
    overrides: tuple[str, ...],
    matches: int,
    profile: bool,
    as_json: bool,
) -> None:
    loaded = options.load_game_or_config(game, config, overrides)
    entered = find_entries(loaded).entries
    entry = find_bot(bot_in(loaded, bot), entered)
    same_files = [one for one in entered if is_at(one, entry.path)]
    if (
        same_files
        and not (entry.params or entry.limits)
        and all(one.params or one.limits for one in same_files)
    ):
        why = "This leaves out the params or limits that the config gives the bot"
        write_stderr(
            f"{why}. To check it with them, give its name, {same_files[0].name}, in place of its path."
        )
    if not _check(entry, loaded, matches, as_json, profile).ok:
        raise SystemExit(1)


def _check(
    entry: Entry,
    config: Config,
    matches: int = DEFAULT_MATCHES,
    as_json: bool = False,
    with_profile: bool = False,
) -> CheckReport:
    report = check_bot(entry, config, matches, TerminalProgress(ticks=True), with_profile)
    if as_json:
        write_json(report)
    if report.other_games is not None:
        plays = ", ".join(report.other_games) or "no game"
        raise UsageError(
            f"{entry.name} plays {plays}, not {report.game}; name that game, or change its `games`"
        )
    if not as_json:
        print_check(report, with_profile)
    return report


@click.command(epilog="For a URL, set the variable LADDER_TOKEN to your personal link, or to its token.")
@click.argument("bot")
@click.option(
    "--to",
    "target",
    required=True,
    metavar="CONFIG|URL",
    help="Enter the ladder that this config describes, or the one that is hosted at this address.",
)
@click.option("--replace", "may_replace", is_flag=True, help="Replace an entry that has the same name.")
def submit(bot: str, target: str, may_replace: bool) -> None:
    if target.lower().startswith(("http://", "https://")):
        _submit_to_host(find_bot_by_path(bot), target)
    else:
        _submit_to_config(find_bot_by_path(bot), load_config(Path(target)), may_replace)


def _submit_to_host(entry: Entry, url: str) -> None:
    from ladder.hosting.client import submit_to_host  # noqa: PLC0415 (Requests is slow to load)

    checked = submit_to_host(entry, url, TerminalProgress())
    if checked.check and checked.check.other_games is None:
        print_check(checked.check, with_profile=False)
    if checked.status != "plays":
        raise RunError(f"submission {checked.submission} is broken, so it replaces nothing: {checked.reason}")
    outcome = "It is your entry now." if checked.playing else "It does not play; your page says why."
    lateness = " It came after the deadline, so it is late." if checked.late else ""
    show(verbatim(f"Entered as submission {checked.submission} of {checked.bot}. {outcome}{lateness}"))


def _submit_to_config(entry: Entry, loaded: Config, may_replace: bool) -> None:
    check_may_submit(entry, loaded, may_replace)
    with suppress(UnusableFiles):  # which the check then reports
        entry = replace(entry, unpacked=read_entry(entry))  # so what is checked is what is entered
    faults = _check(entry, loaded).faults
    entered = submit_bot(entry, loaded, may_replace, problem=faults[0].summary if faults else "")
    if faults:
        raise SystemExit(1)
    outcome = (
        "the config's `exclude` names it, so it does not play"
        if entered.is_excluded
        else "it plays in the next run"
    )
    show(verbatim(f"Entered as {entered.path}{', after the deadline' * entered.is_late}; {outcome}."))

"""The commands that print what is stored: `standings`, `matches`, `export` and `logs`."""

from pathlib import Path

import click

from ladder.analysis.bot_logs import read_bot_logs, read_move_times
from ladder.analysis.match_filter import MatchFilter, Result
from ladder.analysis.standings import past_standings, read_standings
from ladder.analysis.transcripts import export_matches, list_matches
from ladder.cli import options
from ladder.course.who import bot_at
from ladder.store.locate import locate, read_store, replay_command
from ladder.store.store import Store
from ladder.terminal.logs import print_logs, print_move_times
from ladder.terminal.matches import print_match_list, print_matches
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.standings import print_fact, print_standings


@click.command(epilog=options.WHERE_HELP)
@options.where
@options.form
@click.option(
    "--by",
    metavar="bot|seat|opponent|FACT",
    default="bot",
    help=(
        "Give seat to see how each seat fares, opponent for each pair of bots, or a fact that the game names,"
        " such as speciality."
    ),
)
@click.option(
    "--run",
    type=int,
    metavar="N",
    help=(
        "Show the standings of an earlier finished run. Give its number, or -1 for the run before the last."
    ),
)
@options.stored_game
@options.as_json
def standings(where: Path, form: str, by: str, run: int | None, as_json: bool) -> None:
    form, by = "json" if as_json else form, by.lower()
    if run is not None and by not in ("bot", "seat"):
        raise click.UsageError(
            f"An earlier run is kept only by bot and by seat; leave out --by {by}, or --run."
        )
    with read_store(where) as store:
        found = read_standings(store) if run is None else past_standings(store, run, by_seat=by == "seat")
        if by == "opponent":  # which needs NumPy and SciPy
            from ladder.analysis.head_to_head import crosstable  # noqa: PLC0415
            from ladder.terminal.crosstable import print_crosstable  # noqa: PLC0415

            print_crosstable(found, crosstable(store, found), form)
        elif by in ("bot", "seat"):
            print_standings(found, form, by_seat=by == "seat")
        else:
            from ladder.analysis.facts import rows_of_fact  # noqa: PLC0415

            rows, forfeited = rows_of_fact(store, by, TerminalProgress())
            print_fact(found, by, rows, forfeited, form)


def _filter(
    where: Path, store: Store, bot: str | None, against: str | None, result: Result | None
) -> MatchFilter:
    return MatchFilter(
        store.manifest(), bot and bot_at(where, bot), against and bot_at(where, against), result
    )


@click.command(epilog=options.WHERE_HELP)
@options.where
@options.match_filters
@options.as_json
def matches(where: Path, bot: str | None, against: str | None, result: Result | None, as_json: bool) -> None:
    with read_store(where) as store:
        listed = list_matches(store, _filter(where, store, bot, against, result))
        game = store.manifest().conditions.game
    print_match_list(listed, replay_command(where, game), as_json)


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--steps", is_flag=True, help="Include how the cards lay in each match, and every move.")
@options.match_filters
@options.match
@click.option(
    "--format",
    "form",
    type=options.choice("jsonl", "csv"),
    default="jsonl",
    help="JSON Lines has one line for each match, and CSV has one row for each seat.",
)
@options.stored_game
def export(
    where: Path,
    steps: bool,
    bot: str | None,
    against: str | None,
    result: Result | None,
    match: str | None,
    form: str,
) -> None:
    if steps and form == "csv":
        raise click.UsageError("CSV has no room for --steps; leave out one of the two.")
    with read_store(where) as store:
        wanted = _filter(where, store, bot, against, result)
        print_matches(
            export_matches(store, steps, wanted, match), form, store.manifest().settings.rating.is_by_payoff
        )


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.argument("name")
@options.match
def logs(where: Path, name: str, match: str | None) -> None:
    output, name = locate(where), bot_at(where, name)
    print_logs(name, read_bot_logs(output, name, match))
    if not match:
        print_move_times(name, read_move_times(output, name))

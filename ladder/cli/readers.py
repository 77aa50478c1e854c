"""Commands that read results. They need no bots and no secret."""

from pathlib import Path

import click

from ladder.cli import options

_WHERE = "WHERE is an output folder, its ladder.db, or a config."
_match = click.option("--match", metavar="ID", help="Only this match; the start of its id will do.")


def _choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


@click.command(epilog=_WHERE)
@options.where
@click.option("--format", "form", type=_choice("table", "markdown", "csv", "json"), default="table")
@click.option("--by", type=_choice("bot", "seat"), default="bot", help="By seat: are the seats fair?")
@options.as_json
def standings(where: Path, form: str, by: str, as_json: bool) -> None:
    """Print the standings again."""
    from ladder.analysis.standings import read_standings
    from ladder.output.standings import print_standings
    from ladder.store.locate import read_store

    with read_store(where) as store:
        found = read_standings(store)
    print_standings(found, "json" if as_json else form, by_seat=by == "seat")


@click.command(epilog=_WHERE)
@options.where
@click.option("--steps", is_flag=True, help="Add each match's chance and moves.")
@click.option("--bot", metavar="NAME", help="Only this bot's matches.")
@_match
@click.option("--format", "form", type=_choice("jsonl", "csv"), default="jsonl", help="CSV has a row a seat.")
def export(where: Path, steps: bool, bot: str | None, match: str | None, form: str) -> None:
    """Print the counted matches as JSON Lines, ordered by id."""
    from ladder.analysis import transcripts
    from ladder.output.export import print_matches
    from ladder.store.locate import read_store

    if steps and form == "csv":
        raise click.UsageError("CSV has no room for --steps; leave out one of the two.")
    with read_store(where) as store:
        print_matches(transcripts.export(store, steps, bot, match), form)


@click.command(epilog=_WHERE)
@options.where
@click.argument("name")
@_match
def logs(where: Path, name: str, match: str | None) -> None:
    """Show what a bot printed, and its faults with tracebacks."""
    from ladder.analysis.bot_logs import read_bot_logs
    from ladder.output.terminal.logs import print_logs
    from ladder.store.locate import locate

    print_logs(name, read_bot_logs(locate(where), name, match))


@click.command()
@click.argument("file", metavar="FILE.jsonl", type=options.PATH)
@click.option("--method", type=_choice("trueskill", "batch"))
@click.option(
    "--set", "overrides", multiple=True, metavar="KEY=VALUE", help="A rating option, as in rating.tau=0.1."
)
@options.as_json
def rate(file: Path, method: str | None, overrides: tuple[str, ...], as_json: bool) -> None:
    """Rate records from anywhere: each line needs bots and ranks."""
    from ladder.analysis.read_records import rate_file
    from ladder.config.load import load_rating
    from ladder.output.standings import print_standings

    rating = load_rating([*overrides, f"method={method}"] if method else overrides)
    print_standings(rate_file(file, rating), "json" if as_json else "table")


@click.command(epilog=_WHERE)
@options.where
def verify(where: Path) -> None:
    """Replay every stored match through the rules."""
    from ladder.analysis.audit import verify as audit_store
    from ladder.output.terminal.audit import print_audit
    from ladder.store.locate import read_store

    with read_store(where) as store:
        audit = audit_store(store)
    print_audit(audit)
    raise SystemExit(bool(audit.problems))


@click.command(epilog=_WHERE)
@options.where
@click.option("--match", "matches", metavar="ID", multiple=True, help="Add a replay of this match.")
def report(where: Path, matches: tuple[str, ...]) -> None:
    """Write the HTML report, with a replay viewer."""
    from ladder.output.html.site import write_site
    from ladder.output.terminal.layout import show, verbatim
    from ladder.store.locate import locate
    from ladder.store.store import open_store

    output = locate(where)
    with open_store(output.store) as store:
        write_site(store, output.report, matches)
    show(verbatim(str(output.report / "index.html")))

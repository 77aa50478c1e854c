"""The commands that run a ladder and look after it: `run`, `merge`, `prune`, `verify` and `doctor`."""

import sys
from pathlib import Path

import click
from msgspec.structs import replace

from ladder.analysis.audit import audit_store
from ladder.analysis.standings import read_standings
from ladder.cli import options
from ladder.config.load import load_config
from ladder.core.errors import UsageError
from ladder.core.standings import is_open_ended
from ladder.runtime import machine
from ladder.scaffold.doctor import try_starter_bots
from ladder.store.locate import is_config, locate, read_store
from ladder.store.store import open_store
from ladder.terminal.installation import print_machine
from ladder.terminal.progress import TerminalProgress
from ladder.terminal.standings import print_standings
from ladder.terminal.streams import write_json, write_stderr
from ladder.terminal.upkeep import print_audit, print_forecast, print_prunable, print_pruned
from ladder.tournament.forecast import forecast
from ladder.tournament.load import Tournament, load_tournament
from ladder.tournament.loop import Interrupted, run_tournament
from ladder.tournament.merge import merge_shards
from ladder.tournament.plan import Shard
from ladder.tournament.prepare import RunOptions
from ladder.tournament.prune import find_prunable, prune_output


def _shard(context: click.Context, option: click.Parameter, text: str) -> Shard:
    number, _, shards = text.partition("/")
    if not (number.isdecimal() and shards.isdecimal() and len(text) < 20 and 1 <= int(number) <= int(shards)):
        raise click.BadParameter("write I/N with I from 1 to N, as in 2/4")
    return Shard(int(number), of=int(shards))


@click.command()
@click.argument("config", type=options.PATH)
@options.workers
@click.option(
    "--output",
    type=options.PATH,
    metavar="DIR",
    help="Keep the results in this folder, in place of the config's own.",
)
@options.overrides
@click.option(
    "--fresh",
    is_flag=True,
    help="Start again. The stored matches, history and logs are set aside, and not deleted.",
)
@click.option("--new-secret", is_flag=True, help="Replace a secret that has leaked, and play on new deals.")
@click.option("--dry-run", is_flag=True, help="Say what would be played, why, and for how long.")
@click.option(
    "--stop-after",
    metavar="TIME",
    callback=options.parse_duration,
    help="Stop after this much play, as in 5h. The next run goes on from there.",
)
@click.option(
    "--shard",
    metavar="I/N",
    default="1/1",
    callback=_shard,
    help="Split the matches into N parts, and play only part I. `ladder merge` joins the parts.",
)
@click.option("--dask", metavar="ADDRESS", help="Play on the Dask cluster whose scheduler has this address.")
@options.as_json
def run(
    config: Path,
    workers: str | None,
    output: Path | None,
    overrides: tuple[str, ...],
    fresh: bool,
    new_secret: bool,
    dry_run: bool,
    stop_after: float | None,
    shard: Shard,
    dask: str | None,
    as_json: bool,
) -> None:
    tournament = load_tournament(config, options.with_workers(overrides, workers))
    if output:
        tournament = tournament._replace(config=replace(tournament.config, output=output))
    run_options = RunOptions(
        fresh=fresh, new_secret=new_secret, stop_after=stop_after, shard=shard, dask=dask
    )
    if not dry_run:
        _play(tournament, run_options, "json" if as_json else "table")
    elif as_json:
        write_json(forecast(tournament, run_options, TerminalProgress()))
    else:
        is_until_sure = tournament.config.settings.stop.is_early
        print_forecast(forecast(tournament, run_options, TerminalProgress()), stop_after, is_until_sure)


def _play(tournament: Tournament, run_options: RunOptions, form: str) -> None:
    try:
        standings = run_tournament(tournament, run_options, TerminalProgress())
    except KeyboardInterrupt as interrupt:
        caveat = run_options.to_leave_out() if isinstance(interrupt, Interrupted) else ""
        write_stderr(f"Interrupted. What finished is kept: run the same command again{caveat} to resume.")
        if isinstance(interrupt, Interrupted) and interrupt.played is not None:
            with read_store(tournament.config.output) as store:
                print_standings(replace(read_standings(store), played=interrupt.played), form)
        raise
    print_standings(standings, form)


@click.command(epilog="OUT is the folder for the joined results. Each WHERE is one shard's output folder.")
@click.argument("out", type=options.PATH)
@click.argument("shards", metavar="WHERE...", type=options.PATH, nargs=-1, required=True)
def merge(out: Path, shards: tuple[Path, ...]) -> None:
    standings = merge_shards(out, shards)
    run = f"`ladder run CONFIG --output {out}`"
    if is_open_ended(standings):
        write_stderr(f"The run is unfinished; finish it with {run}.")
    elif not standings.complete:
        missing = standings.planned - standings.matches
        write_stderr(f"{missing:,} matches are missing; merge the other shards, or play them with {run}.")
    print_standings(standings)


@click.command(epilog=options.WHERE_HELP)
@options.where
@click.option("--dry-run", is_flag=True, help="Say what would be deleted, and delete nothing.")
@click.option("--yes", is_flag=True, help="Delete without asking first.")
def prune(where: Path, dry_run: bool, yes: bool) -> None:
    output = locate(where)
    if is_config(where):
        output.check_config(where)
    with open_store(output.store, briefly=True) as store:
        prunable = find_prunable(store)
    print_prunable(prunable)
    if dry_run:
        return
    if prunable.reasons and not yes:
        _ask()
    pruned = prune_output(output, prunable)  # even with no match to drop, to finish what a killed prune began
    if pruned.matches:
        print_pruned(pruned)


def _ask() -> None:
    if not sys.stdin.isatty():
        raise UsageError("nothing was dropped, since there is no terminal to ask in; add --yes")
    try:
        if click.confirm("Drop them for good?", err=True):
            return
    except click.Abort:
        write_stderr("", "Nothing was dropped.")
        raise KeyboardInterrupt from None
    write_stderr("Nothing was dropped.")
    raise SystemExit(1)


@click.command(epilog=options.WHERE_HELP)
@options.where
@options.workers
@options.stored_game
def verify(where: Path, workers: str | None) -> None:
    count = options.worker_count(workers)
    try:
        with read_store(where) as store:
            audit = audit_store(store, count, TerminalProgress())
    except KeyboardInterrupt:
        write_stderr("Interrupted, so the store is not verified.")
        raise
    print_audit(audit)
    if audit.problems:
        raise SystemExit(1)


@click.command(
    epilog=(
        "With a CONFIG, the test bots play with that config's limits and toolchains, on the disk that"
        " holds its output."
    )
)
@click.argument("config", type=options.PATH, required=False)
def doctor(config: Path | None) -> None:
    languages = try_starter_bots(load_config(config or {"game": "thieves"}), TerminalProgress())
    print_machine(machine.sandbox_findings(), machine.usable_cpus(), languages)

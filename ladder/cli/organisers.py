"""Commands that set up and run a ladder."""

from pathlib import Path

import click

from ladder.cli import options


def _duration(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    from ladder.config.scalars import seconds

    try:
        duration = None if text is None else seconds(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if duration and duration < 0:
        raise click.BadParameter("it cannot be negative")
    return duration


def _shard(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    number, _, shards = text.partition("/")
    if not (number.isdecimal() and shards.isdecimal() and len(text) < 20 and 1 <= int(number) <= int(shards)):
        raise click.BadParameter("write I/N with I from 1 to N, as in 2/4")
    return int(number), int(shards)


@click.command()
@click.argument("config", type=options.PATH)
@options.workers
@click.option("--output", type=options.PATH, metavar="DIR", help="Keep the results here.")
@options.overrides
@click.option("--fresh", is_flag=True, help="Delete the stored matches, history and logs first.")
@click.option("--dry-run", is_flag=True, help="Say what would be played and why; store nothing.")
@click.option("--stop-after", metavar="TIME", callback=_duration, help="Stop after this much play, as in 5h.")
@click.option("--shard", metavar="I/N", default="1/1", callback=_shard, help="Play the I-th of N parts.")
@click.option("--dask", metavar="ADDRESS", help="Play on the Dask cluster with this scheduler.")
@options.as_json
def run(
    config: Path,
    workers: str | None,
    output: Path | None,
    overrides: tuple[str, ...],
    fresh: bool,
    dry_run: bool,
    stop_after: float | None,
    shard: tuple[int, int],
    dask: str | None,
    as_json: bool,
) -> None:
    """Play what the store lacks, and print the standings."""
    from msgspec.structs import replace

    from ladder.analysis.standings import read_standings
    from ladder.config.load import load_config
    from ladder.output.standings import print_standings
    from ladder.output.streams import remark, write_json
    from ladder.output.terminal.progress import TerminalProgress
    from ladder.store.locate import read_store
    from ladder.tournament.loop import Interrupted, run_tournament
    from ladder.tournament.plan import Shard
    from ladder.tournament.prepare import RunOptions

    loaded = load_config(config, options.with_workers(overrides, workers))
    loaded = replace(loaded, output=output or loaded.output)
    how, form = RunOptions(fresh, stop_after, Shard(*shard), dask), "json" if as_json else "table"
    if dry_run:
        from ladder.output.terminal.forecast import print_forecast
        from ladder.tournament.forecast import forecast

        (write_json if as_json else print_forecast)(forecast(loaded, how, TerminalProgress()))
        return
    try:
        standings = run_tournament(loaded, how, TerminalProgress())
    except KeyboardInterrupt as interrupt:
        caveat = ", without --fresh," if fresh and isinstance(interrupt, Interrupted) else ""
        remark(f"Interrupted. What finished is kept: run the same command again{caveat} to resume.")
        if isinstance(interrupt, Interrupted) and interrupt.played is not None:
            with read_store(loaded.output) as store:
                print_standings(replace(read_standings(store), played=interrupt.played), form)
        raise
    print_standings(standings, form)


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--github", is_flag=True, help="Add workflows that check, play and publish on GitHub.")
def init(folder: Path, github: bool) -> None:
    """Make a working ladder, with starter bots and configs."""
    import shlex

    from ladder.output.formatting import count
    from ladder.output.terminal.layout import show, verbatim
    from ladder.scaffold.new_ladder import make_ladder

    written, kept = make_ladder(folder, github)
    show(*(verbatim(f"Kept your own {path}.", "yellow") for path in kept))
    go_there = "" if folder.samefile(".") else f"cd {shlex.quote(str(folder))} && "
    show(verbatim(f"Wrote {count(len(written), 'file')} in {folder.resolve()}. Next:"))
    show(verbatim(f"  {go_there}ladder run configs/quick.yaml"))
    if github:
        show("Then push it, and set the repository's Pages source to GitHub Actions.")


@click.command()
@click.argument("out", type=options.PATH)
@click.argument("shards", metavar="WHERE...", type=options.PATH, nargs=-1, required=True)
def merge(out: Path, shards: tuple[Path, ...]) -> None:
    """Join the shards of one plan into OUT."""
    from ladder.output.standings import print_standings
    from ladder.output.streams import remark
    from ladder.tournament.merge import merge as join

    standings = join(out, shards)
    if not standings.complete:
        missing = standings.planned - standings.matches
        remark(f"{missing:,} matches are missing; merge the other shards, or run.")
    print_standings(standings)


@click.command()
def games() -> None:
    """List the games, with their options."""
    from ladder.core.errors import UsageError
    from ladder.games.registry import find_game, game_names
    from ladder.output.streams import remark
    from ladder.output.terminal.games import print_game

    for name in game_names():
        try:
            print_game(find_game(name))
        except UsageError as broken_plug_in:
            remark(f"Warning: {broken_plug_in}")


@click.command()
def doctor() -> None:
    """Say what isolation this machine gives, and why."""
    from ladder.output.terminal.doctor import print_machine
    from ladder.runtime import machine

    print_machine(machine.sandbox_findings(), machine.usable_cpus())

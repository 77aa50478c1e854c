"""All that comes before play. Nothing stored changes until every check has passed."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from ladder.config.master_seed import master_seed, wrong_seed_error
from ladder.config.model import Config, Settings
from ladder.core.errors import UsageError, listed
from ladder.core.hashing import digest, hashed_form
from ladder.core.limits import Isolation, weakest
from ladder.core.progress import ProgressListener
from ladder.entrants.admission import Entrants, admit
from ladder.entrants.exclusions import publish_exclusions
from ladder.entrants.work_folders import WorkFolders
from ladder.formats.registry import format_class, make_format
from ladder.play.dask_cluster import DaskExecutor
from ladder.play.jobs import Executor
from ladder.play.local_workers import LocalExecutor
from ladder.play.match_factory import MatchFactory
from ladder.runtime.bot_snapshot import BotSnapshot, named_copy
from ladder.runtime.isolation import choose_runtime
from ladder.runtime.settings import RuntimeSettings
from ladder.store.folder import OutputFolder
from ladder.store.logs import Logs, open_logs
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import Store, open_store
from ladder.tournament.load import Tournament
from ladder.tournament.plan import Plan, Shard
from ladder.tournament.seeding import choose_seeding

# Of trying new bots, which --stop-after does not count, so that even a very short run gets to play.
_FREE_SECONDS = 10


@dataclass(frozen=True)
class RunOptions:
    fresh: bool = False
    stop_after: float | None = None
    shard: Shard = Shard()
    dask: str | None = None


@dataclass(frozen=True)
class PreparedRun:
    plan: Plan
    manifest: Manifest
    previous: Manifest | None
    executor: Executor
    store: Store
    logs: Logs
    seconds_to_play: float
    runtime: RuntimeSettings

    @property
    def setup(self) -> str:
        """What the times that are measured now hold for."""
        return digest(hashed_form(self.runtime))


@contextmanager
def prepare(
    tournament: Tournament, options: RunOptions, output: OutputFolder, progress: ProgressListener
) -> Iterator[PreparedRun]:
    config, settings = tournament.config, tournament.config.settings
    stop_after = math.inf if options.stop_after is None else options.stop_after
    seed = master_seed(config)
    _check_plan(tournament, options)
    for notice in tournament.notices:
        progress.notify(notice)
    runtime = choose_runtime(config, progress)
    game = runtime.make_game()
    limits = None if runtime.isolation == "none" else settings.limits
    factory = MatchFactory(seed, game, limits)
    with ExitStack() as stack:
        stack.enter_context(output.locked())
        previous, passed_trials = (None, set[str]()) if options.fresh else _read_previous_run(output)
        if previous and not previous.admits_seed(settings, factory.fingerprint):
            raise wrong_seed_error(config, previous.settings)
        entries = tournament.entries
        seeding: tuple[str, ...] = ()
        if format_class(settings).is_seeded:
            names = {entry.name for entry in tournament.entries}
            seeding = choose_seeding(config, names, factory.fingerprint, previous, progress)
            entries = [entry for entry in entries if entry.name in seeding]
        executor = stack.enter_context(closing(_make_executor(runtime, config, options, output)))
        work = WorkFolders(copies=output.work, builds=output.builds)
        if options.fresh:
            work.drop_builds()
        entrants = admit(
            [*entries, *tournament.misfits],
            config,
            runtime,
            executor,
            work,
            progress,
            passed_trials=passed_trials,
            disqualified=tournament.disqualified,
            refused_before=set(previous.excluded_versions.values()) if previous else (),
            seconds_for_newcomers=_FREE_SECONDS + stop_after,
        )
        if entrants.untried:
            executor.close()
            progress.notify(f"Time ran out before these were tried: {listed(entrants.untried)}")
        work.drop_builds(but_for=entrants.snapshots())
        _check_enough_bots(config, entrants)
        snapshots = _snapshots_by_seat_name(settings, entrants)
        format = make_format(settings, entrants.admitted, seeding)
        exclusions = publish_exclusions(entrants, is_anonymous=bool(config.roster))
        manifest = Manifest(
            settings=settings,
            conditions=MatchConditions(
                game=game.name,
                players=game.players,
                rules=settings.rules,
                rules_version=game.version,
                limits=limits,
            ),
            isolation=_weakest_isolation(runtime, entrants),
            seed_fingerprint=factory.fingerprint,
            planned=format.total,
            roster={name: snapshot.version for name, snapshot in snapshots.items()},
            excluded=exclusions.published,
            excluded_versions=exclusions.versions,
            seeding=seeding,
            is_anonymous=bool(config.roster),
        )
        if previous and previous.seeding and seeding and previous.roster != manifest.roster:
            progress.notify(
                "Some bots have changed or dropped out since the last run, so the bracket may too."
            )
        if options.fresh:
            output.erase()
        logs = stack.enter_context(open_logs(output.logs, writing=True))
        # Innermost, so that a failure during play is put down to the store, and not to the logs.
        store = stack.enter_context(open_store(output.store, writing=True))
        store.add_passed_trials(entrants.passed_trials)
        store.erase_old_reasons(manifest)
        store.keep_first_versions((previous or manifest).versions())
        logs.add([*entrants.log_entries, *exclusions.log_entries])
        plan = Plan(format, factory, snapshots, store, options.shard)
        seconds_to_play = max(0.0, stop_after - max(0.0, entrants.seconds_on_newcomers - _FREE_SECONDS))
        yield PreparedRun(plan, manifest, previous, executor, store, logs, seconds_to_play, runtime)


def _check_plan(tournament: Tournament, options: RunOptions) -> None:
    """Plan with every entry, so that too many matches are refused before thousands of bots are loaded."""
    settings = tournament.config.settings
    format = make_format(settings, {entry.name for entry in tournament.entries})
    if format.needs_results and options.shard.of > 1:
        raise UsageError(f"--shard cannot split {settings.format.kind}, which plans from results; use --dask")


def _weakest_isolation(runtime: RuntimeSettings, entrants: Entrants) -> Isolation:
    has_command = any(snapshot.command for snapshot in entrants.admitted.values())
    return weakest([runtime.isolation, "process"]) if has_command else runtime.isolation


def _read_previous_run(output: OutputFolder) -> tuple[Manifest | None, set[str]]:
    """Its manifest, and the trials that have been passed."""
    if not output.store.exists():
        return None, set()
    with open_store(output.store, briefly=True) as store:
        return store.last_manifest(), store.passed_trials()


def _make_executor(
    runtime: RuntimeSettings, config: Config, options: RunOptions, output: OutputFolder
) -> Executor:
    if options.dask:
        return DaskExecutor(runtime, options.dask)
    return LocalExecutor(runtime, config.workers, output.run_log)


def _check_enough_bots(config: Config, entrants: Entrants) -> None:
    needed = format_class(config.settings).bots_needed(config.settings)
    if len(entrants.admitted) < needed:
        count = f"only {len(entrants.admitted)} can play {config.settings.game}, and it takes {needed}"
        reasons = entrants.reasons()
        cure = "mend those below (`ladder check` shows more), or add bots" if reasons else "add bots"
        raise UsageError(f"{config.source}: bots: {count}; {cure}", *reasons)
    baselines = format_class(config.settings).baselines(config.settings)
    if lacking := [one for one in entrants.refused if one.entry.name in baselines]:
        reasons = [f"the baseline {one.entry.name} cannot play: {one.reason}" for one in lacking]
        raise UsageError(*reasons, "`ladder check` shows more")


def _snapshots_by_seat_name(settings: Settings, entrants: Entrants) -> dict[str, BotSnapshot]:
    snapshots = {}
    for bot, snapshot in entrants.admitted.items():
        for name in format_class(settings).seat_names(settings, bot):
            snapshots[name] = snapshot if name == bot else named_copy(snapshot, name)
    return snapshots

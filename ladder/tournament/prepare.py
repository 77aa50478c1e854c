"""All that comes before play. Nothing stored changes until every check has passed."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from ladder.config.model import Config
from ladder.config.seed import master_seed, wrong_seed_error
from ladder.core.errors import UsageError
from ladder.core.ids import copy_names
from ladder.core.progress import ProgressListener
from ladder.entrants.admission import Entrants, admit
from ladder.entrants.snapshot import named_copy
from ladder.formats.registry import make_format
from ladder.play.jobs import Executor
from ladder.play.local_workers import LocalExecutor
from ladder.play.match_factory import MatchFactory
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.isolation import choose_runtime
from ladder.runtime.settings import RuntimeSettings
from ladder.store.folder import OutputFolder
from ladder.store.logs import Logs, open_logs
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import Store, open_store
from ladder.tournament.plan import Plan, Shard

_MAX_NAMED = 20


@dataclass(frozen=True)
class RunOptions:
    fresh: bool = False
    stop_after: float | None = None
    shard: Shard = Shard()  # noqa: RUF009 (immutable)
    dask: str | None = None


@dataclass(frozen=True)
class PreparedRun:
    plan: Plan
    manifest: Manifest
    previous: Manifest | None
    executor: Executor
    store: Store
    logs: Logs


@contextmanager
def prepare(
    config: Config, options: RunOptions, output: OutputFolder, progress: ProgressListener
) -> Iterator[PreparedRun]:
    settings, seed = config.settings, master_seed(config)
    # With every entrant, so that a plan past the limit is refused before thousands of bots are loaded.
    outline = make_format(settings, {entry.name for entry in config.bots})
    if outline.needs_results and options.shard.of > 1:
        raise UsageError(f"--shard cannot split {settings.format.kind}, which plans from results; use --dask")
    if config.passed_over:
        more = ", ..." if len(config.passed_over) > _MAX_NAMED else ""
        names = ", ".join(config.passed_over[:_MAX_NAMED]) + more
        progress.tell(f"Passed over, being neither a .py file nor a folder with a bot.py: {names}")
    runtime = choose_runtime(config, progress)
    game, limits = runtime.make_game(), None if runtime.isolation == "none" else settings.limits
    factory = MatchFactory(seed, game, limits)
    with ExitStack() as stack:
        stack.enter_context(output.locked())
        previous, passed = (None, set[str]()) if options.fresh else _read_past(output)
        if previous and not previous.admits_seed(settings, factory.fingerprint):
            raise wrong_seed_error(config, previous.settings)
        executor = stack.enter_context(closing(_executor(runtime, config, options, output)))
        field = admit(config, runtime, executor, output.work, passed)
        snapshots = _seated(config, field)
        format = make_format(settings, field.snapshots)
        manifest = Manifest(
            settings,
            MatchConditions(game.name, game.players, settings.rules, game.version, limits),
            runtime.isolation,
            factory.fingerprint,
            format.total,
            {name: snapshot.version for name, snapshot in snapshots.items()},
            tuple(field.excluded),
            field.excluded_versions,
        )
        if options.fresh:
            output.erase()
        logs = stack.enter_context(open_logs(output.logs, writing=True))
        # Innermost, so that a failure during play is put down to the store, and not to the logs.
        store = stack.enter_context(open_store(output.store, writing=True))
        store.add_passed_trials(field.passed_trials)
        logs.add(field.log_entries)
        plan = Plan(format, factory, snapshots, store, options.shard)
        yield PreparedRun(plan, manifest, previous, executor, store, logs)


def _read_past(output: OutputFolder) -> tuple[Manifest | None, set[str]]:
    if not output.store.exists():
        return None, set()
    with open_store(output.store) as store:
        return store.last_manifest(), store.passed_trials()


def _executor(
    runtime: RuntimeSettings, config: Config, options: RunOptions, output: OutputFolder
) -> Executor:
    if not options.dask:
        return LocalExecutor(runtime, config.workers, output.run_log)
    from ladder.play.dask_cluster import DaskExecutor

    return DaskExecutor(runtime, options.dask)


def _seated(config: Config, field: Entrants) -> dict[str, BotSnapshot]:
    settings = config.settings
    is_self_play = settings.format.kind == "self-play"
    needed = 1 if is_self_play else settings.players
    if len(field.snapshots) < needed:
        count = f"only {len(field.snapshots)} can play {settings.game}, and it takes {needed}"
        cure = "mend those below (`ladder check` shows more), or add bots" if field.excluded else "add bots"
        raise UsageError(f"{config.source}: bots: {count}; {cure}", *field.reasons())
    if not is_self_play:
        return field.snapshots
    return {
        copy: named_copy(snapshot, copy)
        for name, snapshot in field.snapshots.items()
        for copy in copy_names(name, settings.players)
    }

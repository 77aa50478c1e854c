"""All that comes before play. Nothing stored changes until every check has passed."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from ladder.config.model import Config
from ladder.errors import UsageError
from ladder.execute.jobs import Executor
from ladder.execute.local import LocalExecutor
from ladder.identity import Dealer, copy_names
from ladder.schedule import make_scheduler
from ladder.seats.contract import Program, Setup
from ladder.seats.sources import named_copy
from ladder.store.folder import Output
from ladder.store.logs import Logs, open_logs
from ladder.store.schema import Manifest, Terms
from ladder.store.store import Store, open_store
from ladder.tournament.admission import Field, admit
from ladder.tournament.conditions import make_setup, master_seed, wrong_seed
from ladder.tournament.observer import Observer
from ladder.tournament.plan import Plan, Shard

_MOST_NAMED = 20


@dataclass(frozen=True)
class Options:
    fresh: bool = False
    stop_after: float | None = None
    shard: Shard = Shard()  # noqa: RUF009 (immutable)
    dask: str | None = None


@dataclass(frozen=True)
class Prepared:
    plan: Plan
    manifest: Manifest
    previous: Manifest | None
    executor: Executor
    store: Store
    logs: Logs


@contextmanager
def prepare(config: Config, options: Options, output: Output, observer: Observer) -> Iterator[Prepared]:
    settings, seed = config.settings, master_seed(config)
    # With every entrant, so that a plan past the limit is refused before thousands of bots are loaded.
    outline = make_scheduler(settings, {entry.name for entry in config.bots})
    if outline.needs_results and options.shard.of > 1:
        raise UsageError(f"--shard cannot split {settings.format.kind}, which plans from results; use --dask")
    if config.passed_over:
        more = ", ..." if len(config.passed_over) > _MOST_NAMED else ""
        names = ", ".join(config.passed_over[:_MOST_NAMED]) + more
        observer.tell(f"Passed over, being neither a .py file nor a folder with a bot.py: {names}")
    setup = make_setup(config, observer)
    game, limits = setup.make_game(), None if setup.isolation == "none" else settings.limits
    dealer = Dealer(seed, game, limits)
    with ExitStack() as stack:
        stack.enter_context(output.locked())
        previous, passed = (None, set[str]()) if options.fresh else _read_past(output)
        if previous and not previous.admits_seed(settings, dealer.fingerprint):
            raise wrong_seed(config, previous.settings)
        executor = stack.enter_context(closing(_executor(setup, config, options, output)))
        field = admit(config, setup, executor, output.work, passed)
        programs = _seated(config, field)
        scheduler = make_scheduler(settings, field.programs)
        manifest = Manifest(
            settings,
            Terms(game.name, game.players, settings.rules, game.version, limits),
            setup.isolation,
            dealer.fingerprint,
            scheduler.total,
            {name: program.version for name, program in programs.items()},
            tuple(field.excluded),
            field.excluded_versions,
        )
        if options.fresh:
            output.erase()
        logs = stack.enter_context(open_logs(output.logs, writing=True))
        # Innermost, so that a failure during play is put down to the store, and not to the logs.
        store = stack.enter_context(open_store(output.store, writing=True))
        store.add_passed_trials(field.passed_trials)
        logs.add(field.notes)
        plan = Plan(scheduler, dealer, programs, store, options.shard)
        yield Prepared(plan, manifest, previous, executor, store, logs)


def _read_past(output: Output) -> tuple[Manifest | None, set[str]]:
    if not output.store.exists():
        return None, set()
    with open_store(output.store) as store:
        return store.last_manifest(), store.passed_trials()


def _executor(setup: Setup, config: Config, options: Options, output: Output) -> Executor:
    if not options.dask:
        return LocalExecutor(setup, config.workers, output.run_log)
    from ladder.execute.cluster import DaskExecutor

    return DaskExecutor(setup, options.dask)


def _seated(config: Config, field: Field) -> dict[str, Program]:
    settings = config.settings
    is_self_play = settings.format.kind == "self-play"
    needed = 1 if is_self_play else settings.players
    if len(field.programs) < needed:
        count = f"only {len(field.programs)} can play {settings.game}, and it takes {needed}"
        cure = "mend those below (`ladder check` shows more), or add bots" if field.excluded else "add bots"
        raise UsageError(f"{config.source}: bots: {count}; {cure}", *field.reasons())
    if not is_self_play:
        return field.programs
    return {
        copy: named_copy(program, copy)
        for name, program in field.programs.items()
        for copy in copy_names(name, settings.players)
    }

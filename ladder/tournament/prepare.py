"""All that comes before play. Nothing stored changes until every check has passed."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from ladder.config.model import Config, Settings
from ladder.core.errors import RunError, TooFewBots, UsageError, listed
from ladder.core.hashing import digest, hashed_form
from ladder.core.progress import ProgressListener
from ladder.core.standings import Exclusion
from ladder.entrants.admission import Entrants, admit
from ladder.entrants.exclusions import publish_exclusions
from ladder.entrants.find import check_is_no_bot
from ladder.formats.registry import format_class, make_format
from ladder.play.dask_cluster import DaskExecutor
from ladder.play.jobs import Executor
from ladder.play.local_workers import LocalExecutor
from ladder.play.match_factory import MatchFactory
from ladder.play.rehearsal import rehearse
from ladder.runtime import machine
from ladder.runtime.build.build_folder import WorkFolders, temporary_work_folders
from ladder.runtime.isolation import choose_runtime, denied_by_file_system
from ladder.runtime.node_settings import hide_outer_settings
from ladder.runtime.settings import BotSnapshot, RuntimeSettings, named_copy
from ladder.store.cohorts import Membership
from ladder.store.folder import OutputFolder
from ladder.store.logs import Logs, open_logs
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import Store, open_store
from ladder.tournament.load import Tournament
from ladder.tournament.master_seed import choose_master_seed
from ladder.tournament.plan import Plan, Shard
from ladder.tournament.seeding import choose_seeding

# Of trying new bots, which --stop-after does not count, so that even a very short run gets to play.
_FREE_SECONDS = 10


class Hosted(NamedTuple):
    """For a ladder that is run again whenever an entry changes. Its newcomers play first."""

    should_stop: Callable[[int], bool]  # is given the matches played: as play begins, and all through it
    checked: frozenset[str]  # the versions that need no trials
    adds_to_history: bool


@dataclass(frozen=True)
class RunOptions:
    fresh: bool = False
    new_secret: bool = False
    stop_after: float | None = None
    shard: Shard = Shard()
    dask: str | None = None
    hosted: Hosted | None = None

    def to_leave_out(self) -> str:
        """Words to follow "the same command again", where that would start over and not go on."""
        flags = [
            flag for flag, given in (("--fresh", self.fresh), ("--new-secret", self.new_secret)) if given
        ]
        return f", without {' or '.join(flags)}," if flags else ""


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
    excluded: tuple[Exclusion, ...]  # as the organiser is told

    @property
    def setup(self) -> str:
        """What the times that are measured now hold for."""
        return digest(hashed_form(self.runtime))


class _Stored(NamedTuple):
    """What the output folder held before this run."""

    manifest: Manifest | None = None
    passed_trials: frozenset[str] = frozenset()
    cohorts: tuple[Membership, ...] = ()


@contextmanager
def prepare(
    tournament: Tournament, options: RunOptions, output: OutputFolder, progress: ProgressListener
) -> Iterator[PreparedRun]:
    """`output` is the config's own, or for a dry run a scratch copy of it."""
    config, settings = tournament.config, tournament.config.settings
    stop_after = math.inf if options.stop_after is None else options.stop_after
    _check_plan(tournament, options)
    check_is_no_bot(config.output, tournament.entries)
    for notice in tournament.notices:
        progress.notify(notice)
    runtime = choose_runtime(config)
    game = runtime.make_game()
    limits = runtime.enforced_limits
    conditions = MatchConditions.of(game, settings.rules, limits)
    with ExitStack() as stack:
        stack.enter_context(output.locked())
        OutputFolder(config.output).check_config(config.file)
        stored = _read_stored(output, options.fresh)
        previous = None if options.fresh else stored.manifest
        if previous and previous.is_tuning:
            raise UsageError(f"{config.output} holds a tuning; choose another output")
        if not (previous and previous.conditions == conditions):
            rehearse(runtime)
        seed = choose_master_seed(
            config,
            stored.manifest,
            progress,
            is_fresh=options.fresh,
            wants_new_secret=options.new_secret,
            is_shard=options.shard.of > 1,
        )
        factory = MatchFactory(seed.value, game, limits)
        entries = tournament.entries
        seeding: tuple[str, ...] = ()
        if format_class(settings).is_seeded:
            names = {entry.name for entry in tournament.entries}
            seeding = choose_seeding(config, names, factory.fingerprint, previous, progress)
            entries = [entry for entry in entries if entry.name in seeding]
        hide_outer_settings(output.private)
        work = WorkFolders(copies=output.work, builds=output.builds)
        if runtime.isolation == "sandbox" and not machine.sandbox_can_read(output.private):
            why = denied_by_file_system(output.folder)
            progress.notify(f"The bots play from a temporary folder, and are built for each run: {why}.")
            work = stack.enter_context(temporary_work_folders())
        executor = stack.enter_context(closing(_make_executor(runtime, config, options, output)))
        if options.fresh:
            work.drop_builds()
        entrants = admit(
            [*entries, *tournament.misfits],
            config,
            runtime,
            executor,
            work,
            progress,
            passed_trials=() if options.fresh else stored.passed_trials,
            checked=options.hosted.checked if options.hosted else (),
            obeys_exclude=True,
            refused_before=set(previous.excluded_versions.values()) if previous else (),
            seconds_for_newcomers=_FREE_SECONDS + stop_after,
        )
        if entrants.untried:
            executor.close()
            progress.notify(f"Time ran out before these were tried: {listed(entrants.untried)}")
        work.drop_builds(but_for=entrants.snapshots())
        _check_enough_bots(config, entrants)
        snapshots = _snapshots_by_seat_name(settings, entrants)
        format = make_format(settings, entrants.admitted, seeding, config.marks)
        exclusions = publish_exclusions(entrants, is_anonymous=bool(config.roster))
        manifest = Manifest(
            settings=settings,
            conditions=conditions,
            isolation=runtime.isolation,
            seed_fingerprint=factory.fingerprint,
            planned=format.total,
            lineup={name: snapshot.version for name, snapshot in snapshots.items()},
            excluded=exclusions.published,
            excluded_versions=exclusions.versions,
            seeding=seeding,
            marks_digest=config.marks_digest,
            is_anonymous=bool(config.roster),
            passed_over=entrants.versions_for_other_games(),
        ).following(previous)
        if previous and previous.seeding and seeding and previous.lineup != manifest.lineup:
            progress.notify(
                "Some bots have changed or dropped out since the last run, so the bracket may too."
            )
        # A dry run's changes are to its copy, and are no news.
        news = progress if output.folder == config.output else ProgressListener()
        if options.fresh:
            _start_afresh(output, stored, news)
        if seed.drawn:
            output.keep_secret(seed.drawn)
            news.notify(f"The deals are secret. Their seed is in {output.secret}; keep it with the store.")
        if config.file:
            if previous and output.was_for_another_path(config.file):
                news.notify(f"The config of {config.output} has moved or gone, so it is now {config.source}.")
            output.belong_to(config.file)
        logs = stack.enter_context(open_logs(output.logs, writing=True))
        # Innermost, so that a failure during play is put down to the store, and not to the logs.
        store = stack.enter_context(open_store(output.store, writing=True))
        store.add_passed_trials(entrants.passed_trials)
        store.erase_old_reasons(manifest)
        logs.forget_admission(entrants.loaded, entrants.tried_anew)
        logs.add([*entrants.log_entries, *exclusions.log_entries])
        sharing = [snapshots[name].version for name in format.sharing_deals()]
        cohorts = store.cohorts.enrol(factory.fingerprint, sharing) if settings.seed == "secret" else {}
        plan = Plan(format, factory, snapshots, store, options.shard, cohorts, runtime.isolation == "sandbox")
        seconds_to_play = max(0.0, stop_after - max(0.0, entrants.seconds_on_newcomers - _FREE_SECONDS))
        yield PreparedRun(
            plan, manifest, previous, executor, store, logs, seconds_to_play, runtime, exclusions.told
        )


def check_can_go_on(config: Config) -> None:
    """Raise what a run would of the output folder and its secret, and change nothing."""
    output = OutputFolder(config.output)
    output.check_config(config.file)
    stored = _read_stored(output, is_fresh=False).manifest
    choose_master_seed(
        config, stored, ProgressListener(), is_fresh=False, wants_new_secret=False, is_shard=False
    )


def _check_plan(tournament: Tournament, options: RunOptions) -> None:
    """Plan with every entry, so that too many matches are refused before thousands of bots are loaded."""
    settings = tournament.config.settings
    format = make_format(
        settings, {entry.name for entry in tournament.entries}, marks=tournament.config.marks
    )
    if format.needs_results and options.shard.of > 1:
        what = "`stop: sure`" if settings.stop.is_early else settings.format.kind
        raise UsageError(f"--shard cannot split {what}, which plans from results; use --dask")


def _read_stored(output: OutputFolder, is_fresh: bool) -> _Stored:
    if not output.store.exists():
        return _Stored()
    try:
        with open_store(output.store, briefly=True) as store:
            cohorts = tuple(store.cohorts.all() if is_fresh else ())
            return _Stored(store.last_manifest(), frozenset(store.passed_trials()), cohorts)
    except RunError:
        if is_fresh:  # which is the cure for a store that does not open
            return _Stored()
        raise


def _start_afresh(output: OutputFolder, stored: _Stored, progress: ProgressListener) -> None:
    """The cohorts go on, so that the same bots get the same deals again."""
    if not output.store.exists():
        output.erase()
        return
    with open_store(output.next_store, writing=True) as store:
        store.cohorts.add(stored.cohorts)
    aside = output.set_aside()
    progress.notify(f"The old store and its logs are now in {aside}. Delete that when you no longer need it.")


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
        raise TooFewBots(f"{config.source}: bots: {count}; {cure}", *reasons)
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

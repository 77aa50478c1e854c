"""Join the stores of shards that played one plan."""

from collections.abc import Sequence
from pathlib import Path

from ladder.analysis.standings import save_standings
from ladder.core.errors import RunError, UsageError
from ladder.core.standings import Standings
from ladder.store.folder import OutputFolder
from ladder.store.locate import locate
from ladder.store.logs import open_logs
from ladder.store.store import Store, open_store


def merge_shards(target: Path, sources: Sequence[Path]) -> Standings:
    """What `target` already holds stays, as after any run."""
    shards = [locate(source) for source in sources]
    plans = {}
    for shard in shards:
        with open_store(shard.store) as store:
            plans[store.plan_digest(), store.manifest().settings.rating] = shard
    if len(plans) > 1:
        one, other = (shard.store for shard in list(plans.values())[:2])
        raise UsageError(
            f"{one} and {other} have different plans; shards need the same config, bots and seed"
        )
    output = OutputFolder(target.parent, target) if target.suffix == ".db" else OutputFolder(target)
    others = [shard for shard in shards if shard.store.resolve() != output.store.resolve()]
    with output.locked(), open_store(output.store, writing=True) as whole:
        for shard in others:
            with open_store(shard.store) as store:
                _check_shard(whole, store)
                held = whole.count_all()
                _copy_shard(whole, store, takes_plan=shard is others[-1])
            if shard.logs.exists() and shard.logs.resolve() != output.logs.resolve():
                with open_logs(shard.logs) as theirs, open_logs(output.logs, writing=True) as ours:
                    ours.add(theirs.entries())
                    if whole.count_all() > held:  # or they would count twice
                        ours.add_move_times(theirs.move_times())
        return save_standings(whole)


def _check_shard(whole: Store, shard: Store) -> None:
    if alteration := shard.history.alteration():  # copying would give it new checksums
        raise RunError(f"{shard.path}: {alteration}; see `ladder verify`")
    held, new = whole.last_manifest(), shard.manifest()
    if not held:
        return
    if held.settings.name != new.settings.name or not held.admits_seed(new.settings, new.seed_fingerprint):
        raise UsageError(f"{whole.path} holds another tournament than {shard.path}; merge into a new folder")


def _copy_shard(whole: Store, shard: Store, takes_plan: bool) -> None:
    for number, conditions in shard.all_conditions().items():
        whole.add(shard.intact_records(number), conditions)
    whole.add_passed_trials(shard.passed_trials())
    if not whole.history.latest(1):
        for run in shard.history.latest():
            whole.history.add(run)
    if takes_plan:
        whole.write_plan(shard.planned_ids(), shard.manifest())

"""Drop the stored matches that no longer count."""

from collections import Counter
from contextlib import nullcontext
from typing import NamedTuple

from ladder.analysis.standings import read_standings
from ladder.core.errors import RunError, UsageError
from ladder.formats.registry import format_class
from ladder.store.folder import OutputFolder
from ladder.store.logs import open_logs
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import Store, open_store


class Prunable(NamedTuple):
    name: str
    plan: str
    counted: int
    reasons: Counter[str]  # the matches that would be dropped


class Pruned(NamedTuple):
    matches: int
    freed: int  # bytes


def find_prunable(store: Store) -> Prunable:
    manifest, all_conditions = store.manifest(), store.all_conditions()
    if not store.is_plan_intact():
        raise RunError(f"{store.path}: the list of the matches that count was changed; see `ladder verify`")
    if format_class(manifest.settings).needs_results and not read_standings(store).complete:
        why = f"its {manifest.settings.format.kind} is unfinished, and stored matches may yet count"
        raise UsageError(f"{store.path} cannot be pruned now: {why}; finish it with `ladder run` first")
    reasons = Counter[str]()
    for bots, versions, conditions, count in store.uncounted():
        reasons[_reason(dict(zip(bots, versions)), all_conditions[conditions], manifest)] += count
    return Prunable(manifest.settings.name, store.plan_digest(), store.count(), reasons)


def prune_output(output: OutputFolder, agreed: Prunable) -> Pruned:
    """The question comes before the lock, so that one left open holds up no run."""
    # A backup that lies in the folder has no part in its lock or its logs.
    is_live = output.store == OutputFolder(output.folder).store
    with output.locked() if is_live else nullcontext():
        before = _size(output)
        with open_store(output.store, writing=True) as store:
            if find_prunable(store) != agreed:
                raise RunError(
                    f"a run has changed {output.store} meanwhile, so nothing was dropped; prune again"
                )
            store.drop_uncounted()
            store.compact()
            if is_live and output.logs.exists():
                manifest = store.manifest()
                versions = set(manifest.versions().values())
                with open_logs(output.logs, writing=True) as logs:
                    logs.keep_only(versions, store.is_planned)
        return Pruned(agreed.reasons.total(), freed=max(0, before - _size(output)))


def _size(output: OutputFolder) -> int:
    return sum(file.stat().st_size for file in (output.store, output.logs) if file.exists())


def _reason(versions: dict[str, str], conditions: MatchConditions, manifest: Manifest) -> str:
    if change := manifest.conditions.change_from(conditions):
        return change
    for bot, version in sorted(versions.items()):
        if bot not in manifest.roster:
            is_excluded = any(one.bot == bot for one in manifest.excluded)
            return f"{bot} is excluded for now" if is_excluded else f"{bot} has left"
        if version != manifest.roster[bot]:
            return f"{bot} changed"
    return "the schedule no longer has their tables or deals"

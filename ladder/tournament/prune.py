"""Drop the stored matches that no longer count."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ladder.core.errors import RunError, UsageError
from ladder.store.folder import OutputFolder
from ladder.store.logs import open_logs
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import Store, open_store


class Prunable(NamedTuple):
    name: str
    counted: int
    reasons: Counter[str]  # the matches that would be dropped


class Pruned(NamedTuple):
    matches: int
    bytes_before: int
    bytes_after: int


def find_prunable(store: Store) -> Prunable:
    manifest, all_conditions = store.manifest(), store.all_conditions()
    if not store.is_plan_intact():
        raise RunError(f"{store.path}: the list of the matches that count was changed; see `ladder verify`")
    if sum(1 for _ in store.planned_ids()) < manifest.planned:
        why = f"its {manifest.settings.format.kind} is unfinished, and stored matches may yet count"
        raise UsageError(f"{store.path} cannot be pruned now: {why}; finish it with `ladder run` first")
    reasons = Counter[str]()
    for bots, versions, conditions, count in store.uncounted():
        reasons[_reason(dict(zip(bots, versions)), all_conditions[conditions], manifest)] += count
    return Prunable(manifest.settings.name, store.count(), reasons)


def prune_output(output: OutputFolder, agrees: Callable[[Prunable], bool]) -> Pruned | None:
    """None if the caller does not agree. No run can come between the question and the deed."""
    with output.locked():
        with open_store(output.store, briefly=True) as store:
            prunable = find_prunable(store)
        if not agrees(prunable):
            return None
        before = _size(output)
        with open_store(output.store, writing=True) as store:
            store.drop_uncounted()
            store.compact()
            if output.logs.exists():
                manifest = store.manifest()
                versions = {*manifest.roster.values(), *manifest.excluded_versions.values()}
                with open_logs(output.logs, writing=True) as logs:
                    logs.keep_only(versions, store.is_planned)
        return Pruned(prunable.reasons.total(), before, _size(output))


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
    return "the schedule or the seed changed"

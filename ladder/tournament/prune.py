"""Drop the stored matches that no longer count."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from ladder.analysis.standings import read_standings
from ladder.core.errors import RunError, UsageError
from ladder.formats.registry import format_class
from ladder.store.folder import OutputFolder
from ladder.store.logs import open_logs
from ladder.store.store import Store, open_store


class Prunable(NamedTuple):
    name: str
    plan: str
    counted: int
    waiting: int  # the matches that are kept until an excluded bot is back
    reasons: Counter[str]  # the matches that would be dropped


class Pruned(NamedTuple):
    matches: int
    freed: int  # bytes


def find_prunable(store: Store) -> Prunable:
    manifest = store.manifest()
    if not store.is_plan_intact():
        raise RunError(f"{store.path}: the list of the matches that count was changed; see `ladder verify`")
    if manifest.is_unfinished_tuning():
        why = "its tuning is unfinished, and needs the stored matches to go on"
        raise UsageError(f"{store.path} cannot be pruned now: {why}; run the same `ladder tune` again first")
    plans_as_it_goes = format_class(manifest.settings).needs_results or manifest.settings.stop.is_early
    if plans_as_it_goes and not read_standings(store).complete:
        what = "run with `stop: sure`" if manifest.settings.stop.is_early else manifest.settings.format.kind
        why = f"its {what} is unfinished, and stored matches may yet count"
        raise UsageError(f"{store.path} cannot be pruned now: {why}; finish it with `ladder run` first")
    reasons, waiting, why_dropped = Counter[str](), 0, _reasons_in(store)
    for bots, versions, conditions, count in store.uncounted():
        if reason := why_dropped(bots, versions, conditions):
            reasons[reason] += count
        else:
            waiting += count
    return Prunable(manifest.settings.name, store.plan_digest(), store.count(), waiting, reasons)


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
            why_dropped = _reasons_in(store)
            store.drop_uncounted(is_kept=lambda *match: not why_dropped(*match))
            store.compact()
            if is_live and output.logs.exists():
                versions = set(store.manifest().versions().values())
                versions.update(one for _, waiting, _, _ in store.uncounted() for one in waiting)
                with open_logs(output.logs, writing=True) as logs:
                    logs.keep_only(versions, lambda match: bool(store.present([match])))
        return Pruned(agreed.reasons.total(), freed=max(0, before - _size(output)))


def _size(output: OutputFolder) -> int:
    return sum(file.stat().st_size for file in (output.store, output.logs) if file.exists())


def _reasons_in(store: Store) -> Callable[[Sequence[str], Sequence[str], int], str | None]:
    """Gives a function that says why an uncounted match is dropped, or None if it may count again."""
    manifest, all_conditions = store.manifest(), store.all_conditions()
    seat_names = format_class(manifest.settings).seat_names
    excluded = {name for one in manifest.excluded for name in seat_names(manifest.settings, one.bot)}

    def why_dropped(bots: Sequence[str], versions: Sequence[str], conditions: int) -> str | None:
        if manifest.is_tuning:
            return "they are not from the last final test; `ladder tune` plays again any that it needs"
        if change := manifest.conditions.change_from(all_conditions[conditions]):
            return change
        for bot, version in sorted(zip(bots, versions)):
            if bot not in excluded and version != manifest.lineup.get(bot):
                return f"{bot} changed" if bot in manifest.lineup else f"{bot} has left"
        if not excluded.isdisjoint(bots):
            return None
        why = "the schedule no longer has their tables or deals"
        if manifest.settings.stop.is_early:
            why = "`stop: sure` ended the run without them"
        return f"they are from an earlier seed, or {why}" if manifest.secret_fingerprint() else why

    return why_dropped

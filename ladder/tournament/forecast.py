"""What a run would play, and why. It works on a scratch copy of the store."""

import tempfile
from collections import Counter
from pathlib import Path

from msgspec import Struct

from ladder.core.progress import ProgressListener
from ladder.core.standings import Exclusion
from ladder.store.folder import OutputFolder
from ladder.store.schema import Manifest
from ladder.store.store import open_store
from ladder.tournament.load import Tournament
from ladder.tournament.plan import MAX_DEALS_PER_JOB
from ladder.tournament.prepare import PreparedRun, RunOptions, prepare


class Forecast(Struct, frozen=True):
    """Of `run --dry-run`."""

    name: str
    planned: int
    stored: int
    to_play: int
    reasons: dict[str, int]
    removed: list[str]
    excluded: tuple[Exclusion, ...]


def forecast(tournament: Tournament, options: RunOptions, progress: ProgressListener) -> Forecast:
    with tempfile.TemporaryDirectory(prefix="ladder-") as folder:
        real, scratch = OutputFolder(tournament.config.output), OutputFolder(Path(folder))
        if real.store.exists() and not options.fresh:
            with open_store(real.store) as store:
                store.copy_to(scratch.store)
        with prepare(tournament, options, scratch, progress) as prepared:
            reasons = _count_missing(prepared, options.fresh)
            stored = prepared.store.count()
    manifest, previous = prepared.manifest, prepared.previous
    if prepared.plan.format.needs_results:
        unplanned = manifest.planned - stored - reasons.total()
        reasons["their tables depend on the results before them"] = unplanned
    return Forecast(
        name=manifest.settings.name,
        planned=manifest.planned,
        stored=stored,
        to_play=reasons.total(),
        reasons={reason: count for reason, count in reasons.most_common() if count > 0},
        removed=sorted(previous.roster.keys() - manifest.roster.keys()) if previous else [],
        excluded=manifest.excluded,
    )


def _count_missing(prepared: PreparedRun, is_fresh: bool) -> Counter[str]:
    """By reason, up to the first batch that lacks any: later ones would depend on its results."""
    reasons = Counter[str]()
    for tables in prepared.plan.batches(prepared.manifest):
        for job in prepared.plan.missing(tables, lambda tables, deals_left: MAX_DEALS_PER_JOB):
            if is_fresh:
                reason = "--fresh deletes what is stored"
            else:
                reason = _reason([one.name for one in job.snapshots], prepared.manifest, prepared.previous)
            reasons[reason] += len(job.matches)
        if reasons.total():
            break
    return reasons


def _reason(table: list[str], now: Manifest, before: Manifest | None) -> str:
    if before is None:
        return "nothing is stored yet"
    if now.seed_fingerprint != before.seed_fingerprint:
        return "the seed changed"
    for field in now.conditions.__struct_fields__:
        if getattr(now.conditions, field) != getattr(before.conditions, field):
            return f"the {field.replace('_', ' ')} changed"
    for name in table:
        if name not in before.roster:
            return f"{name} is new"
        if before.roster[name] != now.roster[name]:
            return f"{name} changed"
    if now.settings == before.settings and now.roster == before.roster:
        return "the last run did not get to them"
    return "the schedule has new tables or deals"

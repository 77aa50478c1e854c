"""What a run would play, why, and for how long. It works on a scratch copy of the store."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic

from msgspec import Struct

from ladder.core.errors import RunError
from ladder.core.progress import ProgressListener
from ladder.core.standings import Exclusion
from ladder.runtime.settings import BotSnapshot
from ladder.store.folder import OutputFolder
from ladder.store.store import open_store
from ladder.tournament.estimate import MissingTable, play_seconds, rating_seconds
from ladder.tournament.load import Tournament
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
    seconds: float  # an estimate, for the whole command
    workers: int


def forecast(tournament: Tournament, options: RunOptions, progress: ProgressListener) -> Forecast:
    with tempfile.TemporaryDirectory(prefix="ladder-") as folder:
        real, scratch = OutputFolder(tournament.config.output), OutputFolder(Path(folder))
        if real.store.exists():
            # With --fresh, a store that does not open is no obstacle.
            with suppress(RunError) if options.fresh else nullcontext(), open_store(real.store) as store:
                store.copy_to(scratch.store)
        began = monotonic()
        with prepare(tournament, replace(options, stop_after=None), scratch, progress) as prepared:
            manifest, previous = prepared.manifest, prepared.previous
            admitted_at = monotonic()
            missing = _missing_tables(prepared)
            stored, is_until_sure = prepared.store.count(), manifest.settings.stop.is_early
            if is_until_sure and missing:  # the plan has got no further than the look that lacks a match
                stored = max(stored, prepared.plan.stored_below_ceilings())
            reasons = Counter[str]()
            for table, matches in missing:
                reasons[_reason(table, prepared, options.fresh)] += matches
            if prepared.plan.format.needs_results:
                unplanned = prepared.plan.format.total - stored - reasons.total()
                why = (
                    "unless the result is sure sooner"
                    if is_until_sure
                    else "their tables depend on the results before them"
                )
                reasons[why] = unplanned
            # We had to build every bot, and a run would only load those that it has built before.
            has_builds = not options.fresh and any(real.builds.glob("*"))
            seconds = monotonic() - (admitted_at if has_builds else began)
            if missing:
                seconds += play_seconds(prepared, missing, reasons.total(), real.logs, progress)
                seconds += rating_seconds(manifest)
    return Forecast(
        name=manifest.settings.name,
        planned=prepared.plan.format.total,
        stored=stored,
        to_play=reasons.total(),
        reasons={reason: count for reason, count in reasons.most_common() if count > 0},
        removed=sorted(previous.lineup.keys() - manifest.lineup.keys()) if previous else [],
        excluded=prepared.excluded,
        seconds=seconds,
        workers=prepared.executor.workers,
    )


def _missing_tables(prepared: PreparedRun) -> list[MissingTable]:
    """Of the first batch that lacks any match: later ones would depend on its results."""
    for tables in prepared.plan.batches(prepared.manifest):
        counts = (sum(1 for _ in prepared.plan.missing_matches(table)) for table in tables)
        if missing := [MissingTable(table.snapshots, count) for table, count in zip(tables, counts) if count]:
            return missing
    return []


def _reason(table: Sequence[BotSnapshot], prepared: PreparedRun, is_fresh: bool) -> str:
    now, before = prepared.manifest, prepared.previous
    if is_fresh:
        return "--fresh sets aside what is stored"
    if before is None:
        return "nothing is stored yet"
    if now.seed_fingerprint != before.seed_fingerprint:
        return "the seed changed"
    if change := now.conditions.change_from(before.conditions):
        return change
    for name in (snapshot.name for snapshot in table):
        if name not in before.lineup:
            return f"{name} is new"
        if before.lineup[name] != now.lineup[name]:
            return f"{name} changed"
    if prepared.plan.withdrawn:
        return "they were played with no sandbox"
    if now.settings == before.settings and now.lineup == before.lineup:
        return "the last run did not get to them"
    return "the schedule has new tables or deals"

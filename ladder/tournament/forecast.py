"""What a run would play, and why. It works on a scratch copy of the store."""

import tempfile
from collections import Counter
from pathlib import Path

from msgspec import Struct

from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.core.standings import Exclusion
from ladder.store.folder import OutputFolder
from ladder.store.schema import Manifest
from ladder.store.store import open_store
from ladder.tournament.plan import MAX_DEALS_A_JOB
from ladder.tournament.prepare import RunOptions, prepare


class Forecast(Struct, frozen=True):
    """Of `run --dry-run`."""

    name: str
    planned: int
    stored: int
    to_play: int
    reasons: dict[str, int]
    removed: list[str]
    excluded: tuple[Exclusion, ...]


def forecast(config: Config, options: RunOptions, progress: ProgressListener) -> Forecast:
    with tempfile.TemporaryDirectory(prefix="ladder-") as folder:
        real, scratch = OutputFolder(config.output), OutputFolder(Path(folder))
        if real.store.exists() and not options.fresh:
            with open_store(real.store) as store:
                store.copy_to(scratch.store)
        with prepare(config, options, scratch, progress) as prepared:
            manifest, previous, reasons = prepared.manifest, prepared.previous, Counter[str]()
            for sittings in prepared.plan.batches(manifest):
                for job in prepared.plan.missing(sittings, lambda *_: MAX_DEALS_A_JOB):
                    why = _reason([one.name for one in job.snapshots], manifest, previous)
                    reasons["--fresh deletes what is stored" if options.fresh else why] += len(job.matches)
                if reasons.total():
                    break
            stored = prepared.store.count()
    if prepared.plan.format.needs_results:
        unplanned = manifest.planned - stored - reasons.total()
        reasons["their tables depend on the results before them"] = unplanned
    removed = sorted(previous.roster.keys() - manifest.roster.keys()) if previous else []
    counts = dict((+reasons).most_common())
    return Forecast(
        config.settings.name, manifest.planned, stored, reasons.total(), counts, removed, manifest.excluded
    )


def _reason(table: list[str], now: Manifest, before: Manifest | None) -> str:
    if before is None:
        return "nothing is stored yet"
    if now.seed_fingerprint != before.seed_fingerprint:
        return "the seed changed"
    if changed := [
        f
        for f in now.conditions.__struct_fields__
        if getattr(now.conditions, f) != getattr(before.conditions, f)
    ]:
        return f"the {changed[0].replace('_', ' ')} changed"
    for name in table:
        if before.roster.get(name) != now.roster[name]:
            return f"{name} {'changed' if name in before.roster else 'is new'}"
    if now.settings == before.settings and now.roster == before.roster:
        return "the last run did not get to them"
    return "the schedule has new tables or deals"

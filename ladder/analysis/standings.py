"""A store's standings, with their movement since the last finished run."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ladder import __version__
from ladder.core.hashing import digest, hashed_form
from ladder.core.limits import weakest
from ladder.core.progress import ProgressListener
from ladder.core.standings import Movement, Standings
from ladder.formats.registry import format_class
from ladder.store.schema import CachedStandings, FinishedRun, Manifest
from ladder.store.store import Store

if TYPE_CHECKING:  # rating/ loads NumPy and SciPy, which cached standings do without
    from ladder.rating.outcomes import Outcomes

_MANY_MATCHES = 20_000  # which can take ten seconds to rate
_SILENT = ProgressListener()


def counted_outcomes(store: Store, manifest: Manifest) -> "Outcomes":
    from ladder.rating.outcomes import Outcomes  # noqa: PLC0415

    return Outcomes.collect(manifest.roster, manifest.conditions.players, store.outcomes())


def rate_store(store: Store, manifest: Manifest, progress: ProgressListener = _SILENT) -> Standings:
    """From the matches, whatever is cached."""
    from ladder.rating.ranking import tabulate  # noqa: PLC0415

    settings = manifest.settings
    if (matches := store.count()) > _MANY_MATCHES:
        progress.notify(f"Rating {matches:,} matches.")
    rated = tabulate(
        counted_outcomes(store, manifest), settings.rating, with_ratings=format_class(settings).is_rated
    )
    decisions, levels = store.totals()
    return replace(rated, decisions=decisions, isolation=weakest(levels or [manifest.isolation]))


def read_standings(store: Store) -> Standings:
    return _standings(store, standings_fingerprint(store))


def _standings(store: Store, fingerprint: str, progress: ProgressListener = _SILENT) -> Standings:
    manifest = store.manifest()
    # Only this release's, since another may rate differently or show less.
    cached = store.cached_standings().get(__version__)
    if cached and cached.fingerprint == fingerprint:
        rated = cached.standings
    else:
        rated = rate_store(store, manifest, progress)
    earlier = [run for run in store.history.latest(2) if run.fingerprint != fingerprint]
    return replace(
        rated,
        name=manifest.settings.name,
        game=manifest.settings.game,
        format=manifest.settings.format.kind,
        planned=manifest.planned,
        complete=rated.matches == manifest.planned,
        excluded=manifest.excluded,
        movement=_movement(rated, manifest, earlier[-1]) if earlier else {},
    )


def save_standings(store: Store, progress: ProgressListener = _SILENT) -> Standings:
    """Work them out and cache them. If they are complete and new, they also go into the history."""
    fingerprint = standings_fingerprint(store)
    standings = _standings(store, fingerprint, progress)
    store.cache_standings(__version__, CachedStandings(fingerprint, standings))
    is_new = all(run.fingerprint != fingerprint for run in store.history.latest(1))
    if standings.complete and is_new:
        run = FinishedRun(
            fingerprint=fingerprint,
            plan=store.plan_digest(),
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            matches=standings.matches,
            roster=store.manifest().roster,
            standings=standings.standings,
        )
        store.history.add(run)
    return standings


def standings_fingerprint(store: Store) -> str:
    """Under one plan, matches are only ever added, so their number says which they are."""
    manifest = store.manifest()
    return digest(store.plan_digest(), store.count(), hashed_form(manifest.settings.rating), manifest.roster)


def _movement(now: Standings, manifest: Manifest, before: FinishedRun) -> dict[str, Movement]:
    old_ranks = {row.bot: row.rank for row in before.standings}
    movement = {}
    for row in now.standings:
        if row.bot not in old_ranks:
            movement[row.bot] = Movement("new", 0)
        else:
            is_same = before.roster[row.bot] == manifest.roster[row.bot]
            movement[row.bot] = Movement("same" if is_same else "changed", old_ranks[row.bot] - row.rank)
    return movement

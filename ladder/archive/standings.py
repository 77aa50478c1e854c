"""A store's standings, with their movement since the last finished run."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from ladder import __version__
from ladder.hashing import digest, hashed_form
from ladder.records import weakest
from ladder.results import Movement, Standings
from ladder.store.schema import FinishedRun, Manifest
from ladder.store.store import Store

if TYPE_CHECKING:  # rating/ loads NumPy and SciPy, which remembered standings do without
    from ladder.rating.outcomes import Outcomes

_KEY = f"standings {__version__}"  # another release may rate better, or show more


def counted_outcomes(store: Store, manifest: Manifest) -> "Outcomes":
    from ladder.rating.outcomes import Outcomes

    return Outcomes.collect(manifest.roster, manifest.terms.players, store.outcomes())


def rate_store(store: Store, manifest: Manifest) -> Standings:
    """From the matches, whatever is remembered."""
    from ladder.rating.table import tabulate

    settings = manifest.settings
    rated = tabulate(counted_outcomes(store, manifest), settings.rating, settings.format.kind != "self-play")
    decisions, levels = store.totals()
    return replace(rated, decisions=decisions, isolation=weakest(levels or [manifest.isolation]))


def read_standings(store: Store) -> Standings:
    return _standings(store)[1]


def settle_standings(store: Store) -> Standings:
    """Also remember them, since rating is slow; and if they are complete and new, add them to the history."""
    fingerprint, standings = _standings(store)
    store.remember(_KEY, (fingerprint, standings))
    if standings.complete and fingerprint not in [run.fingerprint for run in store.history(1)]:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        roster = store.manifest().roster
        store.add_history(
            FinishedRun(fingerprint, store.plan_digest(), now, standings.matches, roster, standings.standings)
        )
    return standings


def _standings(store: Store) -> tuple[str, Standings]:
    manifest = store.manifest()
    settings = manifest.settings
    # Matches are only ever added, so under one plan their number says which they are.
    fingerprint = digest(store.plan_digest(), store.count(), hashed_form(settings.rating), manifest.roster)
    try:
        remembered = store.recall(_KEY, tuple[str, Standings])
    except msgspec.DecodeError:
        remembered = None
    rated = remembered[1] if remembered and remembered[0] == fingerprint else rate_store(store, manifest)
    earlier = [run for run in store.history(2) if run.fingerprint != fingerprint]
    return fingerprint, replace(
        rated,
        name=settings.name,
        game=settings.game,
        format=settings.format.kind,
        planned=manifest.planned,
        complete=rated.matches == manifest.planned,
        excluded=manifest.excluded,
        movement=_movement(rated, manifest, earlier[-1]) if earlier else {},
    )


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

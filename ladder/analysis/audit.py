"""Audit a store: replay every match through the rules, and check all that was worked out from them."""

import math
from collections.abc import Iterator

from ladder import __version__
from ladder.analysis.match_audit import Audit, audit_matches
from ladder.analysis.standings import rate_store, standings_fingerprint
from ladder.analysis.transcripts import game_of
from ladder.core.progress import ProgressListener
from ladder.core.standings import Standings
from ladder.store.store import Store


def audit_store(store: Store, workers: int | None, progress: ProgressListener) -> Audit:
    game_of(store.manifest().conditions)  # an audit that cannot replay the counted matches must not pass
    audit = audit_matches(store, workers, progress)
    problems = audit.problems or list(_roster_problems(store))
    if not store.is_plan_intact():
        problems.append("the list of the matches that count was changed")
    if alteration := store.history.alteration():
        problems.append(alteration)
    # What follows is worked out from the above, so it is worth checking only where that is sound.
    return audit._replace(problems=problems or list(_standings_problems(store, progress)))


def _roster_problems(store: Store) -> Iterator[str]:
    roster = store.manifest().roster
    for record in store.records():
        if record.versions != tuple(roster.get(bot) for bot in record.bots):
            yield f"match {record.id}: its bots are not those of the roster"


def _standings_problems(store: Store, progress: ProgressListener) -> Iterator[str]:
    fingerprint, derived = standings_fingerprint(store), rate_store(store, store.manifest(), progress)
    for release, cached in store.cached_standings().items():
        if cached.fingerprint != fingerprint:
            continue  # no release would show them
        # Another release may rate differently, but it cannot count differently.
        ratings_agree = release != __version__ or (
            _same_ratings(cached.standings, derived) and cached.standings.rounds == derived.rounds
        )
        if _tallies(cached.standings) != _tallies(derived) or not ratings_agree:
            yield "the stored standings are not those of the matches"
    for run in store.history.latest(1):
        if run.plan == store.plan_digest() != store.pruned_plan() and (lost := run.matches - store.count()):
            yield f"{lost:,} matches of a finished run are missing"


def _tallies(standings: Standings) -> dict[str, tuple[int, int, int]]:
    return {row.bot: (row.wins, row.draws, row.losses) for row in standings.standings}


def _same_ratings(shown: Standings, derived: Standings) -> bool:
    """They may differ in their last digits from one machine to another."""
    return all(
        (one.rank, one.bot) == (other.rank, other.bot) and math.isclose(one.score, other.score, abs_tol=1e-4)
        for one, other in zip(shown.standings, derived.standings)
    )

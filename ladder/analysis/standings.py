"""A store's standings, with their movement since an earlier finished run."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from ladder import __version__
from ladder.config.model import Rating
from ladder.core.errors import UsageError
from ladder.core.hashing import digest, hashed_form
from ladder.core.limits import weakest
from ladder.core.progress import ProgressListener
from ladder.core.records import Outcome
from ladder.core.standings import BotRow, Movement, PastRun, Standings, has_bracket
from ladder.formats.registry import format_class
from ladder.store.schema import CachedStandings, FinishedRun, Manifest
from ladder.store.store import Store

if TYPE_CHECKING:  # rating/ loads NumPy and SciPy, which cached standings do without
    from ladder.rating.outcomes import Outcomes

_MANY_MATCHES = 20_000  # which can take ten seconds to rate
_OLD_RANGES = "An earlier release worked out these ranges, which were too narrow where bots had few deals."
_NO_SEATS = "An earlier release finished this run, and did not keep how each seat fared."
_STILL_TUNING = "This tuning is unfinished. To go on with it, run the same `ladder tune` again."
_NO_FINAL_TEST = "This tuning found the values that the bot had already, so it has no final test to show."
_SILENT = ProgressListener()


def counted_outcomes(store: Store, manifest: Manifest) -> "Outcomes":
    return outcomes_under(manifest, store.outcomes(with_scores=manifest.settings.rating.is_by_payoff))


def outcomes_under(manifest: Manifest, outcomes: Iterable[Outcome]) -> "Outcomes":
    """Scored and weighed as that run's settings say."""
    from ladder.rating.outcomes import Outcomes  # noqa: PLC0415

    settings = manifest.settings
    collected = Outcomes.collect(manifest.lineup, manifest.conditions.players, outcomes, settings.rating)
    collected.stops_early = settings.stop.is_early
    return collected


def rating_for(manifest: Manifest, matches: int) -> Rating:
    """The config's options, with the method that suits its plan once so many matches are played."""
    settings = manifest.settings
    is_whole = format_class(settings).seats_every_table(settings, len(manifest.lineup))
    return settings.rating.settled(is_whole and matches == manifest.planned)


def rate_store(store: Store, manifest: Manifest, progress: ProgressListener = _SILENT) -> Standings:
    """From the matches, whatever is cached."""
    from ladder.analysis.rounds import PlayedRounds, read_rounds  # noqa: PLC0415
    from ladder.rating.ranking import tabulate  # noqa: PLC0415

    settings = manifest.settings
    if (matches := store.count()) > _MANY_MATCHES:
        progress.notify(f"Rating {matches:,} matches.")
    format = format_class(settings)
    played = (
        read_rounds(store, manifest) if format.has_rounds else PlayedRounds((), None, manifest.planned, {})
    )
    outcomes = counted_outcomes(store, manifest)
    rated = tabulate(
        outcomes,
        rating_for(manifest, matches),
        with_ratings=format.is_rated,
        placings=played.placings,
        unlisted=format.fillers(settings),
    )
    if manifest.skips_final_test:  # here, since `verify` checks the cached standings against these
        rated = replace(rated, standings=(), warnings=(_NO_FINAL_TEST,))
    decisions, levels = store.totals()
    isolation = weakest(levels or [manifest.isolation])
    return replace(
        rated, decisions=decisions, isolation=isolation, rounds=played.rounds, planned=played.planned
    )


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
    if manifest.is_unfinished_tuning():
        rated = replace(rated, standings=(), warnings=(_STILL_TUNING,))
    planned = rated.planned if manifest.seeding else manifest.planned  # only a bracket has play-offs
    latest = store.history.latest(2)
    numbered = enumerate(latest, store.history.count() - len(latest) + 1)
    if earlier := [(number, run) for number, run in numbered if run.fingerprint != fingerprint]:
        number, run = earlier[-1]
        rated = replace(
            rated,
            movement=_movement(rated.standings, manifest.lineup, run),
            compared_with=PastRun(number, run.time),
        )
    else:
        rated = replace(rated, movement={}, compared_with=None)
    return replace(
        rated,
        name=manifest.settings.name,
        game=manifest.settings.game,
        format=manifest.settings.format.kind,
        planned=planned,
        complete=rated.matches == planned and not manifest.is_unfinished_tuning(),
        excluded=manifest.excluded,
        stops_early=manifest.settings.stop.is_early,
        stopped=manifest.stopped,
    )


def save_standings(
    store: Store, progress: ProgressListener = _SILENT, adds_to_history: bool = True
) -> Standings:
    """Work them out and cache them. If they are complete and new, they also go into the history."""
    fingerprint = standings_fingerprint(store)
    standings = _standings(store, fingerprint, progress)
    store.cache_standings(__version__, CachedStandings(fingerprint, standings))
    is_new = all(run.fingerprint != fingerprint for run in store.history.latest(1))
    if standings.complete and is_new and adds_to_history:
        run = FinishedRun(
            fingerprint=fingerprint,
            plan=store.plan_digest(),
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            matches=standings.matches,
            lineup=store.manifest().lineup,
            standings=standings.standings,
            method=standings.method,
            bracket=standings.rounds if has_bracket(standings) else (),
            seats=standings.seats,
            stopped=standings.stopped or UNSET,
        )
        store.history.extend([run])
    if standings.complete and (adds_to_history or not is_new):
        store.forget_pruned_plan()
    return standings


def standings_fingerprint(store: Store) -> str:
    """Between two withdrawals, a plan's matches are only added to, so their number says which they are."""
    manifest = store.manifest()
    matches = store.count()
    parts = [store.plan_digest(), matches, hashed_form(rating_for(manifest, matches)), manifest.lineup]
    if manifest.seeding:  # which also places the bots that play no match
        parts += [manifest.seeding, hashed_form(manifest.settings.format), manifest.planned]
    if withdrawals := store.withdrawals():
        parts.append(withdrawals)
    return digest(*parts)


def past_standings(store: Store, wanted: int, by_seat: bool = False) -> Standings:
    """As they were shown then. Runs count from 1; 0 is the last, and -1 the one before it."""
    count, settings = store.history.count(), store.manifest().settings
    number = wanted if wanted > 0 else count + wanted
    if not count:
        raise UsageError(f"{store.path} has no finished run yet; leave out --run")
    if not 1 <= number <= count:
        raise UsageError(
            f"--run {wanted}: {store.path} has the runs 1 to {count}, or {1 - count} to 0 from the end"
        )
    runs = store.history.latest(count - number + 2)
    before, run = runs[:2] if number > 1 else (None, runs[0])
    seats, warnings = run.seats or (), [] if run.method or not run.standings else [_OLD_RANGES]
    if not seats and (by_seat or not run.standings):  # a format that rates no bots has only the seats
        if run.fingerprint == standings_fingerprint(store):
            seats = read_standings(store).seats
        else:
            warnings.append(_NO_SEATS)
    return Standings(
        name=settings.name,
        game=settings.game,
        method=run.method or "unknown",
        matches=run.matches,
        planned=run.matches,
        standings=run.standings,
        seats=seats,
        forfeits={},
        warnings=tuple(warnings),
        movement=_movement(run.standings, run.lineup, before) if before else {},
        compared_with=PastRun(number - 1, before.time) if before else None,
        run=PastRun(number, run.time),
        rounds=run.bracket,
        stops_early=bool(run.stopped),
        stopped=run.stopped or None,
    )


def _movement(now: Sequence[BotRow], lineup: dict[str, str], before: FinishedRun) -> dict[str, Movement]:
    old_ranks = {row.bot: row.rank for row in before.standings}
    # A bot that has not played has no place yet, unless a knockout has left it out and placed it by its seed.
    waiting = {row.bot for row in now if not row.matches and (row.rank == 1 or not before.bracket)}
    waiting_then = sorted(rank for bot, rank in old_ranks.items() if bot in waiting)
    waiting_now = sorted(row.rank for row in now if row.bot in waiting)
    movement = {}
    for row in now:
        if row.bot not in old_ranks:
            movement[row.bot] = Movement("new", 0)
            continue
        # Nor has anyone passed such a bot.
        old_rank = old_ranks[row.bot] - bisect_left(waiting_then, old_ranks[row.bot])
        rank = row.rank - bisect_left(waiting_now, row.rank)
        places = 0 if row.bot in waiting else old_rank - rank
        is_same = before.lineup[row.bot] == lineup[row.bot]
        movement[row.bot] = Movement("same" if is_same else "changed", places)
    return movement


class PastResult(NamedTuple):
    time: str
    version: str
    is_new_version: bool
    row: BotRow
    field_size: int


def results_by_bot(history: Sequence[FinishedRun]) -> dict[str, list[PastResult]]:
    """Oldest first."""
    found: dict[str, list[PastResult]] = {}
    for run in history:
        for row in run.standings:
            results = found.setdefault(row.bot, [])
            version = run.lineup[row.bot]
            is_new_version = not results or results[-1].version != version
            results.append(PastResult(run.time, version, is_new_version, row, field_size=len(run.standings)))
    return found

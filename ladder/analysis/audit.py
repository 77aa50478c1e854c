"""Audit a store: replay every match through the rules, and check all that was worked out from them."""

import math
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import islice
from typing import Any, NamedTuple

from ladder import __version__
from ladder.analysis.standings import rate_store, standings_fingerprint
from ladder.analysis.transcripts import game_of
from ladder.core.errors import RunError
from ladder.core.ids import conditions_digest, match_id
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.core.signals import ignore_stop_signals
from ladder.core.standings import Standings
from ladder.games.contract import AnyGame
from ladder.games.registry import Origin, game_from, origin_of
from ladder.play.referee import final_ranks
from ladder.play.replay import positions
from ladder.play.worker_process import exit_with_parent
from ladder.runtime import machine
from ladder.store.schema import MatchConditions
from ladder.store.store import Store, checksum, parse_record

_ROWS_AT_ONCE = 500
_MOST_WORKERS = 61  # that Windows allows in a pool


class Audit(NamedTuple):
    matches: int
    problems: list[str]
    skipped: int  # played under another version of the rules


def audit_store(store: Store, workers: int | None, progress: ProgressListener) -> Audit:
    game_of(store.manifest().conditions)  # an audit that cannot replay the counted matches must not pass
    audit = _audit_matches(store, workers, progress)
    problems = audit.problems or list(_lineup_problems(store))
    if not store.is_plan_intact():
        problems.append("the list of the matches that count was changed")
    if alteration := store.history.alteration():
        problems.append(alteration)
    # What follows is worked out from the above, so it is worth checking only where that is sound.
    return audit._replace(problems=problems or list(_standings_problems(store, progress)))


def _lineup_problems(store: Store) -> Iterator[str]:
    lineup = store.manifest().lineup
    for record in store.records():
        if record.versions != tuple(lineup.get(bot) for bot in record.bots):
            yield f"match {record.id}: its bots are not those of the last run"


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


def _audit_matches(store: Store, workers: int | None, progress: ProgressListener) -> Audit:
    total, matches, problems, skipped = store.count_all(), 0, [], 0
    workers = min(workers or machine.usable_cpus(), 1 + total // _ROWS_AT_ONCE, _MOST_WORKERS)
    with progress.step("matches replayed"):
        progress.update(0, total)
        for part in _audit_parts(store, workers):
            matches, skipped = matches + part.matches, skipped + part.skipped
            problems += part.problems
            progress.update(matches, total)
    return Audit(matches, problems, skipped)


def _audit_parts(store: Store, workers: int) -> Iterator[Audit]:
    """In the store's order."""
    conditions, rows = store.all_conditions(), store.all_rows()
    parts = iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])
    origin = origin_of(store.manifest().conditions.game_type())
    if workers == 1:
        yield from (_audit_rows(conditions, part) for part in parts)
        return
    with ProcessPoolExecutor(workers, initializer=_prepare_worker, initargs=(origin,)) as pool:
        ahead = deque[Future[Audit]]()  # `map` would read the whole store into memory
        try:
            for part in parts:
                ahead.append(pool.submit(_audit_rows, conditions, part))
                if len(ahead) > 2 * workers:
                    yield ahead.popleft().result()
            yield from (future.result() for future in ahead)
        except BrokenExecutor:
            raise RunError("a process that replays matches died; try again with fewer --workers") from None


def _prepare_worker(game: Origin) -> None:
    game_from(game)
    ignore_stop_signals()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    exit_with_parent(lambda: os._exit(1))


def _audit_rows(all_conditions: dict[int, MatchConditions], rows: list[Sequence[Any]]) -> Audit:
    used = {number: all_conditions[number] for number in {row[-2] for row in rows} & all_conditions.keys()}
    games = {number: one.make_game() for number, one in used.items() if one.can_be_replayed()}
    digests = {
        number: conditions_digest(one.rules_version, one.limits, one.code) for number, one in used.items()
    }
    problems, skipped = [], 0
    for *row, number, stored_checksum in rows:
        found: list[str] = []
        try:
            record = parse_record(row)
            if number in games:
                found += _replay_problems(games[number], record)
            else:
                skipped += 1
            if record.id != match_id(record.deal_id, digests[number], record.versions):
                found.append("its id is not that of its deal and bots")
            if checksum(record) != stored_checksum:
                found.append("it was changed after it was stored")
        except Exception:  # whatever altered data makes a game raise
            found = ["its moves or chance are not possible under the rules"]
        if found:
            problems.append(f"match {row[0]}: {found[0]}")
    return Audit(len(rows), problems, skipped)


def _replay_problems(game: AnyGame, record: Record) -> Iterator[str]:
    *moves, (state, _) = positions(game, record)
    forfeited = {fault.seat for fault in record.faults}
    if state.ranks is None and game.players - len(forfeited) > 1:
        yield "its moves stop before the end"
    if tuple(state.scores) != record.scores:
        yield f"its moves give the scores {list(state.scores)}, not {list(record.scores)}"
    if (ranks := final_ranks(state.ranks, game.players, forfeited)) != record.ranks:
        yield f"its moves give the ranks {list(ranks)}, not {list(record.ranks)}"
    if len(moves) != record.length:
        yield f"it has {len(moves)} steps, not {record.length}"

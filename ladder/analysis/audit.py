"""Audit a store: replay every match through the rules, and check all that was worked out from them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ladder import __version__
from ladder.analysis.standings import rate_store, standings_fingerprint
from ladder.analysis.transcripts import game_of
from ladder.core.ids import conditions_digest, match_id
from ladder.core.records import Record
from ladder.core.standings import Standings
from ladder.games.contract import AnyGame
from ladder.play.referee import final_ranks
from ladder.play.replay import replay
from ladder.store.store import Store, checksum, parse_record


class Audit(NamedTuple):
    matches: int
    problems: list[str]
    skipped: int  # played under another version of the rules


def audit_store(store: Store) -> Audit:
    game_of(store.manifest().conditions)  # an audit that cannot replay the counted matches must not pass
    audit = _audit_matches(store)
    problems = audit.problems or list(_roster_problems(store))
    if not store.is_plan_intact():
        problems.append("the list of the matches that count was changed")
    if alteration := store.history.alteration():
        problems.append(alteration)
    # What follows is worked out from the above, so it is worth checking only where that is sound.
    return audit._replace(problems=problems or list(_standings_problems(store)))


def _audit_matches(store: Store) -> Audit:
    all_conditions = store.all_conditions()
    games = {number: one.make_game() for number, one in all_conditions.items()}
    digests = {
        number: conditions_digest(one.rules_version, one.limits) for number, one in all_conditions.items()
    }
    matches, problems, skipped = 0, [], 0
    for *row, number, stored_checksum in store.all_rows():
        found: list[str] = []
        try:
            record = parse_record(row)
            if games[number].version == all_conditions[number].rules_version:
                found += _replay_problems(games[number], record)
            else:
                skipped += 1
            if record.id != match_id(record.deal_id, digests[number], record.versions):
                found.append("its id is not that of its deal and bots")
            if checksum(record) != stored_checksum:
                found.append("it was changed after it was stored")
        except Exception:  # whatever altered data makes a game raise
            found = ["its moves or chance are not possible under the rules"]
        matches += 1
        if found:
            problems.append(f"match {row[0]}: {found[0]}")
    return Audit(matches, problems, skipped)


def _replay_problems(game: AnyGame, record: Record) -> Iterator[str]:
    *moves, (state, _) = replay(game, record)
    forfeited = {fault.seat for fault in record.faults}
    if state.ranks is None and game.players - len(forfeited) > 1:
        yield "its moves stop before the end"
    if state.scores != record.scores:
        yield f"its moves give the scores {list(state.scores)}, not {list(record.scores)}"
    if (ranks := final_ranks(state.ranks, game.players, forfeited)) != record.ranks:
        yield f"its moves give the ranks {list(ranks)}, not {list(record.ranks)}"
    if len(moves) != record.length:
        yield f"it has {len(moves)} steps, not {record.length}"


def _roster_problems(store: Store) -> Iterator[str]:
    roster = store.manifest().roster
    for record in store.records():
        if record.versions != tuple(roster.get(bot) for bot in record.bots):
            yield f"match {record.id}: its bots are not those of the roster"


def _standings_problems(store: Store) -> Iterator[str]:
    fingerprint, derived = standings_fingerprint(store), rate_store(store, store.manifest())
    for release, cached in store.cached_standings().items():
        if cached.fingerprint != fingerprint:
            continue  # no release would show them
        # Another release may rate differently, but it cannot count differently.
        ratings_agree = release != __version__ or _same_ratings(cached.standings, derived)
        if _tallies(cached.standings) != _tallies(derived) or not ratings_agree:
            yield "the stored standings are not those of the matches"
    for run in store.history.latest(1):
        if run.plan == store.plan_digest() and (lost := run.matches - store.count()):
            yield f"{lost:,} matches of a finished run are missing"


def _tallies(standings: Standings) -> dict[str, tuple[int, int, int]]:
    return {row.bot: (row.wins, row.draws, row.losses) for row in standings.standings}


def _same_ratings(shown: Standings, derived: Standings) -> bool:
    """They may differ in their last digits from one machine to another."""
    return all(
        (one.rank, one.bot) == (other.rank, other.bot) and math.isclose(one.score, other.score, abs_tol=1e-4)
        for one, other in zip(shown.standings, derived.standings)
    )

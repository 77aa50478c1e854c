"""Audit a store: replay every match through the rules."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ladder.archive.standings import rate_store, read_standings
from ladder.archive.transcripts import game_of
from ladder.games.contract import AnyGame
from ladder.identity import match_id, terms
from ladder.records import Record, replay
from ladder.referee import final_ranks
from ladder.results import Standings
from ladder.store.store import Store, checksum, parse_record


class Audit(NamedTuple):
    matches: int
    problems: list[str]
    skipped: int  # played under another version of the rules


def verify(store: Store) -> Audit:
    manifest, all_terms = store.manifest(), store.all_terms()
    game_of(manifest.terms)  # an audit that cannot replay the counted matches must not pass
    games = {number: one.make_game() for number, one in all_terms.items()}
    digests = {number: terms(one.rules_version, one.limits) for number, one in all_terms.items()}
    matches, problems, skipped = 0, [], 0
    for *row, number, stored_checksum in store.all_rows():
        try:
            record, found = parse_record(row), list[str]()
            if games[number].version == all_terms[number].rules_version:
                found += _breaches(games[number], record)
            else:
                skipped += 1
            if record.id != match_id(record.deal_id, digests[number], record.versions):
                found.append("its id is not that of its deal and bots")
            if checksum(record) != stored_checksum and not found:
                found.append("it was changed after it was stored")
        except Exception:  # whatever altered data makes a game raise
            found = ["its moves or chance are not possible under the rules"]
        matches += 1
        problems += [f"match {row[0]}: {why}" for why in found[:1]]
    if not problems:
        roster = manifest.roster
        for record in store.records():
            if record.versions != tuple(map(roster.get, record.bots)):
                problems.append(f"match {record.id}: its bots are not those of the roster")
    if not store.is_plan_intact():
        problems.append("the list of the matches that count was changed")
    if not problems and not _agree(read_standings(store), rate_store(store, manifest)):
        problems.append("the stored standings are not those of the matches")
    if not problems and (loss := _lost_matches(store)):
        problems.append(f"{loss:,} matches of a finished run are missing")
    return Audit(matches, problems, skipped)


def _breaches(game: AnyGame, record: Record) -> Iterator[str]:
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


def _agree(shown: Standings, derived: Standings) -> bool:
    """Ratings may differ in their last digits from one machine to another."""
    tallies = [
        [(r.rank, r.bot, r.wins, r.draws, r.losses) for r in each.standings] for each in (shown, derived)
    ]
    ratings = zip(shown.standings, derived.standings)
    return tallies[0] == tallies[1] and all(math.isclose(a.score, b.score, abs_tol=1e-4) for a, b in ratings)


def _lost_matches(store: Store) -> int:
    finished = [run for run in store.history(1) if run.plan == store.plan_digest()]
    return finished[0].matches - store.count() if finished else 0

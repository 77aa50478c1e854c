"""How the seats fared by what their game says of them, such as a speciality."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from ladder.analysis.standings import outcomes_under
from ladder.analysis.transcripts import game_of
from ladder.core.errors import GameFault, UsageError, suggest
from ladder.core.progress import ProgressListener
from ladder.core.records import Outcome, Record, unpack_script
from ladder.core.standings import FactRow
from ladder.games.conformance import OTHER_TABLES, check_fixed_facts, checked_facts
from ladder.games.contract import AnyGame, gives_facts
from ladder.play.replay import replay
from ladder.rating.intervals import tally
from ladder.rating.outcomes import Outcomes
from ladder.store.store import Store

_MOST_VALUES = 200
_ALWAYS_REPLAYED = 20  # matches, to see that facts which are said to be fixed are so


class Facts(NamedTuple):
    matches: int  # that were looked at
    forfeited: int  # of those; they are left out, or a bot's fault would pass for the game's
    rows: dict[str, list[FactRow]]  # by fact, the best value first; none for a fact with too many values


def read_facts(store: Store, progress: ProgressListener, most_matches: int | None = None) -> Facts:
    """Facts are not stored, so this sets up or replays each match."""
    manifest = store.manifest()
    game = game_of(manifest.conditions)
    if not gives_facts(game.start(0)):
        return Facts(0, 0, {})
    total = min(store.count(), most_matches or store.count())
    places = defaultdict[str, defaultdict[str, list[int]]](lambda: defaultdict(list))  # by fact and value
    seen: list[Outcome] = []
    with progress.step("matches looked at"):
        for done, record in enumerate(islice(store.records_by_deal(), total)):
            progress.update(done, total)
            if record.faults:
                continue
            row = len(seen)
            seen.append(Outcome(record.deal_id, record.bots, record.ranks, record.faults, record.scores))
            for fact, values in _facts_of(game, record, must_replay=row < _ALWAYS_REPLAYED).items():
                for seat, value in enumerate(values):
                    places[fact][value].append(row * game.players + seat)
    outcomes = outcomes_under(manifest, seen)
    rows = {fact: _rows(outcomes, by_value) for fact, by_value in places.items()}
    return Facts(total, total - len(seen), rows)


def _facts_of(game: AnyGame, record: Record, must_replay: bool) -> dict[str, list[str]]:
    first = last = game.restore(unpack_script(record.script)[0])
    if must_replay or not first.has_fixed_facts:
        *_, (last, _) = replay(game, record)
    try:
        if last is not first:
            check_fixed_facts(game, first, last)
        return checked_facts(game, last)
    except Exception as error:
        raise GameFault.of(error, f"the game {game.name} gives no facts for match {record.id}") from None


def _rows(outcomes: Outcomes, by_value: Mapping[str, list[int]]) -> list[FactRow]:
    rows = []
    for value, places in by_value.items() if len(by_value) <= _MOST_VALUES else ():
        chosen = np.zeros(outcomes.bots.shape, np.bool_)
        chosen.flat[places] = True
        weight = float(np.average(chosen.mean(axis=1), weights=outcomes.weights[:, 0]))
        rows.append(FactRow(value=value, weight=weight, **asdict(tally(outcomes, chosen))))
    return sorted(rows, key=lambda row: (-(row.payoff.mean if row.payoff else row.share), row.value))


def rows_of_fact(store: Store, fact: str, progress: ProgressListener) -> tuple[list[FactRow], int]:
    """With the number of matches that are left out for a forfeit."""
    facts = read_facts(store, progress)
    known = {name.casefold(): rows for name, rows in facts.rows.items()}
    if facts.forfeited == facts.matches > 0:
        raise UsageError(f"--by {fact}: every match has a forfeit, and those do not count; mend the bots")
    if fact.casefold() not in known:
        why = "has no such fact" if store.count() else "has no matches here yet"
        cure = suggest(fact, [*OTHER_TABLES, *known])
        raise UsageError(f"--by {fact}: {store.manifest().conditions.game} {why}; {cure}")
    if not known[fact.casefold()]:
        raise UsageError(f"--by {fact}: it has over {_MOST_VALUES} values; let the game's facts() group them")
    return known[fact.casefold()], facts.forfeited

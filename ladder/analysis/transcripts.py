"""Turn stored records into the matches that are exported."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from ladder.analysis.match_filter import MatchFilter, Result
from ladder.core.errors import RunError
from ladder.core.records import MatchBrief, MatchSummary, Record, Step, Transcript
from ladder.games.contract import AnyGame
from ladder.play.replay import replay
from ladder.store.schema import MatchConditions
from ladder.store.store import Store


class ListedMatch(MatchBrief, frozen=True):
    """The fields of `matches --json`."""

    result: Result | None


def summarise(record: Record, game_name: str, rules: dict[str, Any]) -> MatchSummary:
    return MatchSummary(
        id=record.id,
        game=game_name,
        rules=rules,
        deal=record.deal,
        deal_id=record.deal_id,
        bots=record.bots,
        versions=record.versions,
        scores=record.scores,
        ranks=record.ranks,
        faults=record.faults,
    )


def transcribe(record: Record, game: AnyGame, rules: dict[str, Any]) -> Transcript:
    decisions, scores = [], []
    for state, move in replay(game, record):
        decisions.append((state.seat, state.legal, move))
        scores.append(state.scores)
    scores_after = scores[1:]
    steps = tuple(
        Step(seat, legal, move, after) for (seat, legal, move), after in zip(decisions, scores_after)
    )
    return Transcript(**asdict(summarise(record, game.name, rules)), chance=state.chance(), steps=steps)


def game_of(conditions: MatchConditions) -> AnyGame:
    """The game for replaying matches. Moves are stored by their place, so its version must be theirs."""
    game, played_under = conditions.make_game(), conditions.rules_version
    if game.version != played_under:
        versions = f"version {played_under} of {game.name}, and this is version {game.version}"
        raise RunError(f"these matches were played under {versions}; install that one, or run again")
    return game


def export_matches(
    store: Store, with_steps: bool, wanted: MatchFilter, match: str | None
) -> Iterator[MatchSummary]:
    """A match that is asked for by its id need not count."""
    records, conditions = store.records(), store.manifest().conditions
    if match is not None:
        record, conditions = store.find(match)
        records = iter([record])
    chosen = filter(wanted.takes, records)
    if with_steps:
        game = game_of(conditions)
        return (transcribe(record, game, conditions.rules) for record in chosen)
    return (summarise(record, conditions.game, conditions.rules) for record in chosen)


def list_matches(store: Store, wanted: MatchFilter) -> list[ListedMatch]:
    """Table by table, in the order of their deals."""
    listed = [
        ListedMatch(one.id, one.deal, one.bots, one.scores, one.ranks, one.faults, wanted.result(one))
        for one in wanted.among(store)
    ]
    return sorted(listed, key=lambda one: (sorted(one.bots), one.deal, one.bots))

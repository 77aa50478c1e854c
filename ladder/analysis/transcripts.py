"""Turn stored records into the matches that are exported."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from ladder.analysis.match_filter import MatchFilter, Result
from ladder.core.errors import RunError
from ladder.core.records import MatchBrief, MatchSummary, Record, Step, Transcript, unpack_script
from ladder.games.contract import AnyGame, plain_scores
from ladder.games.registry import origin_of
from ladder.play.replay import replay
from ladder.store.schema import MatchConditions
from ladder.store.store import Store


class ListedMatch(MatchBrief, frozen=True):
    """The fields of `matches --json`."""

    result: Result | None


def summarise(record: Record, game_name: str, rules: dict[str, Any], is_by_payoff: bool) -> MatchSummary:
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
        result="payoffs" if is_by_payoff else "ranks",
    )


def transcribe(record: Record, game: AnyGame, rules: dict[str, Any], is_by_payoff: bool) -> Transcript:
    decisions, scores = [], []
    for state, move in replay(game, record):
        decisions.append((state.seat, tuple(state.legal), move))
        scores.append(plain_scores(state.scores))
    scores_after = scores[1:]
    steps = tuple(
        Step(seat, legal, move, after) for (seat, legal, move), after in zip(decisions, scores_after)
    )
    chance = unpack_script(record.script)[0] | state.chance()
    return Transcript(**asdict(summarise(record, game.name, rules, is_by_payoff)), chance=chance, steps=steps)


def game_of(conditions: MatchConditions) -> AnyGame:
    """The game for replaying matches. Moves are stored by their place, so its version must be theirs."""
    if conditions.can_be_replayed():
        return conditions.make_game()
    kind = conditions.game_type()
    then, now = f"version {conditions.rules_version}", f"version {kind.version}"
    if then == now:
        then, now = f"the version {conditions.code}", origin_of(kind).code
    versions = f"{then} of {kind.name}, and this is {now}"
    cure = "go back to that one, or run again and use the new matches"
    raise RunError(f"these matches were played under {versions}; {cure}")


def export_matches(
    store: Store, with_steps: bool, wanted: MatchFilter, match: str | None
) -> Iterator[MatchSummary]:
    """A match that is asked for by its id need not count."""
    records, conditions = store.records(), store.manifest().conditions
    if match is not None:
        record, conditions = store.find(match)
        records = iter([record])
    chosen, is_by_payoff = filter(wanted.takes, records), store.manifest().settings.rating.is_by_payoff
    if with_steps:
        game = game_of(conditions)
        return (transcribe(record, game, conditions.rules, is_by_payoff) for record in chosen)
    return (summarise(record, conditions.game, conditions.rules, is_by_payoff) for record in chosen)


def list_matches(store: Store, wanted: MatchFilter) -> list[ListedMatch]:
    """Table by table, in the order of their deals."""
    listed = [
        ListedMatch(one.id, one.deal, one.bots, one.scores, one.ranks, one.faults, wanted.result(one))
        for one in wanted.among(store)
    ]
    return sorted(listed, key=lambda one: (sorted(one.bots), one.deal, one.bots))

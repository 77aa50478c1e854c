"""Turn stored records into the matches that are exported."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from ladder.core.errors import RunError, UsageError, suggest
from ladder.core.records import Record
from ladder.core.transcript import Forfeit, MatchSummary, Step, Transcript
from ladder.formats.registry import format_class
from ladder.games.contract import AnyGame
from ladder.play.replay import replay
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import Store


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
        faults=tuple(Forfeit(fault.seat, fault.kind, fault.step) for fault in record.faults),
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


def seat_names(manifest: Manifest, bot: str) -> list[str]:
    """The names under which a bot sits, which some formats make those of its copies."""
    known = [*manifest.roster, *(one.bot for one in manifest.excluded)]
    candidates = dict.fromkeys([bot, *format_class(manifest.settings).seat_names(manifest.settings, bot)])
    names = [name for name in candidates if name in known]
    if not names:
        raise UsageError(f"no bot is named {bot!r}; {suggest(bot, known)}")
    return names


def export_matches(
    store: Store, with_steps: bool, bot: str | None, match: str | None
) -> Iterator[MatchSummary]:
    manifest = store.manifest()
    conditions = manifest.conditions
    wanted = set(manifest.roster if bot is None else seat_names(manifest, bot))
    records = store.records() if match is None else [store.record(match)]
    chosen = (record for record in records if not wanted.isdisjoint(record.bots))
    if with_steps:
        game = game_of(conditions)
        return (transcribe(record, game, conditions.rules) for record in chosen)
    return (summarise(record, conditions.game, conditions.rules) for record in chosen)

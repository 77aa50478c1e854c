"""Matches as they are exported."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from ladder.core.errors import RunError, UsageError, suggest
from ladder.core.ids import copy_names
from ladder.core.records import Fault, Record
from ladder.games.contract import AnyGame
from ladder.play.replay import replay
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import Store


class Step(Struct, frozen=True):
    seat: int
    legal: tuple[str, ...]
    move: str
    scores: tuple[int, ...]  # after the move


class Transcript(Struct, frozen=True):
    """The public form of a record."""

    id: str
    game: str
    rules: dict[str, Any]
    deal: int
    deal_id: str
    bots: tuple[str, ...]
    versions: tuple[str, ...]
    scores: tuple[int, ...]
    ranks: tuple[int, ...]
    faults: tuple[Fault, ...]
    chance: dict[str, Any] | UnsetType = UNSET
    steps: tuple[Step, ...] | UnsetType = UNSET


def transcribe(record: Record, name: str, rules: dict[str, Any], game: AnyGame | None = None) -> Transcript:
    """With a `game`, also the chance and steps."""
    script: tuple[Any, ...] = ()
    if game:
        seen = [(state, state.seat, state.legal, move, state.scores) for state, move in replay(game, record)]
        steps = (Step(*now[1:4], after[4]) for now, after in zip(seen, seen[1:]))  # noqa: RUF007
        script = seen[-1][0].chance(), tuple(steps)
    facts = (
        record.deal,
        record.deal_id,
        record.bots,
        record.versions,
        record.scores,
        record.ranks,
        record.faults,
    )
    return Transcript(record.id, name, rules, *facts, *script)


def game_of(conditions: MatchConditions) -> AnyGame:
    """The game for replaying matches. Moves are stored by their place, so its version must be theirs."""
    game, played_under = conditions.make_game(), conditions.rules_version
    if game.version != played_under:
        versions = f"version {played_under} of {game.name}, and this is version {game.version}"
        raise RunError(f"these matches were played under {versions}; install that one, or run again")
    return game


def seat_names(manifest: Manifest, bot: str) -> list[str]:
    """The names under which a bot sits: in self-play, those of its copies."""
    known = [*manifest.roster, *(one.bot for one in manifest.excluded)]
    copies = (
        copy_names(bot, manifest.conditions.players) if manifest.settings.format.kind == "self-play" else ()
    )
    if names := [name for name in (bot, *copies) if name in known]:
        return names
    raise UsageError(f"no bot is named {bot!r}; {suggest(bot, known)}")


def export(store: Store, with_steps: bool, bot: str | None, match: str | None) -> Iterator[Transcript]:
    manifest = store.manifest()
    game = game_of(manifest.conditions) if with_steps else None
    wanted = set(manifest.roster if bot is None else seat_names(manifest, bot))
    records = store.records() if match is None else [store.record(match)]
    chosen = (record for record in records if not wanted.isdisjoint(record.bots))
    return (
        transcribe(record, manifest.conditions.game, manifest.conditions.rules, game) for record in chosen
    )

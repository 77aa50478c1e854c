"""A match as it is exported. These are the fields of `export`, so none may be renamed or removed."""

from typing import Any

from msgspec import Struct

from ladder.core.records import FaultKind


class Step(Struct, frozen=True):
    seat: int
    legal: tuple[str, ...]
    move: str
    scores: tuple[int, ...]  # after the move


class Forfeit(Struct, frozen=True):
    seat: int
    kind: FaultKind
    step: int | None  # None before play


class MatchSummary(Struct, frozen=True):
    id: str
    game: str
    rules: dict[str, Any]
    deal: int
    deal_id: str
    bots: tuple[str, ...]
    versions: tuple[str, ...]
    scores: tuple[int, ...]
    ranks: tuple[int, ...]
    faults: tuple[Forfeit, ...]


class Transcript(MatchSummary, frozen=True):
    """The record of one match, with the same fields as `ladder export --steps` prints.

    `bots`, `scores` and `ranks` are in seat order. `chance` says how the cards lay, and `steps` has
    every move.
    """

    chance: dict[str, Any]
    steps: tuple[Step, ...]

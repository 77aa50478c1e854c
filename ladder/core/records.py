"""A match: before it is played, as it is stored, and as it is exported."""

import json
import zlib
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from ladder.core.errors import UnreadableData
from ladder.core.limits import Isolation

Scores = tuple[int | float, ...]  # by seat

_DEFLATE = -12  # a raw stream with a small window: chance is short, and setting up zlib is most of its cost


class FaultKind(StrEnum):
    ERROR = "error"
    ILLEGAL = "illegal"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    CRASH = "crash"
    LOAD = "load"


class Fault(Struct, frozen=True, gc=False):
    always_hashed = ("seat", "kind", "step")

    seat: int
    kind: FaultKind
    step: int | None = None  # None before play


class Outcome(NamedTuple):
    """All that rating needs of a match."""

    deal_id: str
    bots: tuple[str, ...]
    ranks: tuple[int, ...]
    faults: tuple[Fault, ...] = ()
    scores: Scores = ()  # only where they are payoffs


class MatchBrief(Struct, frozen=True, gc=False):
    """All that a list of matches needs of one."""

    id: str
    deal: int
    bots: tuple[str, ...]
    scores: Scores
    ranks: tuple[int, ...]
    faults: tuple[Fault, ...]


class Match(Struct, frozen=True, array_like=True, gc=False):
    """A match to play. Its seed fixes the deal, so it never reaches a bot."""

    id: str
    deal: int
    deal_id: str
    seed: bytes
    bots: tuple[str, ...]
    versions: tuple[str, ...]


class Record(Struct, frozen=True, array_like=True, gc=False):
    """A played match. It holds no time, host or free text, so equal runs give equal records."""

    always_hashed = (
        "id", "deal", "deal_id", "bots", "versions", "scores", "ranks", "faults", "length", "decisions",
        "isolation", "script",
    )  # fmt: skip

    id: str
    deal: int
    deal_id: str
    bots: tuple[str, ...]
    versions: tuple[str, ...]
    scores: Scores
    ranks: tuple[int, ...]
    faults: tuple[Fault, ...]
    length: int  # steps
    decisions: int  # steps at which a bot was asked
    isolation: Isolation
    script: bytes  # see pack_script


def pack_script(chance: dict[str, Any], choices: list[int]) -> bytes:
    """All that a replay needs: the chance, and each move as its place among the legal ones."""
    try:
        packed = msgspec.msgpack.encode((chance, choices))
    except OverflowError:  # it has no room for a number as large as a seed
        packed = msgspec.msgpack.encode((json.dumps(chance), choices))
    return zlib.compress(packed, 1, _DEFLATE)


def unpack_script(script: bytes) -> tuple[dict[str, Any], list[int]]:
    try:
        packed = zlib.decompressobj(_DEFLATE).decompress(script, 2**26)
        chance, choices = msgspec.msgpack.decode(packed, type=tuple[dict[str, Any] | str, list[int]])
        return json.loads(chance) if isinstance(chance, str) else chance, choices
    except (zlib.error, ValueError):
        raise UnreadableData("the moves of a stored match cannot be read") from None


def share_outranked(ranks: Sequence[int], seat: int) -> float:
    """The share of its rivals that a seat finished ahead of, a tie counting half."""
    behind = sum(rank > ranks[seat] for rank in ranks)
    level = ranks.count(ranks[seat]) - 1
    return (behind + level / 2) / (len(ranks) - 1)


class Step(Struct, frozen=True):
    seat: int
    legal: tuple[str, ...]
    move: str
    scores: Scores  # after the move


class MatchSummary(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A match as it is exported. Scripts read these fields, so none may be renamed or removed."""

    id: str
    game: str
    rules: dict[str, Any]
    deal: int
    deal_id: str
    bots: tuple[str, ...]
    versions: tuple[str, ...]
    scores: Scores
    ranks: tuple[int, ...]
    faults: tuple[Fault, ...]
    result: Literal["ranks", "payoffs"] = "ranks"


class Transcript(MatchSummary, frozen=True, kw_only=True):
    """The record of one match, with the same fields as `ladder export --steps` prints.

    `bots`, `scores` and `ranks` are in seat order. `chance` says how the cards lay, and `steps` has
    every move.
    """

    chance: dict[str, Any]
    steps: tuple[Step, ...]

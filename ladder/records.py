"""A match before and after it is played."""

import zlib
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from ladder.config.model import Isolation
from ladder.games.contract import AnyGame, AnyState

LOADING, TRIAL = "load", "trial"  # where a note is from, if not from a rated match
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


# All that rating needs of a match: its deal_id, bots, ranks and faults.
Outcome = tuple[str, tuple[str, ...], tuple[int, ...], tuple[Fault, ...]]


class Match(Struct, frozen=True, array_like=True, gc=False):
    """A match to play. Its seed fixes the deal, so it never reaches a bot or the store."""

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
    scores: tuple[int, ...]
    ranks: tuple[int, ...]
    faults: tuple[Fault, ...]
    length: int  # steps
    decisions: int  # steps at which a bot was asked
    isolation: Isolation
    script: bytes  # see pack_script


class Note(Struct, frozen=True, array_like=True, gc=False):
    """What a bot printed in one match, or one of its faults. Private: it may show the bot's source."""

    bot: str
    version: str
    match: str  # an id; or LOADING; or TRIAL and its number
    seat: int
    text: str
    kind: FaultKind | None = None
    step: int | None = None
    summary: str = ""  # may be published


class Played(Struct, frozen=True, array_like=True, tag=True):
    record: Record
    notes: list[Note]


def weakest(levels: Collection[str]) -> Isolation:
    return "none" if "none" in levels else "process" if "process" in levels else "sandbox"


def pack_script(chance: dict[str, Any], choices: list[int]) -> bytes:
    """All that a replay needs: the chance, and each move as its place among the legal ones."""
    return zlib.compress(msgspec.msgpack.encode((chance, choices)), 1, _DEFLATE)


def unpack_script(script: bytes) -> tuple[dict[str, Any], list[int]]:
    packed = zlib.decompressobj(_DEFLATE).decompress(script, 2**26)
    return msgspec.msgpack.decode(packed, type=tuple[dict[str, Any], list[int]])


def replay(game: AnyGame, record: Record) -> Iterator[tuple[AnyState, Any]]:
    """The one live state before each move, with that move; and last of all with None."""
    chance, choices = unpack_script(record.script)
    state = game.restore(chance)
    for choice in choices:
        move = state.legal[choice]
        yield state, move
        state.play(move)
    yield state, None

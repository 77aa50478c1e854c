"""The frames between a referee and a Python bot's process. Replies are untrusted bytes."""

import struct
from collections.abc import Callable
from functools import cache, lru_cache
from types import GenericAlias
from typing import Annotated, Any, TypeVar

import msgspec

from ladder.core.records import FaultKind
from ladder.games.contract import AnyGame, Move, View
from ladder.games.view_bytes import view_decoder
from ladder.runtime.connection import BotFault
from ladder.runtime.process.child import LONGEST_REPLY, Garbled

T = TypeVar("T")

# Verb, serial number, length of the MessagePack that follows, and the CPU clock's readings at the deadlines
# of this request and of the match.
REQUEST = struct.Struct("<BHIdd")
CONFINE, LOAD, START, END, PROFILE, VALUES = range(6)
# A request for a move is only a MessagePack list of five, whose first byte is this. It has the serial number,
# the two deadlines, the legal moves as MessagePack of their own, and the rest of the view. The same legal
# moves come again and again, so both ends keep the latest. A few may stay in the view instead.
ACT = 0x95
LEGAL_MOVES_KEPT = 512
UNASKED = 0  # the serial number of the answer to a signal

# A tag; the request's serial number, so that a late answer is known; a move's place, or else a length.
REPLY = struct.Struct("<BHI")
MOVE, DONE, FAULT = range(0xA1, 0xA4)

# A slot is two words of memory that a referee shares with a bot's process. Where there is one, a move goes
# there and not through the pipe, which spares each side a system call. The referee clears ANSWER as it asks,
# and the bot sets it to the move's place plus one. A referee that finds no answer at once sets IS_WAITING,
# and the bot then writes a WAKE_UP to the pipe. That can be missed, so the referee looks again at each tick.
ANSWER, IS_WAITING = range(2)
WAKE_UP = b"\0"

ExpectedScore = Annotated[float, msgspec.Meta(ge=0, le=1)]

_LONGEST_TEXT = 400


class _Fault(msgspec.Struct, array_like=True):
    kind: FaultKind
    summary: Annotated[str, msgspec.Meta(max_length=_LONGEST_TEXT)]
    detail: str
    file: Annotated[str, msgspec.Meta(max_length=_LONGEST_TEXT)] | None
    line: Annotated[int, msgspec.Meta(ge=0, le=10**9)] | None


def act_decoder(game: AnyGame) -> Callable[[bytes], tuple[int, float, float, bytes, View]]:
    return view_decoder(game, GenericAlias(tuple, (int, float, float, bytes, game.view_type)))


def legal_decoder(game: AnyGame) -> Callable[[bytes], tuple[Move, ...]]:
    declared = next(field.type for field in msgspec.structs.fields(game.view_type) if field.name == "legal")
    return lru_cache(LEGAL_MOVES_KEPT)(view_decoder(game, declared))


def pack_reply(serial: int, tag: int, value: object) -> bytes:
    body = msgspec.msgpack.encode(value)
    return REPLY.pack(tag, serial, len(body)) + body


def pack_fault(serial: int, fault: BotFault) -> bytes:
    detail = fault.detail.encode(errors="backslashreplace")[: LONGEST_REPLY // 2].decode(errors="ignore")
    file = fault.file[:_LONGEST_TEXT] if fault.file else None
    return pack_reply(
        serial, FAULT, _Fault(fault.kind, fault.summary[:_LONGEST_TEXT], detail, file, fault.line)
    )


def from_header(data: bytes, serial: int) -> bytes:
    """Without what came before this request's reply, such as wake-ups that were not needed.

    After a quick move the pipe goes unread, so if stray bytes counted, results would depend on timing.
    """
    number = serial.to_bytes(2, "little")
    at = data.find(number, 1)
    while at > 0 and data[at - 1] not in (DONE, FAULT):
        at = data.find(number, at + 1)
    return data[at - 1 :] if at > 0 else data[-2:]  # those two may begin a header


def is_whole(data: bytes, serial: int) -> bool:
    """False while more of the reply is due."""
    if len(data) < REPLY.size:
        return False
    tag, answered, length = REPLY.unpack_from(data)
    size = REPLY.size if tag == MOVE else REPLY.size + length
    if answered != serial or tag not in (MOVE, DONE, FAULT) or size > LONGEST_REPLY or len(data) > size:
        raise Garbled
    return len(data) == size


def read_value(data: bytes, wanted: type[T]) -> T:
    if REPLY.unpack_from(data)[0] == DONE:
        return _decode(data, wanted)
    raise read_fault(data)


def read_move(data: bytes, legal_moves: int) -> int:
    tag, _, place = REPLY.unpack_from(data)
    if tag == MOVE and place < legal_moves:
        return int(place)
    raise read_fault(data)


def read_fault(data: bytes) -> BotFault:
    if REPLY.unpack_from(data)[0] != FAULT:
        raise Garbled
    fault = _decode(data, _Fault)
    return BotFault(fault.kind, fault.summary, fault.detail, fault.file, fault.line)


_decoder: Callable[[Any], msgspec.msgpack.Decoder[Any]] = cache(msgspec.msgpack.Decoder)


def _decode(data: bytes, wanted: type[T]) -> T:
    decoder: msgspec.msgpack.Decoder[T] = _decoder(wanted)
    try:
        return decoder.decode(data[REPLY.size :])
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Garbled from None

"""A view as the bytes that reach a Python bot's process."""

import re
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec

from ladder.games.contract import AnyGame, Move, View, fields_of, plain

_MOST_MOVES_KEPT = 2**14


class UnfitView(Exception):
    """A view holds something other than its class declares. That is its game's fault."""

    def __init__(self, cause: Exception) -> None:
        cure = "give each field the type that the View declares, with tuples for lists and text for moves"
        super().__init__(f"a view cannot be sent to a bot ({type(cause).__name__}: {cause}); {cure}")


def view_encoder(game: AnyGame) -> Callable[[object], bytes]:
    """A listed move is sent as its number, which is much quicker to write and read than its notation."""
    numbers = {move: number for number, move in enumerate(sorted(game.moves.values()))}
    return msgspec.msgpack.Encoder(enc_hook=numbers.__getitem__ if numbers else attrgetter("_packed")).encode


def view_decoder(game: AnyGame, wanted: Any = None) -> Callable[[bytes], Any]:
    """For a view, or for the `wanted` type, which may hold views and moves."""
    # Not `actions`, which a game may have its own use for.
    listed: dict[Any, Move] = {**game.moves, **dict(enumerate(sorted(game.moves.values())))}

    @lru_cache(maxsize=_MOST_MOVES_KEPT)
    def read_move(kind: Any, sent: Any) -> Any:
        notation, fields = (sent, {}) if isinstance(sent, str) else msgspec.msgpack.decode(sent)
        return kind(notation, **{name: _with_tuples(value) for name, value in fields.items()})

    # An event may have text that is no listed move, in place of a secret one.
    hook: Any = (lambda kind, sent: listed.get(sent) or read_move(kind, sent)) if listed else read_move
    return msgspec.msgpack.Decoder(wanted or game.view_type, dec_hook=hook).decode


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


def as_received(game: AnyGame) -> Callable[[View], View]:
    """Return a function that gives a view as a bot gets it, or raises UnfitView unless that is unchanged."""
    encode, decode = view_encoder(game), view_decoder(game)

    def received(view: View) -> View:
        if type(view) is not game.view_type:
            kinds = f"{type(view).__name__} and {game.view_type.__name__}"
            raise UnfitView(TypeError(f"the game has views of two classes, {kinds}, and may have only one"))
        try:
            arrived: View = decode(encode(view))
        except Exception as error:
            names = view.__struct_fields__
            said = re.sub(r"`\$\[(\d+)\]", lambda place: f"`{names[int(place[1])]}", str(error))
            raise UnfitView(type(error)(said) if isinstance(error, msgspec.DecodeError) else error) from None
        sent, got = (
            [_with_tuples([*fields_of(move).values()]) for move in one.legal] for one in (view, arrived)
        )
        if sent != got or (plain(arrived) != plain(view) and encode(arrived) != encode(view)):
            raise UnfitView(ValueError("a field of a move or of an event arrives changed"))
        return arrived

    return received

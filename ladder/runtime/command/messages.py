"""The three lines that a program is sent. See docs/authors/protocol.md."""

import json
from functools import cache, lru_cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
import orjson
from msgspec import Struct, convert
from msgspec.structs import asdict

from ladder.games.contract import AnyGame, View, plain
from ladder.games.registry import BUILT_IN_GAMES
from ladder.games.view_bytes import UnfitView

PROTOCOL = 1

_LEGAL_MOVES_KEPT = 512

# A move is a subclass of str, which msgspec leaves to the hook. This hook refuses all else.
_encode = msgspec.json.Encoder(enc_hook=str.__str__).encode


class _Start(Struct, tag_field="type", tag="start", gc=False):
    protocol: int
    game: str
    players: int
    rules: msgspec.Raw
    seat: int
    seed: int
    params: Any


class _Act(Struct, tag_field="type", tag="act", gc=False):
    time_left: float
    match_time_left: float
    view: Any


class _End(Struct, tag_field="type", tag="end", gc=False):
    ranks: tuple[int, ...]
    view: Any


class Messages:
    def __init__(self, game: AnyGame) -> None:
        self._game, self._rules = game, msgspec.Raw(_line(plain(game.rules))[:-1])
        # orjson is quicker, but writes whatever a view holds. Another game's may hold more than it declares,
        # such as a subclass with a secret, so those are first converted to their declared types.
        self._is_as_declared = game.name in BUILT_IN_GAMES
        # Moves are slow to write, and the same legal ones come again and again.
        self._legal = lru_cache(_LEGAL_MOVES_KEPT)(lambda moves: msgspec.Raw(_encode(moves)))
        try:
            self._view = _with_keys(game.view_type)
        except _NoSuchType:
            self._view = None

    def start(self, seat: int, seed: int, params: str) -> bytes:
        """`params` is JSON, as a snapshot has it."""
        game = self._game
        return _line(_Start(PROTOCOL, game.name, game.players, self._rules, seat, seed, json.loads(params)))

    def act(self, view: View, time_left: float, match_time_left: float) -> bytes:
        """A hot path. Without a limit `match_time_left` is infinite, which is sent as null."""
        if self._is_as_declared:
            keys = {"type": "act", "time_left": time_left, "match_time_left": match_time_left, "view": view}
            return orjson.dumps(keys, asdict, orjson.OPT_APPEND_NEWLINE)
        if not self._view:
            return _line(_Act(time_left, match_time_left, plain(view)))
        try:
            shown = convert(view, self._view, from_attributes=True)
            shown.legal = self._legal(tuple(view.legal))
            return _encode(_Act(time_left, match_time_left, shown)) + b"\n"
        except (TypeError, msgspec.ValidationError) as error:
            raise UnfitView(error) from None

    def end(self, view: View, ranks: tuple[int, ...]) -> bytes:
        try:
            return _line(
                _End(ranks, convert(view, self._view, from_attributes=True) if self._view else plain(view))
            )
        except msgspec.ValidationError as error:
            raise UnfitView(error) from None


def _line(message: object) -> bytes:
    try:
        return _encode(message) + b"\n"
    except TypeError as error:
        raise UnfitView(error) from None


class _NoSuchType(Exception):
    """The view has a rare shape, such as a tree of structs, and takes the slow way."""


@cache
def _with_keys(kind: Any, within: tuple[Any, ...] = ()) -> Any:
    """The type to convert to, so that each struct is written with all its keys, and not as a list.

    Whatever holds no struct is `Any`, which is converted at no cost.
    """
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _with_keys(parts[0], within)
    if isinstance(kind, type) and issubclass(kind, Struct):
        if kind in within or kind.__struct_config__.tag is not None:
            raise _NoSuchType
        types = {field.name: field.type for field in msgspec.structs.fields(kind)}
        names = kind.shown_fields() if issubclass(kind, View) else types
        fields = [(name, _with_keys(types.get(name), (*within, kind))) for name in names]
        return msgspec.defstruct(kind.__name__, fields, gc=False)
    changed = [part if part is ... else _with_keys(part, within) for part in parts]
    if set(changed) <= {Any, ...}:
        return Any
    if origin in (Union, UnionType):
        return reduce(or_, [old if new is Any else new for old, new in zip(parts, changed)])
    if origin in (tuple, list, dict):
        return GenericAlias(origin, tuple(changed))
    raise _NoSuchType

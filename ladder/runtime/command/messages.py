"""The three lines that a program is sent. See docs/authors/protocol.md."""

import json
from typing import Any

import msgspec
import orjson
from msgspec.structs import asdict

from ladder.games.contract import AnyGame, View, plain
from ladder.games.view_bytes import UnfitView

PROTOCOL = 1


class Messages:
    """orjson writes the views, since msgspec would write their structs as lists, and is slow at moves."""

    def __init__(self, game: AnyGame) -> None:
        self._game, self._rules = game, plain(game.rules)
        # True while `asdict` is all the help that orjson needs, which is much the quickest.
        self._is_simple = game.view_type.shown_fields() == game.view_type.__struct_fields__

    def start(self, seat: int, seed: int, params: str) -> bytes:
        """`params` is JSON, as a snapshot has it. orjson would refuse a long number there."""
        message = {
            "type": "start",
            "protocol": PROTOCOL,
            "game": self._game.name,
            "players": self._game.players,
            "rules": self._rules,
            "seat": seat,
            "seed": seed,
            "params": json.loads(params),
        }
        return msgspec.json.encode(message) + b"\n"

    def act(self, view: View, time_left: float, match_time_left: float) -> bytes:
        """A hot path. Without a limit `match_time_left` is infinite, which is sent as null."""
        return self._line(
            {"type": "act", "time_left": time_left, "match_time_left": match_time_left, "view": view}
        )

    def end(self, view: View, ranks: tuple[int, ...]) -> bytes:
        return self._line({"type": "end", "ranks": ranks, "view": view})

    def _line(self, message: dict[str, Any]) -> bytes:
        if self._is_simple:
            try:
                return orjson.dumps(message, asdict, orjson.OPT_APPEND_NEWLINE)
            except TypeError:
                self._is_simple = False
        try:
            return orjson.dumps(message, _simpler, orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS)
        except TypeError as error:
            cause = error.__cause__ or error  # orjson wraps whatever `_simpler` raises, even Ctrl-C
        raise UnfitView(cause) if isinstance(cause, Exception) else cause


def _simpler(value: object) -> object:
    """For a value of a type that orjson does not know."""
    if isinstance(value, View):
        return {name: getattr(value, name) for name in value.shown_fields()}
    if isinstance(value, msgspec.Struct):
        return asdict(value)
    if isinstance(value, tuple | set | frozenset):
        return list(value)
    return msgspec.to_builtins(value)

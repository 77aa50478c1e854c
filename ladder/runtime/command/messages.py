"""The three lines that a program is sent. See docs/authors/protocol.md."""

import json

import msgspec

from ladder.games.contract import AnyGame, View, plain
from ladder.games.view_bytes import UnfitView

PROTOCOL = 1


def start_line(game: AnyGame, seat: int, seed: int, params: str) -> bytes:
    """`params` is JSON, as a snapshot has it."""
    return _line(
        type="start",
        protocol=PROTOCOL,
        game=game.name,
        players=game.players,
        rules=plain(game.rules),
        seat=seat,
        seed=seed,
        params=json.loads(params),
    )


def act_line(view: View, time_left: float, match_time_left: float) -> bytes:
    """Without a limit `match_time_left` is infinite, which is sent as null."""
    return _line(type="act", time_left=time_left, match_time_left=match_time_left, view=plain(view))


def end_line(view: View, ranks: tuple[int, ...]) -> bytes:
    return _line(type="end", ranks=ranks, view=plain(view))


def _line(**message: object) -> bytes:
    try:
        return msgspec.json.encode(message) + b"\n"
    except TypeError as error:
        raise UnfitView(error) from None

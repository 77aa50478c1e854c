"""Views as bytes. A move goes as its number, which is much quicker to write and read than its notation."""

from collections.abc import Callable

import msgspec

from ladder.games.contract import AnyGame, View


def view_encoder(game: AnyGame) -> Callable[[View], bytes]:
    numbers = {move: number for number, move in enumerate(sorted(game.moves.values()))}
    return msgspec.msgpack.Encoder(enc_hook=numbers.__getitem__).encode


def view_decoder(game: AnyGame) -> Callable[[bytes], View]:
    moves = sorted(game.moves.values())  # not `actions`, which a plug-in may have its own use for
    return msgspec.msgpack.Decoder(game.view_type, dec_hook=lambda _, number: moves[number]).decode

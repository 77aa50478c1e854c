"""What bounds the speed of play: a bare round trip between two processes, and the forward model."""

import os
import sys
import time
from collections.abc import Callable
from random import Random

import ladder


def round_trip() -> Callable[[], None]:
    (requests, send), (replies, answer) = os.pipe(), os.pipe()
    if not os.fork():
        os.close(send)
        while os.read(requests, 4096):
            os.write(answer, b"0")
        os._exit(0)

    def once() -> None:
        os.write(send, b"0" * 100)
        os.read(replies, 4096)

    return once


def playout(name: str, players: int) -> Callable[[], None]:
    game, rng = ladder.game(name, players), Random(0)
    view = game.start(0).view(0)

    def once() -> None:
        state = game.sample(view, rng)
        while state.ranks is None:
            state.play(rng.choice(state.legal))

    return once


FLOORS: dict[str, Callable[[], Callable[[], None]]] = {
    "Pipe round trips": round_trip,
    "Thieves playouts": lambda: playout("thieves", 2),
    "Sticky Fingers playouts, 4 players": lambda: playout("sticky-fingers", 4),
}

if __name__ == "__main__":
    action, done = FLOORS[sys.argv[1]](), 0
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < float(sys.argv[2]):
        for _ in range(50):
            action()
        done += 50
    print(done / elapsed)

"""Try a game before any bot plays it, so that a match that cannot be replayed is never stored."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from ladder.core.errors import GameFault, LadderError
from ladder.core.hashing import digest
from ladder.core.records import pack_script, unpack_script
from ladder.games.conformance import check_fixed_facts, check_moves
from ladder.games.contract import AnyGame, AnyState, View, cut_short, gives_facts, plain
from ladder.games.own_game import copy_game
from ladder.games.view_bytes import as_received
from ladder.play.referee import chance_of
from ladder.runtime.process.child import fresh_python
from ladder.runtime.settings import RuntimeSettings

_MATCHES, _STEPS = 4, 40


def rehearse(runtime: RuntimeSettings) -> None:
    """Play the start of a few matches here and in another process. Raise GameFault unless they are alike."""
    if not runtime.origin:  # it is built in
        return
    # Python orders a set of strings anew in each process, which this brings out.
    environment = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        _copied_alone(runtime) as elsewhere,
        subprocess.Popen(fresh_python(__name__), cwd=os.sep, env=environment, **pipes) as other,
    ):
        here = _play(runtime.make_game())
        there, errors = other.communicate(msgspec.msgpack.encode(elsewhere))
    if other.returncode:
        said = [f"  {line}" for line in errors.decode(errors="replace").splitlines()[-20:]]
        cure = "keep its data with it in a folder that has a game.py, and let it find that by `__file__`"
        raise GameFault(f"the game {runtime.game} fails when it is copied elsewhere; {cure}", *said)
    if there.decode(errors="replace").split()[-1:] != [here]:
        raise _does_not_repeat(runtime.game)


@contextmanager
def _copied_alone(runtime: RuntimeSettings) -> Iterator[RuntimeSettings]:
    if not (runtime.origin and (path := runtime.origin.path)):
        yield runtime
        return
    with tempfile.TemporaryDirectory(prefix="ladder-") as folder:
        yield replace(runtime, origin=replace(runtime.origin, source=str(copy_game(path, Path(folder)))))


def _does_not_repeat(game: str) -> GameFault:
    cure = (
        "take all chance from the seed that start() is given, sort whatever comes from a set, "
        "and read no file outside the game"
    )
    return GameFault(f"the game {game} plays differently from the same seed and moves; {cure}")


def _play(game: AnyGame) -> str:
    """Return a hash of all that the bots would see."""
    seen = []
    for number in range(_MATCHES):
        rng = Random(number)
        seed, moves = rng.getrandbits(128), list[str]()
        try:
            state = game.start(seed)
            check_moves(game, state)
            received = as_received(game)
            first = [_views(game, state, received)]
            while state.legal and len(moves) < _STEPS:
                moves.append(str(rng.choice(state.legal)))
                state.play(moves[-1])
                if state.ranks is None:
                    check_moves(game, state)
                first.append(_views(game, state, received))
            state = game.restore(unpack_script(pack_script(chance_of(game, state, seed), []))[0])
            for move, before in zip([*moves, None], first):
                if _views(game, state, received) != before:
                    raise _does_not_repeat(game.name)
                if move is not None:
                    state.play(move)
            # Facts are asked for only after play, when a mended game would have to play it all again.
            if number == 0 and gives_facts(state):
                while state.legal and len(moves) < game.max_steps:
                    moves.append(str(rng.choice(state.legal)))
                    state.play(moves[-1])
                cut_short(state)
                check_fixed_facts(game, game.start(seed), state)
        except GameFault:
            raise
        except (Exception, SystemExit) as error:
            shown = f"  To see it again, call game.start({seed}), and play these moves: {moves}"
            raise GameFault.of(
                error, f"the game {game.name} failed in a match of random moves", shown
            ) from None
        seen.append(first)
    return digest(seen)


def _views(game: AnyGame, state: AnyState, received: Callable[[View], View]) -> str:
    """That of the seat to move, or all of them at the end."""
    seats = [state.seat] if state.legal else range(game.players)
    return digest([plain(received(state.view(seat))) for seat in seats])


def main() -> None:
    try:
        print("\n", _play(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=RuntimeSettings).make_game()))
    except LadderError as error:
        sys.exit(str(error))

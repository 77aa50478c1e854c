"""The test that every game must pass. Like the plug-in contract, it is provisional."""

import json
from collections import Counter
from random import Random

import msgspec

from ladder.games.contract import AnyGame, AnyState, View, plain, rank, view_decoder, view_encoder

__all__ = ["check_game"]

_MAX_STEPS = 100_000


def check_game(game: AnyGame, seed: int) -> None:
    """Play one random match, and raise AssertionError where `game` breaks the contract."""
    rng = Random(seed)
    state = game.start(seed)
    pieces = Counter(state.pieces())
    moves: list[str] = []
    while state.ranks is None:
        assert len(moves) < _MAX_STEPS, "random play does not end"
        assert state.legal, "a seat has no move"
        assert list(state.legal) == sorted(set(state.legal)), "legal moves are not sorted and distinct"
        assert all(game.moves.get(move) is move for move in state.legal), "a move is not in moves"
        _check_refusal(game, state, rng)
        _check_sample(game, state, rng.randrange(game.players), rng, pieces)
        moves.append(rng.choice(state.legal))
        before, twin = _picture(game, state), state.copy()
        twin.play(moves[-1])
        assert _picture(game, state) == before, "a copy is not independent"
        state.play(str(moves[-1]))
        assert _picture(game, state) == _picture(game, twin), "a copy plays differently"
        assert Counter(state.pieces()) == pieces, "pieces are not conserved"
        assert game.narrate(state.last_event), "an event has no words"
    assert not state.legal, "there are moves after the end"
    assert state.ranks == rank([-place for place in state.ranks]), "ranks are not as in 1, 2, 2, 4"
    _check_sample(game, state, 0, rng, pieces)
    for again in (game.start(seed), game.restore(json.loads(json.dumps(state.chance())))):
        for move in moves:
            again.play(move)
        assert _picture(game, again) == _picture(game, state), "the match does not repeat"


def _picture(game: AnyGame, state: AnyState) -> tuple[object, ...]:
    views = [state.view(seat) for seat in range(game.players)]
    return state.seat, state.legal, state.scores, state.ranks, views, repr(state.hidden())


def _check_refusal(game: AnyGame, state: AnyState, rng: Random) -> None:
    before = _picture(game, state)
    for wrong in ("nonsense", rng.choice(list(game.moves.values()))):
        if wrong not in state.legal:
            try:
                state.play(wrong)
            except ValueError:
                continue
            raise AssertionError(f"the illegal move {wrong} was accepted")
    assert _picture(game, state) == before, "a refused move changed the state"


def _check_sample(game: AnyGame, state: AnyState, seat: int, rng: Random, pieces: Counter[str]) -> None:
    view = state.view(seat)
    assert view.legal == (state.legal if seat == state.seat else ()), "a view has another seat's moves"
    assert _arrives_whole(game, view), "a view does not match its declared types, or has a move not in moves"
    assert json.dumps([plain(view), list(game.describe(view, state.hidden()))])
    sampled = game.sample(view, rng)
    assert sampled.view(seat) == view, "a sample does not fit its view"
    assert sampled.ranks == state.ranks, "a sample has other ranks"
    assert Counter(sampled.pieces()) == pieces, "a sample does not conserve pieces"


def _arrives_whole(game: AnyGame, view: View) -> bool:
    try:
        return view_decoder(game)(view_encoder(game)(view)) == view
    except (LookupError, TypeError, msgspec.ValidationError):
        return False

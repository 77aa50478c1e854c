"""The test that every game must pass."""

import json
from collections import Counter
from collections.abc import Sized
from contextlib import suppress
from random import Random

from ladder.games.contract import AnyGame, AnyState, NotGivenError, View, cut_short, gives, plain, rank
from ladder.games.view_bytes import UnfitView, as_received

__all__ = ["check_game"]

OTHER_TABLES = ("bot", "seat", "opponent")  # of `standings --by`, so no fact may have such a name

_FIRST_STEPS = 10


def check_game(game: AnyGame, seed: int, every: int = 1) -> None:
    """Play one random match, and raise AssertionError where `game` breaks the contract.

    After the first few steps, copies and samples are tested only at one step in `every`.
    """
    checked_steps(game, seed, every)


def checked_steps(game: AnyGame, seed: int, every: int) -> tuple[int, bool]:
    """As `check_game`, and return the length of the match, and whether `max_steps` cut it short."""
    rng = Random(seed)
    state = game.start(seed)
    pieces = Counter(state.pieces())
    moves: list[str] = []
    while state.ranks is None:
        check_moves(game, state)
        if game.moves:
            assert all(move in game.moves for move in state.legal), "a legal move is not in `moves`"
        moves.append(rng.choice(state.legal))
        if len(moves) < _FIRST_STEPS or len(moves) % every == 0:
            _check_refusal(game, state)
            _check_view(game, state, rng.randrange(game.players), rng, pieces)
            _play_beside_a_copy(game, state, moves[-1])
        else:
            state.play(moves[-1])
        assert Counter(state.pieces()) == pieces, "a move changed the pieces"
        assert game.narrate(state.last_event), "an event has no words"
        if len(moves) == game.max_steps:
            cut_short(state)
    _check_end(game, state)
    check_fixed_facts(game, game.start(seed), state)
    if not state._is_cut_short:  # a sample cannot tell that its match was cut short
        _check_view(game, state, 0, rng, pieces)
    chance = json.loads(json.dumps(state.chance()))
    for again in (game.start(seed), *([game.restore(chance)] if gives(game, "restore") else [])):
        for move in moves:
            assert move in again.legal, "the match does not repeat from its seed or its chance"
            again.play(move)
        cut_short(again)
        assert _picture(game, again) == _picture(game, state), "the match does not repeat"
    return len(moves), state._is_cut_short


def check_moves(game: AnyGame, state: AnyState) -> None:
    assert hasattr(state, "_log"), "a State's `__init__` must first call `super().__init__(players)`"
    seats = f"the game has {game.players} players, but its state has {len(state.scores)} scores"
    assert len(state.scores) == game.players, f"{seats}; give the state `self.players`"
    assert state.legal, (
        "a seat has no move, but the match has not ended; set `legal`, or call ask() or finish()"
    )
    assert isinstance(state.legal, tuple | list), "`legal` is not a tuple"
    assert all(isinstance(move, str) and move for move in state.legal), 'a move is not text, such as "bid 3"'
    assert len(set(state.legal)) == len(state.legal), "a move is twice among the legal ones"
    assert state.seat in range(len(state.scores)), f"it is the turn of seat {state.seat}, which is not there"


def _check_end(game: AnyGame, state: AnyState) -> None:
    assert not state.legal, "there are moves after the end"
    assert state.ranks and len(state.ranks) == len(state.scores) == game.players, "a seat has no result"
    assert tuple(state.ranks) == rank([-place for place in state.ranks]), "ranks are not as in 1, 2, 2, 4"
    if game.payoff_range:
        low, high = game.payoff_range
        assert low <= min(state.scores) <= max(state.scores) <= high, (
            f"the scores {list(state.scores)} go outside `payoff_range`, which is {low} to {high}"
        )


def checked_facts(game: AnyGame, state: AnyState) -> dict[str, list[str]]:
    facts = {}
    for name, values in state.facts().items():
        is_by_seat = isinstance(values, Sized) and not isinstance(values, str) and len(values) == game.players
        assert is_by_seat, f"the fact {name} is {values!r}; give a list with one value for each seat"
        assert str(name).casefold() not in OTHER_TABLES, f"`--by {name}` is taken, so rename the fact {name}"
        facts[str(name)] = list(map(str, values))
    return facts


def check_fixed_facts(game: AnyGame, first: AnyState, last: AnyState) -> None:
    at_the_end = checked_facts(game, last)
    if last.has_fixed_facts:
        assert checked_facts(game, first) == at_the_end, "its facts change in play; remove `has_fixed_facts`"


def _picture(game: AnyGame, state: AnyState) -> tuple[object, ...]:
    views = [plain(state.view(seat)) for seat in range(game.players)]
    return state.seat, tuple(state.legal), tuple(state.scores), state.ranks, views, repr(state.hidden())


def _check_refusal(game: AnyGame, state: AnyState) -> None:
    before = _picture(game, state)
    for wrong in ("nonsense", next((move for move in game.moves if move not in state.legal), "")):
        with suppress(ValueError):
            state.play(wrong)
            raise AssertionError(f"the illegal move {wrong} was accepted")
    assert _picture(game, state) == before, "a refused move changed the state"


def _play_beside_a_copy(game: AnyGame, state: AnyState, move: str) -> None:
    before, twin = _picture(game, state), state.copy()
    twin.play(move)
    assert _picture(game, state) == before, "a copy is not independent"
    state.play(str(move))
    assert _picture(game, state) == _picture(game, twin), "a copy plays differently; see to its chance"


def _check_view(game: AnyGame, state: AnyState, seat: int, rng: Random, pieces: Counter[str]) -> None:
    view = state.view(seat)
    legal = tuple(state.legal) if seat == state.seat else ()
    assert tuple(view.legal) == legal, (
        "a view's `legal` is not the state's own, or not empty for a seat that waits"
    )
    _check_arrival(game, view)
    assert json.dumps([plain(view), list(game.describe(view, state.hidden()))])
    with suppress(NotGivenError):
        sampled = game.sample(view, rng)
        shown, wanted = plain(sampled.view(seat)), plain(view)
        for name in wanted:
            assert shown[name] == wanted[name], (
                f"a sample shows {name}={shown[name]}, but its view has {wanted[name]}"
            )
        assert sampled.ranks == state.ranks, (
            "a sample of a finished match must finish too, with the same ranks"
        )
        assert Counter(sampled.pieces()) == pieces, "a sample does not conserve pieces"


def _check_arrival(game: AnyGame, view: View) -> None:
    try:
        as_received(game)(view)
    except UnfitView as unfit:
        raise AssertionError(f"a view does not match its declared types: {unfit}") from None

"""Two states that differ only in what a seat may not know give it byte-equal views and events."""

from random import Random

import pytest

import ladder
from ladder.games.view_bytes import view_encoder


def play_alike(wire, one, other, seat, choose):
    """Gives how many steps they were compared for."""
    steps = 0
    while True:
        assert wire(one.view(seat)) == wire(other.view(seat)), f"step {steps}"
        if not (move := choose(one, other)):
            return steps
        one.play(move)
        other.play(move)
        steps += 1


@pytest.mark.parametrize("seed", range(10))
def test_thieves_never_tells_a_lower_face(seed):
    game, rng = ladder.game("thieves"), Random(seed)
    # Cards 0 to 2 have their lower faces shuffled among them, and nobody turns those over.
    one = game.restore({"cards": ["BW", "BH", "BD", "WH", "DW", "HD"]})
    other = game.restore({"cards": ["BH", "BD", "BW", "WH", "DW", "HD"]})

    def choose(state, _):
        row = state.view(0).row
        turned = {m: row[m.position] if m.verb == "flip" else m.card if m.flip else None for m in state.legal}
        return state.legal and rng.choice([move for move in state.legal if turned[move] not in (0, 1, 2)])

    assert play_alike(view_encoder(game), one, other, seed % 2, choose) > 10
    assert one.hidden() != other.hidden()


@pytest.mark.parametrize("seed", range(10))
def test_sticky_fingers_hides_hands_draws_values_and_decks(seed):
    game, rng = ladder.game("sticky-fingers", 2), Random(seed)
    chance, twin = game.start(seed).chance(), game.start(seed).chance()
    tools = twin["shuffles"]["tools"][0]
    # Seat 1's first hand is cards 2 to 4, and its first trade draws from card 9 on.
    for at in (2, 9):
        spare = next(far for far in range(59, 40, -1) if tools[far] != tools[at])
        tools[at], tools[spare] = tools[spare], tools[at]
    twin["shuffles"]["loot"][0][-5:] = twin["shuffles"]["loot"][0][:-6:-1]
    twin["loot_values"][10:] = [value + 1 for value in twin["loot_values"][10:]]
    one, other = game.restore(chance), game.restore(twin)

    def choose(state, second):
        view = state.view(state.seat)
        shared = [move for move in state.legal if move in second.legal]
        if view.round > 2:
            return None
        if view.phase == "pawn":  # seat 0 stays out of the way; seat 1 trades, and tries to steal
            return "pawn 5" if state.seat == 0 else f"pawn {3 if 1 not in view.areas[2].pawns else 2}"
        if view.phase == "trade":
            return "trade 1:2"
        thefts = [move for move in shared if move.verb == "steal" and move.loot >= 10]
        return rng.choice(thefts or [move for move in shared if move.verb != "steal"])

    wire = view_encoder(game)
    assert play_alike(wire, one, other, 0, choose) > 20
    assert wire(one.view(1)) != wire(other.view(1))


def test_a_stolen_value_is_the_thiefs_alone_until_it_scores():
    game, rng, seen = ladder.game("sticky-fingers", 3), Random(1), set()
    state = game.start(1)
    while state.ranks is None:
        thief, move = state.seat, rng.choice(state.legal)
        was_public = move.loot in state.view(0).revealed
        state.play(move)
        if move.loot is not None:
            own, rivals = state.view(thief), state.view((thief + 1) % 3)
            is_public = was_public or bool(own.events[-1].points)
            assert own.values[move.loot] == own.events[-1].value == state.hidden()["values"][move.loot]
            assert (
                rivals.values[move.loot]
                == rivals.events[-1].value
                == (own.values[move.loot] if is_public else None)
            )
            seen.add(is_public)
    assert seen == {True, False}


def test_in_thieves_seat_1_is_told_the_face_that_the_first_move_turned_down():
    game = ladder.game("thieves")
    state = game.start(seed=1)
    seen = state.view(0).faces[3]
    state.play("place 3 left flip")
    (event,) = state.view(1).events
    assert (event.face_down, event.face) == (seen, state.view(1).faces[3])
    assert game.narrate(event).endswith("with a bounty hunter below")
    state.play("place 0 left")
    assert state.view(0).events[-1].face_down is None

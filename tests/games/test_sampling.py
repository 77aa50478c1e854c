"""The forward model."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

import ladder

SETUPS = [("thieves", 2, None), ("sticky-fingers", 2, None), ("sticky-fingers", 5, {"preset": "boxed"})]
PHASES = {
    "thieves": {"build", "rearrange", "put-back"},
    "sticky-fingers": {"pawn", "take", "steal", "trade", "burn", "sell"},
}


def positions(game, seed):
    state, rng = game.start(seed), Random(seed)
    while state.ranks is None:
        yield state
        state.play(rng.choice(state.legal))


@pytest.mark.parametrize("setup", SETUPS)
def test_a_sample_fits_its_view_at_every_kind_of_decision_and_plays_to_the_end(setup):
    game, rng, phases = ladder.game(*setup), Random(0), set()
    for seed in range(3):
        for step, state in enumerate(positions(game, seed)):
            view = state.view(state.seat)
            sampled = game.sample(view, rng)
            assert (sampled.view(view.seat), sampled.seat, sampled.legal) == (view, state.seat, state.legal)
            if step % 20 == 0 or view.phase not in phases:
                while sampled.ranks is None:
                    sampled.play(rng.choice(sampled.legal))
            assert Counter(sampled.pieces()) == Counter(state.pieces())
            phases.add(view.phase)
    assert phases == PHASES[game.name]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("hint", [False, True])
def test_exactly_the_lower_faces_that_fit_turn_up(seed, hint):
    game, rng = ladder.game("thieves"), Random(seed)
    state = game.start(seed)
    view, faces = state.view(0), {3: state.hidden()["lower"][3]} if hint else {}
    fitting = {
        "".join(card.replace(upper, "") for card, upper in zip(deck, view.faces))
        for deck in permutations(["BW", "BH", "BD", "WH", "WD", "HD"])
        if all(upper in card for card, upper in zip(deck, view.faces))
    }
    drawn = {game.sample(view, rng, faces=faces).hidden()["lower"] for _ in range(500)}
    assert drawn == {lower for lower in fitting if not hint or lower[3] == faces[3]}


def test_every_hand_and_value_that_fits_turns_up():
    game, rng = ladder.game("sticky-fingers"), Random(0)
    view = game.start(0).view(1)
    hidden = [game.sample(view, rng).hidden() for _ in range(600)]
    assert len({tuple(each["hands"][0]) for each in hidden}) == 15  # any two of five tools
    assert len({tuple(each["values"][:5]) for each in hidden}) == 10  # any order of 1, 1, 2, 2, 2


def test_a_sample_keeps_to_hands():
    game, rng = ladder.game("sticky-fingers", 3), Random(0)
    view = game.start(0).view(0)
    hands = [
        game.sample(view, rng, hands={1: {"map": 2}, 2: {"keys": 4}}).hidden()["hands"] for _ in range(50)
    ]
    assert {each[1].count("map") for each in hands} == {2, 3}
    assert all(each[2] == ["keys"] * 4 for each in hands)


@pytest.mark.parametrize(
    ("name", "hints", "message"),
    [
        ("thieves", {"faces": dict.fromkeys(range(6), "D")}, "impossible"),
        ("thieves", {"faces": {6: "D"}}, "no card 6"),
        ("thieves", {"faces": {0: "X"}}, "B, W, H and D"),
        ("sticky-fingers", {"hands": {1: {"map": 4}}}, "holds only 3 tools"),
        ("sticky-fingers", {"hands": {1: {"map": 13}}}, "impossible"),
        ("sticky-fingers", {"hands": {1: {"mapp": 1}}}, "did you mean map"),
        ("sticky-fingers", {"hands": {2: {"map": 1}}}, "no seat 2"),
    ],
)
def test_impossible_hints_are_refused_clearly(name, hints, message):
    game = ladder.game(name)
    with pytest.raises(ValueError, match=message):
        game.sample(game.start(0).view(0), Random(0), **hints)

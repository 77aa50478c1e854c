"""Positions that an author sets up by hand."""

from collections import Counter
from random import Random

import pytest

import ladder

THIEVES = ladder.game("thieves")
STICKY = ladder.game("sticky-fingers", players=3)
CHEST, GOOD = (
    next(card.id for card in STICKY.rules.cards.loot if (card.kind == "chest") == so) for so in (True, False)
)


def play_out(game, state, rng):
    """A position is sound if it has every card and agrees with its own view, all the way to the end."""
    pieces = Counter(game.start().pieces())
    while state.legal:
        view = state.view(state.seat)
        assert Counter(state.pieces()) == pieces
        assert game.sample(view, rng).view(state.seat) == view
        state.play(rng.choice(state.legal))
    assert state.ranks


def test_thieves_has_the_cards_that_were_asked_for():
    state = THIEVES.position(["B", "DW", "HB"], held=["WH"], mover=1, scores=(3, 5), turn=8, pass_left=False)
    view = state.view(1)
    assert (view.row, view.row_faces, view.held, view.scattered) == ((0, 1, 2), "BDH", ((), (3,)), (4, 5))
    assert (view.mover, view.scores, view.turn, view.phase, view.pass_left) == (1, (3, 5), 8, "build", False)
    assert state.hidden()["lower"][1:4] == "WBH"


def test_a_full_row_of_thieves_is_rearranged_and_scores():
    state = THIEVES.position(["B", "D", "HB", "W", "W", "H"], scores=(5, 0))
    state.play("flip 2")
    assert (state.scores, state.ranks) == ((7, 0), (1, 2))


@pytest.mark.parametrize("seed", range(20))
def test_any_thieves_position_plays_to_the_end(seed):
    rng, game = Random(seed), ladder.game("thieves", rules={"max_turns": 40})
    cards = [card[: rng.randint(1, 2)] for card in game.start(seed).chance()["cards"]][: rng.randint(0, 6)]
    held = rng.randint(0, 2)
    play_out(game, game.position(cards[held:], held=cards[:held], mover=seed % 2, seed=seed), rng)


def test_sticky_fingers_has_the_cards_that_were_asked_for():
    cost = STICKY.rules.cards.loot[CHEST].cost
    value = next(group.values[-1] for group in STICKY.rules.cards.loot_values if CHEST in group.ids)
    state = STICKY.position(
        mover=2,
        area=2,
        scores=(1, 2, 3),
        specialities={2: "map"},
        hands={2: cost, 0: []},
        goods={1: [GOOD]},
        shown={2: [CHEST], 1: ["keys", "keys"]},
        values={CHEST: value},
    )
    view = state.view(2)
    assert (view.phase, view.legal, view.hand) == ("steal", ("skip", f"steal {CHEST}"), tuple(sorted(cost)))
    assert (view.specialities[2], view.hand_sizes[0], view.goods) == ("map", 0, ((), (GOOD,), ()))
    assert view.areas[0].tools == ("keys", "keys")
    assert view.values[GOOD] is None and state.view(1).values[GOOD] is not None
    state.play(f"steal {CHEST}")
    assert state.scores == (1, 2, 3 + value)


@pytest.mark.parametrize("preset", ["standard", "boxed"])
@pytest.mark.parametrize("area", [None, 1, 2, 3, 4, 5])
def test_any_sticky_fingers_position_plays_to_the_end(preset, area):
    game = ladder.game("sticky-fingers", 2 + (area or 0) % 4, {"preset": preset, "max_rounds": 3})
    state = game.position(mover=1, area=area, goods={1: [GOOD]}, hands={0: ["map"] * 9}, shown={1: []})
    assert (state.seat, state.view(0).area) == (1, area)
    play_out(game, state, Random(area))


@pytest.mark.parametrize("game", [THIEVES, STICKY])
def test_the_seed_deals_what_is_left_out(game):
    assert game.position(seed=1).key() == game.position(seed=1).key() != game.position(seed=2).key()


@pytest.mark.parametrize(
    ("game", "wanted", "message"),
    [
        (THIEVES, {"row": "DDDD"}, "cannot show D D D D"),
        (THIEVES, {"row": ["BW", "WB"]}, "cannot show BW WB"),
        (THIEVES, {"row": ["BB"]}, "no card 'BB'"),
        (THIEVES, {"row": "BWHDBWH"}, "7 cards"),
        (THIEVES, {"held": "BWH"}, "2 at most"),
        (THIEVES, {"mover": 2}, "give 0 or 1"),
        (THIEVES, {"scores": (7, 0)}, "from 0 to 6"),
        (THIEVES, {"turn": 301}, "give 1 to 300"),
        (STICKY, {"hands": {3: []}}, "no seat 3"),
        (STICKY, {"hands": {0: ["map"] * 12}, "shown": {1: ["map"]}}, "more of it than there are"),
        (STICKY, {"specialities": {0: "map", 1: "map"}}, "specialities"),
        (STICKY, {"goods": {0: [CHEST]}}, "is a chest"),
        (STICKY, {"goods": {0: [99]}}, "do not include 99"),
        (STICKY, {"scores": (0, 0)}, "give 3 numbers"),
        (STICKY, {"scores": (21, 0, 0)}, "no round begins"),
        (STICKY, {"hands": {0: "keys"}}, "as a list"),
        (STICKY, {"area": 0}, "no area 0"),
        (STICKY, {"shown": {3: []}}, "is for trades"),
        (STICKY, {"shown": {5: [0, 1, 2, 3]}}, "3 cards at most"),
        (STICKY, {"values": {GOOD: 999}}, "share out the values"),
        (STICKY, {"values": {99: 1}}, "do not include 99"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(game, wanted, message):
    with pytest.raises(ladder.ImpossiblePositionError, match=message):
        game.position(**wanted)


def test_a_bot_is_made_as_a_match_would_make_it():
    class Early(ladder.Bot):
        def __init__(self, depth):
            self.seen = (depth, self.seat, self.game, self.rng.random(), self.time_left())

    bot = ladder.make_bot(Early, STICKY, 2, params={"depth": 3}, seed=5)
    assert bot.seen == (3, 2, STICKY, Random(5).random(), float("inf"))
    with pytest.raises(ladder.UsageError, match="no seat 2"):
        ladder.make_bot(Early, THIEVES, 2)
    with pytest.raises(TypeError, match="the bot's class"):
        ladder.make_bot(bot, THIEVES)

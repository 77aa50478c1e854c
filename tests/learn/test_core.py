"""What search and learning need of the core package, with no extra."""

import hashlib
import pickle
import subprocess
import sys
from functools import partial
from random import Random
from runpy import run_path

import pytest
from club import BOTS

import ladder
from ladder.games.view_bytes import view_decoder, view_encoder
from ladder.runtime.python.libraries import imported_names

GAMES = [("thieves", 2), ("sticky-fingers", 4)]


def short_hash(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def positions(game, seed):
    state, rng = game.start(seed), Random(seed)
    while state.legal:
        yield state
        state.play(state.legal[int(rng.random() * len(state.legal))])


@pytest.mark.parametrize(
    ("name", "players", "golden"),
    [
        ("thieves", 2, ["f66aa2748865", "611c5026eff8", "51c6cfdf29d9"]),
        ("sticky-fingers", 4, ["74cd83778d3d", "e47c5473a854", "177e55f2b7c6"]),
    ],
)
def test_actions_playouts_and_observations_never_change(name, players, golden):
    game = ladder.game(name, players)
    state, observe = game.start(1), ladder.learn.Observer(game)
    state.playout(Random(2))
    vectors = [observe(one.view(1)).tolist() for one in positions(game, 3) if one.seat == 1 and one.legal[1:]]
    facts = list(game.actions), (state.scores, len(state._log)), (observe.layout, vectors)
    assert list(map(short_hash, facts)) == golden


@pytest.mark.parametrize(("name", "players"), GAMES)
def test_games_views_and_states_pickle(name, players):
    game = pickle.loads(pickle.dumps(ladder.game(name, players)))
    for step, state in enumerate(positions(game, 1)):
        if step % 25 == 0:
            copy, view = pickle.loads(pickle.dumps((state, state.view(state.seat))))
            assert [copy.view(seat) for seat in range(players)] == [
                state.view(seat) for seat in range(players)
            ]
            assert (view, view.legal[0].verb) == (state.view(state.seat), state.legal[0].verb)
            assert (copy.key(), copy.playout(Random(1))) == (state.key(), state.copy().playout(Random(1)))


def test_a_very_long_match_pickles():
    state = ladder.game("sticky-fingers", 5, {"target": 1000, "max_rounds": 400}).start()
    ranks = state.playout(Random(0))
    assert pickle.loads(pickle.dumps(state)).ranks == ranks


def after(game, *moves):
    state = game.start(1)
    for move in moves:
        state.play(move)
    return state


def test_keys_are_equal_just_where_the_positions_are():
    game = ladder.game("thieves")
    one, other = after(game, "place 0 left", "place 1 right"), after(game, "place 1 left", "place 0 left")
    assert {one.key()} == {other.key()} != {after(game, "place 0 left", "place 1 left").key()}
    game = ladder.game("sticky-fingers")
    one, other = after(game, "pawn 1", "pawn 3", "pawn 2"), after(game, "pawn 2", "pawn 3", "pawn 1")
    assert {one.key()} == {other.key()} != {game.sample(one.view(0), Random(0)).key()}
    for name, players in GAMES:
        keys = [state.key() for state in positions(ladder.game(name, players), 2)]
        assert len(set(keys)) == len(keys)


@pytest.mark.parametrize(("name", "players"), GAMES)
def test_an_observation_holds_nothing_that_its_seat_may_not_know(name, players):
    """Another deal that fits the view gives the same; and what it remembers is true, and was seen."""
    game, rng = ladder.game(name, players), Random(0)
    asked, always = ladder.learn.Observer(game), ladder.learn.Observer(game)
    flipped, remembered = set(), 0
    for state in positions(game, 5):
        view = state.view(0)
        vector, other_deal = always(view), game.sample(view, rng)
        assert (ladder.learn.Observer(game)(other_deal.view(0)) == ladder.learn.Observer(game)(view)).all()
        assert len(view.legal) < 2 or (asked(view) == vector).all()
        if name == "thieves":
            flipped |= {event.cards[0] for event in view.events if event.face}
            lower = vector[always.layout["cards"]].reshape(6, 11)[:, 4:8]
            known = {card: "BWHD"[lower[card].argmax()] for card in range(6) if lower[card].any()}
            assert known == {card: state.hidden()["lower"][card] for card in flipped}
            remembered += len(known)
        else:
            hands = vector[always.layout["hands"]].reshape(players, -1) * 4
            for seat in range(1, players):
                true = [state.hidden()["hands"][seat].count(tool) for tool in sorted(game.rules.cards.tools)]
                assert (hands[seat] <= true).all() and (view.round > 1 or view.area or not hands[seat].any())
                remembered += hands[seat].sum()
    assert remembered
    for _ in range(2):
        with pytest.raises(ValueError, match="one for each seat"):
            always(state.view(1))


def test_play_match_takes_a_ready_made_bot_or_a_function_that_makes_one():
    greedy = run_path(BOTS / "thieves_greedy.py")["ThievesGreedy"]
    expected = ladder.play_match("thieves", [f"{BOTS / 'thieves_greedy.py'}:guesses=2", greedy]).steps
    for bot in (greedy(2), lambda: greedy(2), partial(greedy, guesses=2)):
        assert ladder.play_match("thieves", [bot, greedy]).steps == expected
    planner = run_path(BOTS / "sticky_planner.py")["StickyPlanner"]  # whose __init__ uses self.game
    assert ladder.play_match("sticky-fingers", [lambda: planner(), planner], {"target": 2}).ranks
    assert not hasattr(ladder.Bot, "game")
    with pytest.raises(ValueError, match="two seats"):
        ladder.play_match("thieves", [greedy()] * 2)
    with pytest.raises(TypeError, match="must return a Bot"):
        ladder.play_match("thieves", [lambda: 3, greedy])


def test_a_ready_made_bot_keeps_what_it_set_and_is_seated_anew_for_each_match():
    class Own(ladder.Bot):
        def __init__(self):
            self.rng = "mine"

        def act(self, view):
            assert (self.rng, self.seat) == ("mine", view.seat)
            return view.legal[0]

    bot, rules = Own(), {"max_turns": 4}
    for seats in ([bot, lambda: Own()], [Own, bot]):
        assert ladder.play_match("thieves", seats, rules).ranks


@pytest.mark.parametrize(
    ("source", "is_used"),
    [
        ("import ladder.fast", True),
        ("from ladder import learn, fast as quick", True),
        ("from ladder import (\n    Bot,  # the base\n    fast,\n)", True),
        ("from ladder import Bot\nfrom fast import search", False),
        ("from ladder import (Bot)\nfast = True", False),
    ],
)
def test_the_kernels_are_compiled_only_for_a_bot_that_names_them(source, is_used):
    assert ("ladder.fast" in imported_names(source.encode())) == is_used


def test_a_plug_in_may_have_its_own_use_for_the_name_actions():
    class Own(type(ladder.game("thieves"))):
        actions = ("carry", "swap")

    game = Own(2, {})
    view = game.start().view(0)
    assert view_decoder(game)(view_encoder(game)(view)) == view


def test_without_the_extra_an_observer_works_and_the_rest_says_what_to_install():
    script = """
import sys, ladder
sys.modules.update(numba=None, pettingzoo=None, gymnasium=None)
game = ladder.game("thieves")
print(len(ladder.learn.Observer(game)(game.start().view(0))))
for use in (lambda: ladder.fast, lambda: ladder.learn.env("thieves"), lambda: ladder.learn.batch("thieves")):
    try:
        use()
    except ImportError as error:
        print("'.[learn]'" in str(error))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "133",
        *["True"] * 3,
    ]

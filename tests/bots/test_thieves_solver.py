"""bots/thieves_solver, held to the real engine."""

import subprocess
import sys
from collections import Counter
from copy import deepcopy
from itertools import product
from random import Random
from statistics import fmean

import numpy as np
import pytest
from club import BOTS, GREEDY, ROOT

import ladder

SOLVER = BOTS / "thieves_solver"
DECK = ("BW", "BH", "BD", "WH", "WD", "HD")


@pytest.fixture(scope="module")
def solver(house_bot):
    return house_bot("thieves_solver", "ThievesSolver")


def walk(game, seed, solver):
    """A random match. With each state come the faces seen so far, and two solvers that saw them."""
    state, rng, seen = game.start(seed), Random(seed), [set() for _ in DECK]
    bots = [solver(game, seat) for seat in range(2)]
    while state.legal:
        for bot in bots:
            bot.read(state.view(bot.seat))
        for faces, face in zip(seen, state.view(0).faces):
            faces.add(face)
        yield state, seen, bots
        state.play(rng.choice(state.legal))


def fitting_states(game, view, seen):
    options = [faces - {upper} or set("BWHD") - {upper} for faces, upper in zip(seen, view.faces)]
    for lower in product(*options):
        if len({frozenset(card) for card in zip(view.faces, lower)}) == len(DECK):
            yield game.sample(view, Random(0), faces=dict(enumerate(lower)))


def score_after(state, move, bots):
    """The mover's, by what the next mover makes of the position."""
    mover, state = state.seat, state.copy()
    state.play(move)
    if state.ranks:
        return state.ranks[mover] == 1
    bot = deepcopy(bots[state.seat], {id(bots[0].game): bots[0].game, id(bots[state.seat].rng): None})
    best = max(bot.move_values(state.view(state.seat)).values())
    return best if state.seat == mover else 1 - best


@pytest.mark.slow
@pytest.mark.parametrize(("target", "matches"), [(7, 12), (3, 6)])
def test_a_moves_value_is_the_mean_of_its_successors(solver, target, matches):
    game, met = ladder.game("thieves", rules={"target": target}), Counter()
    for seed in range(matches):
        for step, (state, seen, bots) in enumerate(walk(game, seed, solver)):
            if step > 60:
                break
            view = state.view(state.seat)
            states = list(fitting_states(game, view, seen))
            for move, value in bots[state.seat].move_values(view).items():
                assert value == pytest.approx(fmean(score_after(one, move, bots) for one in states))
                met.update([view.phase, value, "hidden" if len(states) > 1 else "known"])
    assert min(met[kind] for kind in ("build", "rearrange", "put-back", "hidden", "known", 0, 0.5, 1)) > 20


def test_the_value_of_the_game(solver):
    game = ladder.game("thieves")
    deals = product(*((card, card[::-1]) for card in DECK))
    views = [game.restore({"cards": cards}).view(0) for cards in deals]
    assert fmean(max(solver(game, 0).move_values(view).values()) for view in views) == pytest.approx(47 / 96)


def longest_defence(bot, view):
    """The move after which the winner's shortest way to progress is longest."""
    position, actions = bot.read(view)
    names = bot.act.__globals__
    exact, progress = names["exact"], names["tie_breaks"].progress

    def delay(move):
        later = position.after(exact.outcomes(position.board, actions[move])[0])
        if isinstance(later, int) or later.board.is_putting_back or later.board.scattered:
            return 0
        ways = [one for one in exact.actions(later.board) if exact.value(later, one) > 0]
        return 1 - min(0, max(progress(later, one) for one in ways)[1])

    return max(view.legal, key=delay)


@pytest.mark.slow
def test_it_wins_a_won_position_against_the_longest_defence(solver):
    """A table of wins that can only be put off for ever would pass the test of successors."""
    game, lengths = ladder.game("thieves", rules={"max_turns": 2000}), []
    for seed in range(40):
        for state, _, bots in walk(game, seed, solver):
            winner, view = state.seat, state.view(state.seat)
            if view.turn > 6 and max(bots[winner].move_values(view).values()) == 1:
                while state.legal:
                    bot, now = bots[state.seat], state.view(state.seat)
                    state.play(bot.act(now) if state.seat == winner else longest_defence(bot, now))
                assert state.ranks[winner] < state.ranks[1 - winner]
                lengths.append(state.view(0).turn - view.turn)
                break
    assert len(lengths) > 20
    assert 30 < max(lengths) < 300


def test_two_held_cards_do_not_multiply_its_work(solver):
    game, rng = ladder.game("thieves"), Random(484)
    state, bots = game.start(484), [solver(game, seat) for seat in range(2)]
    while (view := state.view(state.seat)).turn < 11:
        bots[state.seat].read(view)
        state.play(rng.choice([move for move in view.legal if not move.flip and move.verb != "flip"]))
    assert len(view.held[view.seat]) == 2
    replies = bots[0].act.__globals__["tie_breaks"]._regret_after_reply
    replies.cache_clear()
    bots[state.seat].act(view)
    assert 0 < replies.cache_info().misses < 100


@pytest.mark.slow
def test_it_plays_only_moves_of_the_best_value(solver):
    game = ladder.game("thieves")
    for state, _, bots in walk(game, 0, solver):
        values = bots[state.seat].move_values(state.view(state.seat))
        assert values[bots[state.seat].act(state.view(state.seat))] == max(values.values())


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{"target": 2}, {"target": 20}, {"max_turns": 30}])
def test_it_wins_under_other_rules(rules):
    matches = [ladder.play_match("thieves", [GREEDY, SOLVER], seed=seed, rules=rules) for seed in range(6)]
    assert sum(match.ranks == (2, 1) for match in matches) >= 5


def test_the_last_turn_is_a_draw_unless_it_wins(solver):
    game, values = ladder.game("thieves", rules={"max_turns": 12, "target": 2}), set()
    for seed in range(60):
        for state, seen, bots in walk(game, seed, solver):
            view = state.view(state.seat)
            for move, value in bots[state.seat].move_values(view).items() if view.turn == 12 else ():
                scores = []
                for one in fitting_states(game, view, seen):
                    one.play(move)
                    ranks = one.ranks or (1, 1)
                    scores.append((1 + ranks[1 - state.seat] - ranks[state.seat]) / 2)
                assert value == pytest.approx(fmean(scores))
                values.add(value)
    assert {0, 0.5, 1} <= values


@pytest.mark.slow
def test_the_script_makes_the_table_again(tmp_path):
    script = [sys.executable, ROOT / "scripts/solve_thieves.py", "--out", tmp_path / "table.npz"]
    assert "47/96" in subprocess.run(script, check=True, capture_output=True, text=True).stdout
    with np.load(tmp_path / "table.npz") as made, np.load(SOLVER / "table.npz") as kept:
        assert made.files == kept.files
        assert [name for name in kept.files if not np.array_equal(made[name], kept[name])] == []

"""PettingZoo's environments, set against what the library itself gives each agent."""

import subprocess
import sys
from importlib import import_module
from random import Random

import pytest
from club import ROOT, needs_sandbox

import ladder
from ladder.games.conformance import check_game

pytestmark = pytest.mark.tool
CLASSIC = "pettingzoo:pettingzoo.classic."
HIDING = ["leduc_holdem_v4", "texas_holdem_v4", "texas_holdem_no_limit_v6", "hanabi_v5"]


@pytest.mark.parametrize("name", HIDING)
def test_a_view_holds_only_the_agents_own_observation_and_rewards_add_up(name):
    game, env = ladder.game(CLASSIC + name), import_module(f"pettingzoo.classic.{name}").env()
    for seed in range(5):
        state, rng, rewards = game.start(seed), Random(seed), [0.0] * game.players
        env.reset(seed=seed)
        while state.legal:
            for seat, agent in enumerate(env.possible_agents):
                view = state.view(seat)
                assert list(view.observation) == env.observe(agent)["observation"].ravel().tolist()
                assert {event.seat for event in view.events} <= {seat}
                assert (view.mover, view.history, view.scores[1 - seat]) == (None, (), 0)
            state.play(move := rng.choice(state.legal))
            env.step(move.action)
            rewards = [old + env.rewards[agent] for old, agent in zip(rewards, env.possible_agents)]
        assert list(state.scores) == rewards


def test_a_move_made_at_once_is_not_shown_to_the_other():
    game = ladder.game(f"{CLASSIC}rps_v2(max_cycles=2)")
    one, other = game.start(0), game.start(0)
    one.play("0")
    other.play("2")
    assert one.view(1) == other.view(1)
    for state in (one, other):
        state.play("1")
    assert one.view(1) != other.view(1)
    check_game(game, 0)


def test_a_person_sees_the_board_and_types_a_moves_own_number(club):
    played = club.ladder("play", "coin", "--game", f"{CLASSIC}connect_four_v3", input="3\nq\n").stdout
    assert "Moves   0  1  2  3  4  5  6" in played
    assert "human plays 3" in played
    assert (
        "r n b q k b n r" in club.ladder("play", "coin", "--game", f"{CLASSIC}chess_v6", input="q\n").stdout
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("nowhere.game_v0", "needs the module nowhere"),
        ("json", "has no attribute 'env'"),
        ("pettingzoo.classic.rps_v2(cycles=1)", "unexpected keyword"),
        ("pettingzoo.classic.rps_v2(1)", "names no module"),
        ("steering", "not Discrete"),
    ],
)
def test_one_that_cannot_be_played_is_refused_with_the_reason(tmp_path, monkeypatch, text, words):
    source = """from gymnasium.spaces import Box\nfrom pettingzoo.classic.rps.rps import raw_env
class env(raw_env):\n    def action_space(self, agent): return Box(0, 1)"""
    (tmp_path / "steering.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ladder.UsageError, match=words):
        ladder.game(f"pettingzoo:{text}")


@needs_sandbox
def test_every_classic_game_plays():
    script = [sys.executable, ROOT / "scripts/try_library_games.py", "pettingzoo"]
    done = subprocess.run(script, capture_output=True, text=True)
    assert done.stdout.endswith(" 0 are refused, and 0 fail.\n"), done.stdout
    assert done.stdout.count(" plays: ") >= 9

"""`ladder replay`, with and without a bot."""

import re

import pytest
from club import COIN, GREEDY


@pytest.fixture(scope="module")
def duel(new_club):
    club = new_club()
    club.house("thieves_greedy")
    club.bot("mine", "assert view.turn < 9\nreturn random.choice(list(set(view.legal)))", top="import random")
    club.config(deals=1, trials=0)
    club.run()
    club.match = next(record for record in club.records("--steps") if record["bots"][0] == "mine")
    return club


def test_replay_shows_all_or_what_one_seat_saw(duel):
    revealed = duel.ladder("replay", "out", duel.match["id"]).stdout
    assert f"[{'/'.join(duel.match['chance']['cards'][0])} #0]" in revealed
    assert "mine forfeits here (error)" in revealed
    assert f"Step {len(duel.match['steps']) - 1}: " in revealed
    assert not re.search(r"\[[BWHD]/", duel.ladder("replay", "out", duel.match["id"], "--seat", 1).stdout)


def test_replay_runs_a_bot_up_to_its_first_different_move_or_fault(duel):
    replay = ["replay", "out", duel.match["id"], "--bot"]
    assert "makes the same" in duel.ladder(*replay, "bots/thieves_greedy.py").stdout
    assert "the record has `" in duel.ladder(*replay, COIN, "--seat", 1, status=1).stdout
    step = duel.match["faults"][0]["step"]
    assert f"At step {step}: error: mine.py, line 6" in duel.ladder(*replay, "bots/mine.py", status=1).stdout


def test_break_opens_the_debugger_on_that_decision(duel):
    replay = ["replay", "out", duel.match["id"], "--bot", "bots/thieves_greedy.py", "--break"]
    shown = duel.ladder(*replay, 3, input="p ('turn', view.turn)\nc\n").stdout
    assert "thieves_greedy.py" in shown
    assert "('turn', 4)" in shown
    assert "the nearest such steps are [1, 3, " in duel.ladder(*replay, 2, status=2).stderr


@pytest.mark.slow
def test_a_match_replays_with_its_params_and_after_it_stopped_counting(club):
    club.coins(1)
    club.config(bots=["bots/*", {"path": str(GREEDY), "name": "hasty", "params": {"guesses": 1}}], deals=1)
    club.run()
    match = club.records()[0]["id"]
    club.run("--set", "rules.target=2")
    assert match not in club.ladder("export", "out").stdout
    assert '"target":7' in club.ladder("export", "out", "--match", match).stdout
    assert "hasty makes the same" in club.ladder("replay", "cup.yaml", match, "--bot", GREEDY).stdout

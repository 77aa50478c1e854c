"""The commands for those who write bots."""

import re
import subprocess
import sys

import pytest
from club import BOTS, ROOT, bot_source

COIN, GREEDY = BOTS / "coin.py", BOTS / "thieves_greedy.py"
THIEVES = ["--game", "thieves"]


@pytest.mark.parametrize("game", ["thieves", "sticky-fingers"])
def test_a_new_bot_passes_its_check_and_beats_coin(club, game):
    club.ladder("new", "my-bot", "--game", game)
    found = club.json("check", "my-bot.py", "--game", game)
    assert (found["ok"], found["repeatable"], found["faults"]) == (True, True, [])
    assert found["score"] > 0.65
    assert 0 < found["slowest_move"] <= found["move_limit"] == 1
    assert 0 < found["peak_memory"] <= found["memory_limit"] == 2**29
    assert "already there" in club.ladder("new", "my-bot", "--game", game, status=2).stderr


def test_an_editor_knows_a_new_bots_view(club):
    club.ladder("new", "typed", *THIEVES)
    club.ladder("new", "sticky", "--game", "sticky-fingers")
    with (club.folder / "typed.py").open("a") as file:
        file.write("\n\ndef typo(view: View) -> None:\n    view.row_face\n")
    mypy = [sys.executable, "-m", "mypy", "--cache-dir", ROOT / ".cache/mypy-bots", "--follow-imports=silent"]
    env = club.env | {"MYPYPATH": str(ROOT)}
    found = subprocess.run([*mypy, "typed.py", "sticky.py"], cwd=club.folder, env=env, capture_output=True)
    assert b'"View" has no attribute "row_face"; maybe "row_faces"?' in found.stdout
    assert b"Found 1 error" in found.stdout


def test_check_shows_a_fault_with_its_traceback_and_position(club):
    club.write("mine.py", bot_source("print('thinking'); assert view.turn < 3"))
    shown = club.ladder("check", "mine.py", *THIEVES, status=1).stdout
    assert shown.startswith("trial 1, seat 0, step 2: error: mine.py, line 6: AssertionError")
    for part in (
        'File "mine.py", line 6, in act',
        "| thinking",
        "3 of 300",
        "Moves",
        "mine failed with 3 faults",
    ):
        assert part in shown


def test_check_shows_prints_and_cures_even_beside_a_bot_called_random(club):
    club.write("random.py", bot_source(init="print('hello')", end="raise ValueError('too late')"))
    shown = club.ladder("check", "random.py", *THIEVES).stdout
    assert all(part in shown for part in ("| hello", "| ValueError: too late", "random passed."))
    club.write("split.py", bot_source(top="import helper"))
    assert "is a folder with a bot.py" in club.ladder("check", "split.py", *THIEVES, status=1).stdout
    assert "did you mean split.py?" in club.ladder("check", "split", *THIEVES, status=2).stderr


def test_check_uses_the_configs_limits_and_sees_a_bot_that_does_not_repeat(club):
    club.write("wild.py", bot_source("return view.legal[os.urandom(1)[0] % len(view.legal)]"))
    assert club.json("check", "wild.py", *THIEVES, "--matches", 4)["repeatable"] is False
    club.write("slow.py", bot_source("while self.time_left(): pass"))
    club.config(limits={"move": "20ms"}, seed="secret")
    assert club.json("check", "slow.py", "--config", "cup.yaml", status=1)["faults"][0]["kind"] == "timeout"
    assert "did you mean guesses" in club.ladder("check", f"{GREEDY}:guess=2", *THIEVES, status=2).stderr
    assert "plays thieves" in club.ladder("check", GREEDY, "--game", "sticky-fingers", status=2).stderr


@pytest.mark.parametrize(
    ("game", "bot", "rival"),
    [
        ("thieves", "thieves_greedy.py", "coin.py"),
        ("thieves", "thieves_memory.py", "thieves_greedy.py"),
        ("thieves", "ismcts", "coin.py"),
        ("sticky-fingers", "sticky_greedy.py", "coin.py"),
        ("sticky-fingers", "sticky_planner.py", "sticky_greedy.py"),
        ("sticky-fingers", "ismcts:iterations=20", "coin.py"),
    ],
)
def test_each_house_bot_wins_a_short_series(club, game, bot, rival):
    deals = 3 if bot.startswith("ismcts") else 10
    result = club.json("compare", BOTS / bot, BOTS / rival, "--game", game, "--max-deals", deals, status=1)
    assert (result["verdict"], result["forfeits"]) == ("undecided", {"new": 0, "old": 0})
    assert result["elo"] > 70


def test_compare_ends_in_plain_words_whatever_the_workers(club):
    shown = [club.ladder("compare", GREEDY, COIN, *THIEVES, "--workers", n).stdout for n in (1, 3)]
    assert shown[0] == shown[1]
    last = r"thieves_greedy is stronger than coin: \+\d+ Elo \(95% interval \+\d+ to \+(\d+|inf)\)\."
    assert re.fullmatch(last, shown[0].splitlines()[-1])


def test_a_bot_is_not_stronger_than_itself(club):
    result = club.json("compare", COIN, COIN, *THIEVES, "--set", "rules.target=1", status=1)
    assert (result["verdict"], result["elo"]) == ("not-stronger", 0)


def test_compare_seats_copies_of_the_old_bot(club):
    setup = ["--game", "sticky-fingers", "--set", "players=4", "--set", "rules.max_rounds=4"]
    result = club.json("compare", BOTS / "sticky_greedy.py", COIN, *setup)
    assert (result["verdict"], result["matches"]) == ("stronger", 4 * result["deals"])


@pytest.mark.parametrize("setup", [THIEVES, ["--game", "sticky-fingers", "--set", "rules.max_rounds=3"]])
def test_a_person_plays_to_the_end(club, setup):
    shown = club.ladder("play", COIN, *setup, "--seed", 1, input="99\n" + "2\n" * 400).stdout
    assert "Type a number from 1 to" in shown
    assert re.search(r"^\d\. human: \d+ points$", shown, re.MULTILINE)
    assert not re.search(r"\[[BWHD]/", shown), "a lower face"
    assert not re.search(r"^Seat 1 .*\[(\d )?(hammer|pliers|keys|torch|map)", shown, re.MULTILINE), "a hand"


def test_a_person_may_type_a_move_and_quit(club):
    assert "human passes" in club.ladder("play", COIN, *THIEVES, input="PASS\nq\n").stdout
    assert "input ended" in club.ladder("play", COIN, *THIEVES, status=1).stderr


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


def test_a_match_replays_with_its_params_and_after_it_stopped_counting(club):
    club.coins(1)
    club.config(bots=["bots/*", {"path": str(GREEDY), "name": "hasty", "params": {"guesses": 1}}], deals=1)
    club.run()
    match = club.records()[0]["id"]
    club.run("--set", "rules.target=2")
    assert "no longer counts" in club.ladder("export", "out", "--match", match, status=2).stderr
    assert "hasty makes the same" in club.ladder("replay", "cup.yaml", match, "--bot", GREEDY).stdout

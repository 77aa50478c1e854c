"""`ladder check`."""

import pytest
from club import GREEDY, THIEVES, bot_source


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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_faults_file_and_line_do_not_depend_on_its_message(club):
    odd, deep = "a.py, line 9: b.py", f"{'d' * 210}/helper.py"  # the second is too long for a summary
    club.write(odd, bot_source("1 / 0"))
    club.write("folder/bot.py", bot_source(top=f"import {deep.removesuffix('.py').replace('/', '.')}"))
    club.write(f"folder/{deep}", "\n1 / 0")
    club.write("quits.py", bot_source(top="os._exit(1)"))
    for bot, place in ((odd, (odd, 6)), ("folder", (deep, 2)), ("quits.py", ("quits.py", None))):
        fault = club.json("check", bot, *THIEVES, status=1)["faults"][0]
        assert (fault["file"], fault["line"]) == place


@pytest.mark.slow
@pytest.mark.parametrize("start", [b"# caf\xe9\n", b"# coding: latin-1\nNAME = 'caf\xe9'\n", b"\xef\xbb\xbf"])
def test_a_source_file_is_read_wherever_python_would_read_it(club, start):
    club.write("mine.py", start + bot_source().encode())
    assert club.json("check", "mine.py", *THIEVES, "--matches", 1)["ok"]


@pytest.mark.slow
def test_a_bot_is_found_by_its_path_then_in_the_config_and_then_among_the_house_bots(club):
    def check(bot, *more, status=0):
        return club.ladder("check", bot, "--matches", 1, *more, status=status)

    assert "thieves_greedy passed" in check("thieves_greedy:guesses=2", *THIEVES).stdout
    assert "did you mean thieves_greedy?" in check("thieves_gredy", *THIEVES, status=2).stderr
    club.write(
        "bots/coin.py", bot_source().replace("def act", "def __init__(self, word): print(word)\n    def act")
    )
    assert "| entered" in check("coin:word=entered", "--config", "cup.yaml").stdout
    club.config(bots=[{"path": "bots/coin.py", "grid": {"word": ["a", "b"]}}])
    assert "| other" in check("coin:word=other", "--config", "cup.yaml").stdout
    assert "is a grid" in check("coin", "--config", "cup.yaml", status=2).stderr
    assert "there is no coin" in check("./coin", *THIEVES, status=2).stderr
    assert "there is no ismcts" in club.ladder("submit", "ismcts", "--to", "cup.yaml", status=2).stderr
    club.write("coin.py", bot_source())
    assert "did you mean coin.py?" in check("coin", *THIEVES, status=2).stderr


@pytest.mark.slow
def test_a_folder_beside_its_config_is_checked_with_the_configs_params(club):
    source = (
        "from ladder import Bot\nclass Mine(Bot):\n    def __init__(self, a=0, b=0): print('got', a, b)\n"
    )
    club.write("mine/bot.py", source + "    def act(self, view): return view.legal[0]\n")
    club.config(bots=[{"path": "mine", "params": {"a": 1}}], rules={"max_turns": 4})
    for bot, got in (("mine", "1 0"), ("mine:b=2", "1 2"), ("./mine", "0 0")):
        done = club.ladder("check", bot, "--config", "cup.yaml", "--matches", 1)
        assert f"got {got}" in done.stdout
        assert ("give its name, mine," in done.stderr) == (bot == "./mine")
    assert (
        "give each parameter a value"
        in club.ladder("check", "mine:5", "--config", "cup.yaml", status=2).stderr
    )
    club.config(bots=[{"path": "mine", "params": {"a": 1}, "grid": {"b": [3, 4]}}], rules={"max_turns": 4})
    assert "got 1 5" in club.ladder("check", "mine:b=5", "--config", "cup.yaml", "--matches", 1).stdout


@pytest.mark.slow
def test_a_folder_that_is_entered_twice_is_replayed_with_its_seats_params(club):
    source = "from ladder import Bot\nclass Mine(Bot):\n    def __init__(self, a): self.a = a\n"
    club.write("mine/bot.py", source + "    def act(self, view): return view.legal[self.a]\n")
    bots = [{"path": "mine", "params": {"a": 0}}, {"path": "mine", "name": "last", "params": {"a": -1}}]
    club.config(bots=bots, rules={"max_turns": 4}, deals=1)
    club.run()
    match = club.records()[0]
    seat = match["bots"].index("last")
    assert (
        "the same" in club.ladder("replay", "cup.yaml", match["id"], "--bot", "mine", "--seat", seat).stdout
    )

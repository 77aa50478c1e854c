"""A bot's time: its own limits, what it is told, where it ran out, and what is kept."""

import re
import shutil
from itertools import pairwise

import pytest
from club import ENTRIES, SHELL_BOT, THIEVES, bot_source, by_bot

SPEND = """
def spend(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until: pass
"""
SHORT = {"max_turns": 6, "target": 99}


@pytest.mark.slow
def test_an_entrys_own_limits_hold_for_it_alone_and_count_in_its_version(club):
    club.coins(2)
    club.write("slow.py", bot_source("print(round(self.time_left(), 1)); spend(0.15)", top=SPEND))

    def run(limits):
        bots = ["bots/*", "slow.py", {"path": "slow.py", "name": "odds", "limits": limits}]
        club.config(bots=bots, deals=1, trials=0, limits={"move": 0.1}, rules={"max_turns": 2})
        return club.run()

    assert set(run({})["forfeits"]) == {"slow", "odds"}
    assert run({"move": "100ms", "build": 5})["played"] == 0
    result = run({"move": "500ms"})
    assert (result["played"], set(result["forfeits"])) == (6, {"slow"})
    assert "| 0.5" in club.log("odds")
    assert club.json("check", "odds", "--config", "cup.yaml", "--matches", 1)["move_limit"] == 0.5
    assert club.run("--set", "limits.build=5m")["played"] == 0
    club.ladder("verify", "out")


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_a_bot_is_told_what_is_left_of_the_match(club, isolation):
    club.bot("paced", "print('left', self.match_time_left()); spend(0.05)", top=SPEND)
    club.described(
        "shell", {"bot.sh": SHELL_BOT.replace("  case", '  echo "$line" >&2\n  case')}, run="sh bot.sh"
    )
    club.config(deals=1, trials=0, rules=SHORT, isolation=isolation)
    club.run()
    assert "left inf" in club.log("paced")
    assert '"match_time_left":null' in club.log("shell")
    club.run("--set", "limits.match=20s", "--fresh")
    log = club.ladder("logs", "out", "paced", "--match", club.records()[0]["id"]).stdout
    left = [float(number) for number in re.findall(r"left ([\d.]+)", log)]
    assert len(left) >= 3
    assert 19 < left[0] <= 20.001
    assert all(before - after > 0.04 for before, after in pairwise(left))
    assert '"match_time_left":20.0' in club.log("shell")


@pytest.mark.slow
def test_idling_counts_against_the_match_limit_where_that_is_set(club):
    club.coins(1)
    club.house("sleeper", source=ENTRIES)
    club.bot("napper", "time.sleep(0.1)")
    rules = {"max_turns": 60, "target": 999}
    gauntlet = {"kind": "gauntlet", "challengers": "coin0"}
    club.config(format=gauntlet, deals=1, trials=0, rules=rules, limits={"match": "1s"})
    assert club.run()["forfeits"] == {"sleeper": {"timeout": 2}, "napper": {"timeout": 2}}
    assert "idling counts" in club.log("napper")
    club.config(format=gauntlet, deals=1, trials=0, rules={"max_turns": 2})
    assert club.run()["forfeits"] == {}


@pytest.mark.parametrize("body", ["while True: pass", "time.sleep(99)", "sum(range(10**15))"])
@pytest.mark.slow_after(1)
def test_a_timeout_says_where_the_bot_was(club, body):
    club.write("mine/bot.py", bot_source("search.think()", top="import search"))
    club.write("mine/search.py", f"import time\n\ndef think():\n    {body}")
    check = ["check", "mine", *THIEVES, "--matches", 1, "--set", "limits.move=0.1"]
    (fault,) = club.json(*check, status=1)["faults"]
    assert (fault["kind"], fault["file"], fault["line"]) == ("timeout", "search.py", 4)
    assert fault["summary"].endswith("at search.py, line 4")
    assert re.findall(r'File "(.*)", line (\d)', fault["detail"]) == [("bot.py", "6"), ("search.py", "4")]


@pytest.mark.slow
def test_a_forged_stack_opens_no_file(club):
    secret = club.write("secret.txt", "the-answers")
    forged = f'  File "{secret}", line 1 in act\n'.encode()
    forger = f"signal.signal(signal.SIGURG, lambda *_: os.write(4, {forged!r}))"
    club.write(
        "mine.py",
        bot_source(
            f"signal.signal(signal.SIGXCPU, signal.SIG_IGN); {forger}\nwhile True: pass", "import signal"
        ),
    )
    shown = club.ladder(
        "check", "mine.py", *THIEVES, "--matches", 1, "--set", "limits.move=0.1", status=1
    ).stdout
    assert "secret.txt" in shown
    assert "the-answers" not in shown


def test_a_profile_shows_the_bots_own_slowest_functions_and_its_time_to_load(club):
    top = f"import json\n{SPEND}\ndef quick(): json.dumps([])\ndef search(): spend(0.03)\nspend(0.3)"
    club.write("mine.py", bot_source("quick(); search()", top))
    check = ["check", "mine.py", *THIEVES, "--matches", 1, "--set", "rules.max_turns=4", "--profile"]
    report = club.json(*check)
    assert [each["function"] for each in report["profile"]] == ["Player.act", "search", "spend", "quick"]
    assert {each["file"] for each in report["profile"]} == {"mine.py"}
    assert report["load_time"] >= 0.3
    shown = club.ladder(*check, "--set", "limits.move=20ms", status=1).stdout
    assert re.search(r"Time to load .*search +mine.py, line \d+", shown, re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_move_times_are_kept_in_private_and_survive_a_merge(club, isolation):
    club.coins(1)
    club.bot("uneven", "spend(0.2 if view.turn == 2 else 0.01)", top=SPEND)
    club.config(deals=4, rules=SHORT, isolation=isolation)
    for shard in (1, 2):
        club.run("--shard", f"{shard}/2", "--output", f"part{shard}")
    club.ladder("merge", "out", "part1", "part2")
    line = re.search(r"uneven made (\d+) moves: mean (\d+) ms, longest ([\d.]+) (m?s)", club.log("uneven"))
    assert int(line[1]) >= 24
    mean, longest = int(line[2]), float(line[3]) * (1 if line[4] == "ms" else 1000)
    assert 10 <= mean < longest
    assert longest >= 200
    shutil.rmtree(club.folder / "out/private")
    assert club.run()["played"] == 0
    assert "moves" not in club.log("uneven")


@pytest.mark.slow
def test_slow_trials_show_progress_and_end_with_stop_after(club):
    club.coins(2)
    brake = club.write("brake", "")
    club.bot("slow", f"time.sleep(1.5 * os.path.exists({str(brake)!r}))")
    club.config(rules={"max_turns": 300, "target": 999}, deals=1)
    done = club.ladder("run", "cup.yaml", "--stop-after", "1s")
    assert "2 of 3 bots tried" in done.stderr
    assert "Time ran out before these were tried: slow" in done.stderr
    assert "0 of 6 matches so far" in done.stdout
    brake.unlink()
    assert by_bot(club.run())["slow"]["matches"] == 4


@pytest.mark.slow
def test_bots_that_are_slow_to_load_again_do_not_use_up_stop_after(club):
    club.coins(2)
    club.bot("hangs", top="time.sleep(99)")
    club.config(limits={"load": 12}, deals=1)
    club.run()
    result = club.run("--stop-after", "1s", "--set", "deals=2")
    assert [one["bot"] for one in result["excluded"]] == ["hangs"]
    assert result["played"] == 2

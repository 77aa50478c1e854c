"""Python bots as people lay them out."""

import os
import random

import pytest
from club import COIN, ENTRIES, THIEVES, bot_source, by_bot, notebook, reasons, zipped

import ladder

TWO_BOTS = bot_source() + "class Other(Bot):\n    def act(self, view): return 'nonsense'\n"


@pytest.mark.parametrize("isolation", ["auto", pytest.param("none", marks=pytest.mark.slow)])
def test_each_ordinary_layout_plays(club, isolation):
    club.house("base_and_leaf", "imported_class", "relative_import", "relative_data", source=ENTRIES)
    club.described(
        "renamed", {"agent.py": bot_source(top="import helper"), "helper.py": "import agent"}, main="agent.py"
    )
    club.described("chosen", {"bot.py": TWO_BOTS}, **{"class": "Player"})
    deep = bot_source("open('data.txt')", top="import near, far\nfrom .near import X\nfrom ..far import Y")
    files = {"src/agent.py": deep, "src/near.py": "X = 1", "far.py": "Y = 2", "data.txt": ""}
    club.described("deep", files, main="src\\agent.py")
    club.described("elsewhere", {"bot.py": "1 / 0"}, games="Sticky Fingers")
    club.config(deals=1, isolation=isolation, rules={"max_turns": 4})
    result = club.run()
    assert (len(result["standings"]), result["forfeits"], result["excluded"]) == (7, {}, [])


@pytest.mark.slow
def test_environments_are_no_part_of_a_bot(club):
    club.coins(1)
    club.write("bots/team/bot.py", bot_source())
    club.run()
    club.write("bots/team/venv/pyvenv.cfg", "").with_name("python").symlink_to("/usr/bin/python3")
    for clutter in ("env/conda-meta/history", "target/CACHEDIR.TAG", "__MACOSX/notes"):
        club.write(f"bots/team/{clutter}", "")
    club.write("bots/linked/bot.py", bot_source())
    club.write("bots/linked/data/real", "").with_name("weights").symlink_to("real")
    result = club.run()
    assert result["played"] == 0
    assert reasons(result) == {"linked": "data/weights is a symbolic link; put the file itself there"}


@pytest.mark.slow
def test_results_in_a_bots_folder_are_no_part_of_it(club):
    club.coins(1)
    club.write("bots/team/bot.py", bot_source("print(sorted(os.listdir()))", top="import os"))
    club.config(output="bots/team/out", seed=None, rules={"max_turns": 2})
    assert club.run()["played"] == 4
    assert club.run()["played"] == 0
    printed = club.ladder("logs", "bots/team/out", "team").stdout
    assert "['bot.py']" in printed and "'out'" not in printed

    club.config(output="bots/team", bots=["bots/team", "bots/coin0.py"])
    assert "is the bot team, and cannot hold results" in club.refusal()
    weights = club.write("bots/team/data/weights.txt", "")
    club.config(output="bots/team/data")
    assert "holds files of the bot team" in club.refusal()
    assert list(weights.parent.iterdir()) == [weights]
    club.write("bots/team/.hidden/notes.txt", "")
    assert club.run("--output", "bots/team/.hidden")["complete"]
    club.write("bots/team/out/bot.py", bot_source())
    club.config(bots=["bots/team/out", "bots/coin0.py"])
    assert "its folder is also an output folder" in club.refusal()


@pytest.mark.slow
def test_a_glob_lists_what_it_cannot_enter_with_the_cure(club):
    club.coins(2)
    club.write("bots/packed.zip", zipped({"bot.py": bot_source()}))
    club.write("bots/coin0.zip", zipped({"bot.py": bot_source()}))  # beside what was unpacked from it
    club.write("bots/cells.ipynb", notebook(bot_source()))
    for name in (
        "team/team/bot.py",
        "other/agent.py",
        "notepad.py.txt",
        "main.cpp",
        "README.md",
        "notes.txt",
    ):
        club.write(f"bots/{name}", bot_source())
    club.write("bots/misnamed/ladder-bot.yml", "run: sh bot.sh")
    club.write("bots/two.py", TWO_BOTS)
    club.described("no_class", {"bot.py": TWO_BOTS}, **{"class": "Playr"})
    club.described("no_main", main="agent.py")
    club.described("outside", main="../coin0.py")
    club.described("typo", biuld="make")
    club.described("shell", run="make && ./bot")
    club.described("both", run="./bot", main="bot.py")
    club.described("no_dot", {"bot": ""}, run="bot")
    result = club.run()
    expected = {
        "packed": "it is a zip; unpack it, or enter it with `ladder submit`",
        "cells": "it is a notebook",
        "team": "no bot.py or ladder-bot.yaml at the top",
        "other": "`ladder submit`",
        "notepad": "rename it to end in .py",
        "main": "put it in a folder with a ladder-bot.yaml",
        "misnamed": "rename that to ladder-bot.yaml",
        "two": "(Player, Other); keep one, or name it as `class`",
        "no_class": "did you mean Player?",
        "no_main": "the folder has no agent.py",
        "outside": "line 1: main: must be a .py file in the bot's folder",
        "typo": "did you mean build?",
        "shell": "run: is one program, with no shell",
        "both": "main: is for a Python bot without `run`",
        "no_dot": "bot is not a program that can be run here",
    }
    assert set(by_bot(result)) == {"coin0", "coin1"}
    assert set(reasons(result)) == set(expected)
    assert {name: why for name, why in reasons(result).items() if expected[name] not in why} == {}
    assert "write ./bot" in club.log("no_dot")


@pytest.mark.slow
def test_exclude_disqualifies_without_running_the_bot(club):
    club.coins(2)
    club.bot("cheat", top=f"open({str(club.folder / 'ran')!r}, 'w')")
    club.config(exclude=["cheat"], isolation="process")
    assert [(one["bot"], one["kind"]) for one in club.run()["excluded"]] == [("cheat", "disqualified")]
    assert not (club.folder / "ran").exists()
    assert "`exclude`" in club.log("cheat")
    mistyped = ["--set", "exclude=[chaet]", "--dry-run"]
    assert "exclude: no bot is named 'chaet'; did you mean cheat?" in club.refusal(*mistyped, status=0)
    assert "did you mean cheat?" in club.refusal(*mistyped, "--set", "bots=[bots/cheat.py, bots/coin0.py]")
    assert club.run("--set", "exclude=[]")["played"] == 8


def test_play_match_lends_a_bot_its_folder_and_generators_and_gives_ours_back():
    random.seed(5)
    before = os.getcwd(), random.getstate()
    bots = [ENTRIES / "global_random.py", ENTRIES / "relative_data"]
    first = ladder.play_match("thieves", bots, seed=1)
    assert (os.getcwd(), random.getstate()) == before
    random.seed(6)
    assert ladder.play_match("thieves", bots, seed=1) == first

    class Broken(ladder.Bot):
        def act(self, view):
            assert os.getcwd() == before[0]
            raise KeyError

    with pytest.raises(KeyError):
        ladder.play_match("thieves", [bots[1], Broken])
    assert os.getcwd() == before[0]


@pytest.mark.slow
def test_global_generators_give_the_same_moves_with_and_without_isolation(club):
    club.house("global_random", "relative_data", source=ENTRIES)
    club.bot("aliased", "return pick(view.legal)", top="from random import choice as pick")
    club.bot("lazy", "import numpy\nreturn view.legal[numpy.random.randint(len(view.legal))]")
    club.bot(
        "trained", "return view.legal[W % len(view.legal)]", top="import numpy\nW = numpy.random.randint(99)"
    )

    def moves(isolation):
        assert club.run("--set", f"isolation={isolation}")["forfeits"] == {}
        return {(one["deal_id"], *one["bots"]): one["steps"] for one in club.records("--steps")}

    assert moves("none") == moves("process")
    for name in ("global_random.py", "relative_data"):
        record = club.records("--bot", name.removesuffix(".py"))[0]
        assert "the same" in club.ladder("replay", "cup.yaml", record["id"], "--bot", f"bots/{name}").stdout


@pytest.mark.slow
def test_messages_name_the_package_and_the_bots(club):
    club.write("needy.py", bot_source(top="import cv2"))
    shown = club.ladder("check", "needy.py", *THIEVES, status=1).stdout
    assert "opencv-python is not installed" in shown
    assert "folder" not in shown
    refusal = club.ladder("compare", "needy.py", COIN, *THIEVES, status=2).stderr
    assert "needy is excluded" in refusal
    assert "NEW" not in refusal
    assert "hide the package" in club.ladder("new", "ladder", *THIEVES, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_libraries_log_their_warnings_and_a_bot_logs_everything(club, isolation):
    chatter = "def work(log):\n log.debug('noise')\n log.warning('alarm')"
    club.write("site-packages/chatty.py", chatter)
    club.coins(1)
    own = "logging.debug('root'); logging.getLogger('mine').debug('named')"
    club.bot("user", top="import chatty, logging", init=f"chatty.work(logging.getLogger('chatty')); {own}")
    club.config(isolation=isolation, deals=1)
    club.run(env={"PYTHONPATH": str(club.folder / "site-packages")})
    log = club.log("user")
    assert "noise" not in log
    assert all(line in log for line in ("WARNING alarm", "DEBUG root", "DEBUG named"))


@pytest.mark.slow
def test_a_module_is_one_however_it_is_imported_and_stray_files_do_no_harm(club):
    top = "from . import state\nimport search, numpy\nassert search.state is state\nopen('model/weights')"
    files = {"bot.py": bot_source(top=top), "state.py": "", "search.py": "import state", "numpy.old.py": ""}
    for name, content in (files | {"model/CACHEDIR.TAG": "", "model/weights": ""}).items():
        club.write(f"bots/team/{name}", content)
    club.coins(1)
    for isolation in ("process", "none"):
        assert by_bot(club.run("--set", f"isolation={isolation}"))["team"]["forfeits"] == 0


def test_a_house_bots_name_in_a_config_is_not_taken_for_a_slip(club):
    club.write("mine.py", bot_source())
    club.config(bots=["coin", "mine.py"])
    assert "for the house bot, give the path of the copy" in club.refusal()

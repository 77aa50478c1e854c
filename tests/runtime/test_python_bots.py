"""What a Python bot finds in its process."""

import os
import subprocess

import pytest
from club import BOTS, bot_source, by_bot, slowly


@pytest.mark.slow
def test_what_a_bot_is_given(club):
    club.write(
        "bots/probe.py",
        """
        import logging
        from ladder import Bot

        class Probe(Bot):
            def __init__(self, word, number=0):
                print(word, number, self.seat, self.game.name, self.game.players, self.game.rules.target)
                self.rng.random()
                self.events = 0

            def act(self, view):
                assert len(view.legal) > 1 and 0 < self.time_left() <= 1.001
                self.events += len(view.events)
                return str(view.legal[0])

            def end(self, view, ranks):
                logging.info("saw %d of ranks %s", self.events + len(view.events), list(ranks))
        """,
    )
    bots = [{"path": "bots/probe.py", "params": {"word": "hello"}, "grid": {"number": [1, 2]}}]
    club.config(game="sticky-fingers", bots=bots, deals=1, rules={"max_rounds": 3})
    for isolation in ("process", "none"):
        club.run("--set", f"isolation={isolation}")
        record = club.records("--steps")[0]
        log = club.ladder("logs", "out", "probe:number=2", "--match", record["id"]).stdout
        assert f"hello 2 {record['bots'].index('probe:number=2')} sticky-fingers 2 21" in log
        assert f"saw {len(record['steps'])} of ranks {record['ranks']}" in log


@pytest.mark.slow
def test_bots_stay_as_nice_as_the_run(club):
    for name in "ab":
        club.bot(name, f"assert os.nice(0) == {min(19, os.nice(0) + 5)}")
    club.config(deals=1, trials=0, isolation="process")
    assert club.run(preexec_fn=lambda: os.nice(5))["forfeits"] == {}


@pytest.mark.slow
def test_global_generators_and_set_order_repeat(club):
    club.bot("plain", "return random.choice(list(set(view.legal)))", top="import random")
    club.bot("numeric", "return view.legal[numpy.random.randint(len(view.legal))]", top="import numpy")
    with_none = "return next(iter({(move.card, move.end, move) for move in view.legal}))[2]"
    if subprocess.run(["setarch", "-R", "true"]).returncode == 0:  # a container may forbid fixed addresses
        club.bot("tuples", with_none)
    club.config(deals=6)
    club.run("--workers", 1, env={"PYTHONHASHSEED": "1"})
    assert not club.run("--output", "again", "--workers", 2, env={"PYTHONHASHSEED": "2"})["forfeits"]
    assert club.export("again") == club.export()


def test_no_process_sees_a_deal_twice(club):
    once = "assert view not in SEEN and SEEN.setdefault('seat', self.seat) == self.seat; SEEN[view] = 1"
    for name in "abc":
        club.bot(
            name, f"if not self.asked: {once}\nself.asked = True", top="SEEN = {}", init="self.asked = False"
        )
    club.config(game="sticky-fingers", players=3, deals=4, rules={"max_rounds": 1})
    assert club.run()["forfeits"] == {}


def test_fresh_process_forgets_module_state(club):
    club.coins(1)
    club.bot("counter", top="PLAYED = []", init="assert not PLAYED; PLAYED.append(1)")
    club.config(deals=3, workers=1)
    assert by_bot(club.run())["counter"]["forfeits"] == 4
    assert by_bot(club.run("--set", "limits.fresh_process=true"))["counter"]["forfeits"] == 0


@pytest.mark.parametrize("isolation", ["none", *slowly("auto")])
def test_bots_with_clashing_names_all_work(club, isolation):
    for name in ("random", "ladder"):
        club.bot(name, top="import random; random.random()")
    for name in ("left", "right"):
        club.write(f"bots/{name}/helper.py", f"NAME = {name!r}")
        club.write(f"bots/{name}/lib/late.py", "import helper\nNAME = helper.NAME")
        club.write(f"bots/{name}/data.txt", name)
        act = f"from lib import late; assert helper.NAME == late.NAME == DATA == {name!r}"
        top = "import helper, pathlib\nDATA = pathlib.Path(__file__).with_name('data.txt').read_text()"
        club.write(f"bots/{name}/bot.py", bot_source(act, top))
    club.write("bots/heir/base.py", (BOTS / "coin.py").read_bytes())
    club.write("bots/heir/bot.py", "from base import Coin\nclass Heir(Coin): pass")
    result = club.run("--set", f"isolation={isolation}")
    assert (len(result["standings"]), result["forfeits"], result["excluded"]) == (5, {}, [])


@pytest.mark.slow
def test_the_code_for_other_systems_gives_the_same_matches_and_faults(club):
    club.coins(2)
    club.bot("hangs", "while self.seat: pass")
    club.bot("dies", "if self.seat: print('bye'); os._exit(3)")
    club.config(deals=1, isolation="process", limits={"move": 0.3})
    club.run("--output", "linux")
    club.write("site/sitecustomize.py", "import multiprocessing; multiprocessing.set_start_method('spawn')")
    elsewhere = {"LADDER_PORTABLE": "1", "PYTHONPATH": str(club.folder / "site")}
    result = club.run("--set", "isolation=best", env=elsewhere)
    assert (result["isolation"], result["forfeits"]) == (
        "process",
        {"dies": {"crash": 3}, "hangs": {"timeout": 3}},
    )
    assert club.export() == club.export("linux")
    assert "exited with status 3" in club.ladder("logs", "out", "dies").stdout


@pytest.mark.parametrize("bases", ["Bot, Generic[T]", "ABC, Bot"])
@pytest.mark.slow_after(1)
def test_a_bot_may_have_other_bases(club, bases):
    top = "from abc import ABC\nfrom typing import Generic, TypeVar\nT = TypeVar('T')"
    club.write("mine.py", bot_source(top=top).replace("Player(Bot)", f"Player({bases})"))
    assert club.json("check", "mine.py", "--game", "thieves", "--matches", 1)["ok"]

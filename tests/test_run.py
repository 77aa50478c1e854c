"""A tournament from config to standings."""

import csv
import json
import os
import subprocess
from collections import Counter, defaultdict

import pytest
from club import BOTS, HAS_SANDBOX, bot_source, by_bot


@pytest.fixture(scope="module")
def cup(new_club):
    club = new_club()
    club.coins(3)
    club.house("sticky_greedy", "thieves_greedy")
    club.config(game="sticky-fingers", players=3, matches=40, seed=7, workers=2)
    club.result = club.run()
    return club


def test_the_result_has_the_promised_fields(cup):
    result, records = cup.result, cup.records("--steps")
    isolation = "sandbox" if HAS_SANDBOX else "process"
    expected = {"name": "cup", "game": "sticky-fingers", "isolation": isolation, "method": "trueskill"}
    assert (
        result.items() >= (expected | {"complete": True, "matches": 48, "played": 48, "excluded": []}).items()
    )
    assert result["decisions"] == sum(
        len(step["legal"]) > 1 for record in records for step in record["steps"]
    )
    first = result["standings"][0]
    assert " ".join(first) == "rank bot mu sigma score rank_low rank_high matches wins draws losses forfeits"
    assert (first["bot"], first["rank"], first["score"]) == (
        "sticky_greedy",
        1,
        first["mu"] - 3 * first["sigma"],
    )
    assert " ".join(records[0]) == "id game rules deal deal_id bots versions scores ranks faults chance steps"
    assert [record["id"] for record in records] == sorted(record["id"] for record in records)


def test_a_glob_passes_over_a_bot_for_another_game(cup):
    assert set(by_bot(cup.result)) == {"coin0", "coin1", "coin2", "sticky_greedy"}


def test_every_deal_is_played_once_from_each_seat_in_varied_orders(cup):
    deals, neighbours = defaultdict(list), Counter()
    for record in cup.records("--steps"):
        deals[record["deal_id"]].append(record)
        neighbours[tuple(record["bots"][:2])] += 1
    for matches in deals.values():
        assert all(len({match["bots"][seat] for match in matches}) == 3 for seat in range(3))
        assert len({json.dumps(match["chance"]["shuffles"]["tools"][0]) for match in matches}) == 1
    assert set(neighbours.values()) == {4}


def test_a_second_run_plays_nothing(cup):
    again = cup.ladder("run", "cup.yaml", "--json")
    assert json.loads(again.stdout) == cup.result | {"played": 0}
    assert "Reused 48 stored matches" in again.stderr
    assert [path.name for path in sorted(cup.store.parent.iterdir())] == ["ladder.db", "private"]


def test_exports_are_equal_whatever_the_workers_order_or_isolation(cup):
    backwards = "bots=[bots/sticky_greedy.py, bots/coin2.py, bots/coin1.py, bots/coin0.py]"
    cup.run("--output", "other", "--workers", 3, "--set", backwards, "--set", "isolation=process")
    assert cup.export("other") == cup.export()


def test_under_none_the_ids_differ_and_the_play_does_not(cup):
    assert cup.run("--output", "none", "--set", "isolation=none")["standings"] == cup.result["standings"]
    exports = [[json.loads(line) for line in cup.export(where).splitlines()] for where in ("out", "none")]
    assert not set.intersection(*({record.pop("id") for record in export} for export in exports))
    assert sorted(map(json.dumps, exports[0])) == sorted(map(json.dumps, exports[1]))


def test_where_is_a_folder_a_store_or_a_config_and_needs_no_bots(cup):
    cup.write("elsewhere/cup.yaml", "game: thieves\nbots: gone/*\nseed: secret\noutput: ../out")
    for where in ("out", "out/ladder.db", "elsewhere/cup.yaml"):
        assert cup.json("standings", where) == cup.result | {"played": 0}
    assert "ladder run" in cup.ladder("standings", "bots", status=2).stderr


def test_export_filters_and_csv(cup):
    records = cup.records("--bot", "coin1")
    assert len(records) == 36
    assert cup.records("--match", records[0]["id"][:10]) == records[:1]
    rows = list(csv.DictReader(cup.ladder("export", "out", "--format", "csv").stdout.splitlines()))
    assert len(rows) == 48 * 3
    assert [row["bot"] for row in rows if row["id"] == records[0]["id"]] == records[0]["bots"]
    assert "did you mean" in cup.ladder("export", "out", "--bot", "coin", status=2).stderr
    assert "no match has" in cup.ladder("export", "out", "--match", "zz", status=2).stderr


def test_workers_share_one_run_log(cup):
    log = (cup.folder / "out/private/run.log").read_text()
    assert all(f"worker-{number}" in log for number in range(2))
    assert "matches, 0 forfeits" in log


def test_a_changed_config_reuses_what_applies_and_only_fresh_deletes(club):
    club.coins(2)
    assert club.run()["played"] == 4
    assert club.run("--set", "deals=3")["played"] == 2
    assert club.run("--set", "rules.target=3")["played"] == 4
    assert club.run("--set", "deals=3", "--set", "rating=batch")["played"] == 0
    assert club.stored() == 10
    assert club.run("--fresh")["played"] == club.stored() == 4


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


def test_bots_stay_as_nice_as_the_run(club):
    for name in "ab":
        club.bot(name, f"assert os.nice(0) == {min(19, os.nice(0) + 5)}")
    club.config(deals=1, trials=0, isolation="process")
    assert club.run(preexec_fn=lambda: os.nice(5))["forfeits"] == {}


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


@pytest.mark.parametrize("isolation", ["auto", "none"])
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


def test_a_version_ignores_line_ends_caches_and_dotfiles_but_not_data(club):
    club.coins(1)
    club.write("bots/folder/bot.py", bot_source())
    club.run()
    club.write("bots/folder/bot.py", b"\xef\xbb\xbf" + bot_source().replace("\n", "\r\n").encode())
    club.write("bots/folder/.DS_Store", "x")
    club.write("bots/folder/__pycache__/bot.pyc", "x")
    assert club.run()["played"] == 0
    club.write("bots/folder/weights.txt", "1")
    assert club.run()["played"] == 4


def test_the_code_for_other_systems_gives_the_same_matches_and_faults(club):
    club.coins(2)
    club.bot("hangs", "while self.seat: pass")
    club.bot("dies", "if self.seat: print('bye'); os._exit(3)")
    club.config(deals=1, isolation="process", limits={"move": 0.3})
    club.run("--output", "linux")
    club.write("site/sitecustomize.py", "import multiprocessing; multiprocessing.set_start_method('spawn')")
    elsewhere = {"LADDER_PORTABLE": "1", "PYTHONPATH": str(club.folder / "site")}
    result = club.run("--set", "isolation=auto", env=elsewhere)
    assert (result["isolation"], result["forfeits"]) == (
        "process",
        {"dies": {"crash": 3}, "hangs": {"timeout": 3}},
    )
    assert club.export() == club.export("linux")
    assert "exited with status 3" in club.ladder("logs", "out", "dies").stdout

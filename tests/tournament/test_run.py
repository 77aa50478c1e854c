"""A tournament from config to standings."""

import csv
import json
from collections import Counter, defaultdict

import pytest
from club import HAS_SANDBOX, by_bot


@pytest.fixture(scope="module")
def cup(new_club):
    club = new_club()
    club.coins(3)
    club.house("sticky_greedy", "thieves_greedy")
    club.config(game="sticky-fingers", players=3, matches=40, seed=7, workers=2)
    club.result = club.run()
    return club


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_under_none_the_ids_differ_and_the_play_does_not(cup):
    assert cup.run("--output", "none", "--set", "isolation=none")["standings"] == cup.result["standings"]
    exports = [[json.loads(line) for line in cup.export(where).splitlines()] for where in ("out", "none")]
    assert not set.intersection(*({record.pop("id") for record in export} for export in exports))
    assert sorted(map(json.dumps, exports[0])) == sorted(map(json.dumps, exports[1]))


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_changed_config_reuses_what_applies_and_only_fresh_deletes(club):
    club.coins(2)
    assert club.run()["played"] == 4
    assert club.run("--set", "deals=3")["played"] == 2
    assert club.run("--set", "rules.target=3")["played"] == 4
    assert club.run("--set", "deals=3", "--set", "rating=batch")["played"] == 0
    assert club.stored() == 10
    assert club.run("--fresh")["played"] == club.stored() == 4


@pytest.mark.slow
@pytest.mark.parametrize("own_files", [[], ["CNAME"]])
def test_fresh_deletes_the_old_report_and_nothing_of_the_organisers(club, own_files):
    club.coins(2)
    club.run()
    club.ladder("report", "out")
    for name in own_files:
        club.write(f"out/report/{name}", "")
    club.run("--fresh")
    left = {path.name for path in club.folder.glob("out/report/*")}
    assert left == ({*own_files, "made-by-ladder.txt"} if own_files else set())
    club.ladder("report", "out")


@pytest.mark.slow
def test_a_run_says_which_method_rated_it_and_only_a_whole_round_robin_gets_the_single_pass(club):
    club.coins(5)
    club.config(isolation="none", trials=0, rules={"max_turns": 2})
    for options, method in (
        ("--shard 1/2", "batch"),
        ("", "trueskill"),
        ("--set rating=batch", "batch"),
        ("--set format.tables_per_bot=2", "batch"),
        ("--set format=swiss", "batch"),
        ("--set format=swiss --set rating=trueskill", "trueskill"),
    ):
        assert club.run(*options.split())["method"] == method, options

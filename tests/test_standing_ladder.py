"""A ladder that runs again and again, as bots come, change and go."""

import pytest
from club import bot_source, by_bot


def test_submit_checks_a_bot_and_replaces_one_only_when_told(club):
    club.coins(1)
    club.config(limits={"move": "100ms"})
    entered, submit = club.folder / "bots/mine.py", ["submit", "mine.py", "--to", "cup.yaml"]
    club.write("mine.py", bot_source("while True: pass"))
    assert "timeout" in club.ladder(*submit, status=1).stdout
    assert not entered.exists()
    club.write("mine.py", bot_source())
    club.ladder(*submit)
    club.write("mine.py", bot_source("pass"))
    assert "--replace" in club.ladder(*submit, status=1).stderr
    assert entered.read_text() == bot_source()
    club.write("mine/bot.py", bot_source())
    assert "submit its folder" in club.ladder("submit", "mine/bot.py", "--to", "cup.yaml", status=2).stderr
    club.ladder("submit", "mine", "--to", "cup.yaml", "--replace")
    assert sorted(path.name for path in entered.parent.iterdir()) == ["coin0.py", "mine"]


@pytest.fixture(scope="module")
def second_week(new_club):
    club = new_club()
    club.coins(4)
    club.config(deals=5)
    club.first = club.run()
    club.house("thieves_greedy")
    club.bot("coin1", "pass")
    (club.folder / "bots/coin3.py").unlink()
    before = club.store.read_bytes()
    club.forecast = club.ladder("run", "cup.yaml", "--dry-run").stdout
    assert club.store.read_bytes() == before
    club.second = club.run()
    return club


def test_a_dry_run_says_what_would_be_played_and_why(second_week):
    assert second_week.forecast.splitlines() == [
        "cup: would play 50 matches; 10 of the 60 planned are stored.",
        "       30  coin1 changed",
        "       20  thieves_greedy is new",
        "coin3 drops out of the standings.",
    ]


def test_only_the_new_is_played_and_the_result_is_a_fresh_runs(second_week):
    assert (second_week.second["played"], second_week.second["matches"]) == (50, 60)
    assert second_week.run("--output", "fresh")["standings"] == second_week.second["standings"]
    assert second_week.export() == second_week.export("fresh")


def test_tables_show_movement_since_the_last_finished_run(second_week):
    before, now = by_bot(second_week.first), by_bot(second_week.second)
    gains = {bot: before[bot]["rank"] - now[bot]["rank"] for bot in ("coin0", "coin1", "coin2")}
    assert second_week.second["movement"] == {
        "thieves_greedy": {"status": "new", "places": 0},
        "coin0": {"status": "same", "places": gains["coin0"]},
        "coin1": {"status": "changed", "places": gains["coin1"]},
        "coin2": {"status": "same", "places": gains["coin2"]},
    }
    table = second_week.ladder("run", "cup.yaml").stdout  # which plays nothing, and so is no new run
    assert all(word in table for word in ("Change", "new", "changed"))


def test_stop_after_leaves_the_bots_level_and_the_next_run_goes_on(club):
    brake = club.write("brake", "")
    for name in "abcdef":
        club.bot(name, init=f"time.sleep(0.005 * os.path.exists({str(brake)!r}))")
    club.config(deals=30, rules={"max_turns": 2})
    partial = club.run("--stop-after", "1.5s")
    counts = [row["matches"] for row in partial["standings"]]
    assert not partial["complete"]
    assert max(counts) - min(counts) <= 4 + max(counts) / 5
    assert "not final" in club.ladder("standings", "out", "--format", "csv").stderr
    brake.unlink()
    assert club.run("--stop-after", "1h")["played"] == 900 - partial["matches"]


def test_shards_merge_into_the_export_of_one_machine(club):
    club.coins(3)
    club.config(deals=8, trials=0)
    whole = club.run()
    played = [club.run("--shard", f"{n}/2", "--output", f"part{n}")["played"] for n in (1, 2)]
    assert sum(played) == 48 > max(played)
    assert "are missing" in club.ladder("merge", "joined", "part1").stderr
    club.ladder("merge", "joined", "part2/ladder.db", "part1")
    assert club.export("joined") == club.export()
    assert club.json("standings", "joined") == whole | {"played": 0}
    club.run("--set", "seed=1", "--set", "deals=1", "--set", "name=other", "--output", "other")
    assert "another tournament" in club.ladder("merge", "joined", "other", status=2).stderr
    assert "different plans" in club.ladder("merge", "mixed", "part1", "other", status=2).stderr
    assert "cannot split swiss" in club.refusal("--shard", "1/2", "--set", "format=swiss")


def test_a_store_alone_is_enough_to_go_on_from_and_holds_nothing_private(club):
    club.house("coin")
    club.bot("leaky", "print('a private thought'); assert view.turn < 20, 'a private reason'")
    club.config(trials=0)
    assert club.run()["forfeits"]
    club.ladder("report", "out")
    published = [club.store, *(path for path in club.folder.glob("out/report/**/*") if path.is_file())]
    for path in published:
        for private in (b"a private", b"Traceback", b"view.turn < 20", str(club.folder).encode()):
            assert private not in path.read_bytes(), path
    club.write("elsewhere/ladder.db", club.store.read_bytes())
    assert club.run("--output", "elsewhere", "--set", "deals=3")["played"] == 2


@pytest.mark.parametrize("name", ["thieves", "sticky-fingers"])
def test_the_standing_ladders_enter_every_house_bot(club, name):
    club.ladder("init", ".")
    forecast = club.json("run", f"configs/{name}.yaml", "--dry-run", "--set", "trials=0")
    assert (forecast["excluded"], forecast["planned"]) == ([], {"thieves": 1200, "sticky-fingers": 160}[name])

"""A ladder that runs again and again, as bots come, change and go."""

import re
import sqlite3
from contextlib import closing

import pytest
from club import by_bot

from ladder.runtime import machine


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
    *lines, estimate = second_week.forecast.splitlines()
    assert re.fullmatch(r"That would take about [\d.]+ s on 1 worker\.", estimate)
    assert lines == [
        "cup: would play 50 matches; 10 of the 60 planned are stored.",
        "       30  coin1 changed",
        "       20  thieves_greedy is new",
        "coin3 drops out of the standings.",
    ]


@pytest.mark.slow
def test_a_dry_run_times_a_new_bot_on_deals_that_are_no_tournaments(club):
    seen = club.folder / "seen"
    club.coins(1)
    club.bot(
        "slow", init=f"time.sleep(0.02); print(self.rng.random(), file=open({str(seen)!r}, 'a'), flush=True)"
    )
    club.config(deals=5000, trials=0, isolation="process", rules={"max_turns": 1})
    assert club.run("--dry-run")["seconds"] > 10_000 * 0.02
    in_trials = set(seen.read_text().split())
    seen.unlink()
    club.run("--set", "deals=3")
    assert in_trials.isdisjoint(seen.read_text().split())


@pytest.mark.slow
def test_a_dry_run_goes_by_the_times_of_earlier_runs_under_the_same_rules(club):
    club.coins(2)
    club.run()
    with closing(sqlite3.connect(club.folder / "out/private/logs.db")) as logs, logs:
        logs.execute("UPDATE play_times SET seconds = matches * 5000")
    more = ["--dry-run", "--set", "deals=52"]
    assert club.run(*more)["seconds"] == pytest.approx(100 * 2 * 5000, rel=0.01)
    cores = min(8, machine.usable_cpus())
    assert club.run(*more, "--workers", 8)["seconds"] == pytest.approx(100 * 2 * 5000 / cores, rel=0.01)
    assert "--stop-after would end it" in club.ladder("run", "cup.yaml", *more, "--stop-after", "1h").stdout
    assert club.run(*more, "--set", "rules.target=3")["seconds"] < 5000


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


@pytest.mark.slow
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

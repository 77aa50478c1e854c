"""What `standings` and `combine` work out from stores."""

import csv
import json
import re

import msgspec
import pytest
from club import by_bot

from ladder.store.schema import FinishedRun


@pytest.fixture(scope="module")
def season(new_club):
    """Three finished runs of Thieves in out/, and a Sticky Fingers ladder in sticky/."""
    club = new_club()
    club.coins(3)
    club.house("thieves_greedy", "sticky_greedy")
    club.config(deals=10, isolation="none")
    club.runs = [
        club.run("--set", "exclude=[coin2]"),
        club.run("--set", "rating=batch"),
        club.run("--set", "deals=30"),
    ]
    club.run(
        "--set", "game=sticky-fingers", "--set", "players=3", "--set", "name=sticky", "--output", "sticky"
    )
    return club


def table(club, *arguments):
    return list(csv.DictReader(club.ladder(*arguments, "--format", "csv").stdout.splitlines()))


@pytest.mark.slow
def test_the_caption_names_the_run_that_it_compares_with(season):
    assert season.runs[0]["compared_with"] is None
    assert season.run("--set", "deals=30")["compared_with"]["number"] == 2
    caption = " ".join(season.ladder("standings", "out", "--run", 2).stdout.split())
    assert re.search(r"run 2 of \d{4}-.*Change is since run 1 of \d{4}-\d\d-\d\d \d\d:\d\d UTC", caption)


def test_an_earlier_run_is_as_it_was_shown(season):
    for number, wanted in ((1, "1"), (2, "-1"), (3, "0"), (1, "-2")):
        past, then = season.json("standings", "out", "--run", wanted), season.runs[number - 1]
        assert past["run"]["number"] == number
        assert all(past[key] == then[key] for key in ("standings", "movement", "matches", "method"))
    for wrong in ("4", "-3"):
        assert "has the runs 1 to 3" in season.ladder("standings", "out", "--run", wrong, status=2).stderr


def test_the_crosstable_has_the_results_and_the_fits_chances(season):
    pairs = {
        (one["bot"], one["opponent"]): one
        for one in season.json("standings", "out", "--by", "opponent")["opponents"]
    }
    assert len(pairs) == len(table(season, "standings", "out", "--by", "opponent")) == 4 * 3
    wins = sum(
        record["ranks"][record["bots"].index("coin0")] < record["ranks"][record["bots"].index("coin1")]
        for record in season.records("--bot", "coin0")
        if "coin1" in record["bots"]
    )
    assert pairs["coin0", "coin1"]["ahead"] == pairs["coin1", "coin0"]["behind"] == wins
    assert all(one["chance"] == pytest.approx(one["ahead"] / 60, abs=0.12) for one in pairs.values())
    assert pairs["thieves_greedy", "coin0"]["chance"] > 0.9
    assert f"{wins}-" in season.ladder("standings", "out", "--by", "opponent").stdout


def test_an_anchor_shifts_the_scale_and_nothing_else(season):
    season.write("anchored/ladder.db", season.store.read_bytes())
    again = ["--output", "anchored", "--set", "deals=30", "--set", "rating={anchor: {coin1: 0}}"]
    before, after = by_bot(season.runs[2]), by_bot(season.run(*again))
    assert after["coin1"]["mu"] == 0
    for bot, row in before.items():
        shifted = {key: row[key] - before["coin1"]["mu"] for key in ("mu", "score")}
        assert after[bot] == pytest.approx(row | shifted)
    assert "has not played" in season.run(*again, "--set", "exclude=[coin1]")["warnings"][0]
    assert "did you mean coin" in season.refusal("--set", "rating.anchor.coin=0")


def test_combine_weighs_expected_scores_with_0_for_absence(season):
    rows = {
        row["bot"]: row for row in season.json("combine", "out", "sticky", "--weights", "3,1")["standings"]
    }
    for at, where in enumerate(("out", "sticky")):
        pairs = season.json("standings", where, "--by", "opponent")["opponents"]
        for bot in {one["bot"] for one in pairs}:
            ahead, level, behind = (
                sum(one[key] for one in pairs if one["bot"] == bot) for key in ("ahead", "level", "behind")
            )
            assert rows[bot]["scores"][at] == pytest.approx(
                (ahead + level / 2) / (ahead + level + behind), abs=0.03
            )
    assert (rows["thieves_greedy"]["scores"][1], rows["sticky_greedy"]["scores"][0]) == (None, None)
    for row in rows.values():
        assert row["score"] == pytest.approx(0.75 * (row["scores"][0] or 0) + 0.25 * (row["scores"][1] or 0))
    ranges = [(row["rank_low"], row["rank_high"]) for row in rows.values()]
    assert (ranges[0], ranges[-1]) == ((1, 1), (5, 5))
    assert all(2 <= low < high <= 4 for low, high in ranges[1:4]), "the coins are equal"


@pytest.mark.slow
def test_combine_in_every_format_and_its_refusals(season):
    season.write("copy/ladder.db", season.store.read_bytes())
    assert "named twice" in season.ladder("combine", "out", "cup.yaml", status=2).stderr
    assert list(table(season, "combine", "out", "copy")[0])[-3:] == ["rank_high", "cup 1", "cup 2"]
    assert (
        "| # | Range | Bot | Overall | cup | sticky |"
        in season.ladder("combine", "out", "sticky", "--format", "markdown").stdout
    )
    assert "cup (50%), sticky (50%)" in season.ladder("combine", "out", "sticky").stdout
    for weights in ("1", "1,0", "1,x", "1,nan", "1,2,3"):
        assert "as in 2,1" in season.ladder("combine", "out", "sticky", "--weights", weights, status=2).stderr
    season.run("--output", "empty", "--stop-after", "0s")
    assert "rates no bots" in season.ladder("combine", "out", "empty", status=2).stderr


def test_a_run_of_an_earlier_release_names_no_method_and_warns_of_its_ranges(copied):
    shown = copied.ladder("standings", "out", "--run", 1).stdout
    assert ("Score" in shown, "TrueSkill" in shown, "too narrow" in shown) == (True, False, True)


def test_a_past_run_is_shown_as_it_was_stored(copied):
    stored = json.loads(copied.sql("SELECT value FROM history ORDER BY number")[0][0])
    shown = copied.json("standings", "out", "--run", 1)
    assert (shown["standings"], shown["run"]["time"]) == (stored["standings"], stored["time"])


def test_the_combined_table_is_written_as_a_page_above_each_report(copied):
    copied.ladder("combine", "out", "--out", "site")
    (report,) = (copied.folder / "site").glob("*/index.html")
    assert f'href="{report.parent.name}/index.html"' in (copied.folder / "site/index.html").read_text()


@pytest.mark.slow
def test_an_earlier_run_of_self_play_has_its_table(club):
    club.coins(1)
    club.config(format="self-play", isolation="none")
    first = club.run()
    club.run("--set", "deals=5")
    assert club.json("standings", "out", "--run", 1)["seats"] == first["seats"] != []
    assert "95% interval" in club.ladder("standings", "out", "--run", 1).stdout


@pytest.mark.slow
def test_an_earlier_run_can_be_shown_by_seat(season):
    assert season.json("standings", "out", "--run", 1, "--by", "seat")["seats"] == season.runs[0]["seats"]
    refusal = season.ladder("standings", "out", "--run", 1, "--by", "opponent", status=2).stderr
    assert "only by bot and by seat" in refusal


@pytest.mark.slow
def test_seats_that_an_earlier_release_did_not_keep_are_worked_out_or_said_to_be_missing(club):
    club.coins(1)
    club.config(format="self-play", isolation="none")
    club.run()
    last = club.run("--set", "deals=5")
    club.sql("UPDATE history SET value = json_remove(value, '$.seats')")
    assert club.json("standings", "out", "--run", 2)["seats"] == last["seats"]
    assert "did not keep" in " ".join(club.ladder("standings", "out", "--run", 1).stdout.split())


def test_a_run_of_an_earlier_release_is_written_again_as_it_was():
    stored = b'{"fingerprint":"","plan":"","time":"","matches":1,"roster":{},"standings":[],'
    stored += b'"method":null,"bracket":[]}'
    assert msgspec.json.encode(msgspec.json.decode(stored, type=FinishedRun)) == stored

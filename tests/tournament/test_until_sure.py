"""`stop: sure`."""

from collections import Counter

import numpy as np
import pytest
from club import by_bot

from ladder.config.model import Settings, Stop
from ladder.formats.base import FormatProgress
from ladder.formats.registry import make_format
from ladder.rating.outcomes import Outcomes

MARKS = [{"against": "coin", "score": 0.5, "points": 10}]
AT_THE_CEILING = {"ceiling": 360, "unsure": ["coin0", "coin1"], "has_open_ranks": False}


def field(club, **keys):
    """One bot is far ahead, and two are level."""
    club.house("thieves_greedy")
    club.coins(2)
    club.config(**{"deals": 60, "stop": "sure", "isolation": "none"} | keys)
    return club


def matches_by_table(club):
    return Counter(tuple(sorted(one["bots"])) for one in club.records())


@pytest.fixture(scope="module")
def played(new_club):
    club = field(new_club())
    club.result = club.run()
    return club


def test_only_level_bots_play_to_the_ceiling(played):
    tables = matches_by_table(played)
    assert tables.pop(("coin0", "coin1")) == 120
    assert max(tables.values()) < 40
    assert played.result["stopped"] == {"about": "ranks", **AT_THE_CEILING}
    assert (played.result["complete"], by_bot(played.result)["thieves_greedy"]["rank_high"]) == (True, 1)
    shown = " ".join(played.ladder("standings", "out").stdout.split())
    assert "before their ranks were sure: coin0, coin1." in shown
    assert "do not compare their wins" in shown


def test_the_report_shows_no_wins_that_cannot_be_compared(played):
    played.ladder("report", "out")
    pages = [page.read_text() for page in (played.folder / "out/report").glob("**/*.html")]
    assert any("Wins are not shown" in page for page in pages)
    assert not any("<button>Won<" in page or "<dt>Won<" in page for page in pages)


@pytest.mark.slow
def test_luck_seldom_makes_the_order_of_level_bots_sure():
    rng, names, called_sure = np.random.default_rng(0), ["a", "b"], 0
    for _ in range(600):
        format = make_format(Settings(deals=1000, stop=Stop("sure")), names)
        progress, first_loses = FormatProgress(format), rng.integers(2, size=2000, dtype=np.int32)
        for ((_, deals),) in progress.batches():
            match = np.arange(2 * deals.stop, dtype=np.int32)
            seated = np.stack([match % 2, 1 - match % 2], axis=1)
            ranks = np.stack([1 + first_loses[match], 2 - first_loses[match]], axis=1)
            progress.take_results(Outcomes(names, seated, ranks, match // 2))
        called_sure += not format.stopped.unsure
    assert 0 < called_sure <= 0.05 * 600


def test_it_verifies_and_has_nothing_more_to_play(played):
    played.ladder("verify", "out")
    assert played.run("--dry-run")["to_play"] == 0


@pytest.mark.slow
def test_a_killed_run_goes_on_to_the_same_matches_with_other_workers(played, club):
    assert field(club).killed_at("ladder.formats.until_sure.UntilSure.take_results", 3, "run", "cup.yaml")
    assert not club.json("standings", "out")["complete"]
    assert "`stop: sure` is unfinished" in club.ladder("prune", "out", "--yes", status=2).stderr
    assert "of at most 360 matches so far" in " ".join(club.ladder("standings", "out").stdout.split())
    club.ladder("report", "out")
    assert "of at most 360 matches have been played" in (club.folder / "out/report/index.html").read_text()
    assert "unfinished; finish it" in club.ladder("merge", "copy", "out").stderr
    assert "has no shards" in club.ladder("merge", "both", "out", played.folder / "out", status=2).stderr
    club.run("--workers", 2)
    assert club.export() == played.export()


@pytest.mark.slow
def test_a_higher_ceiling_goes_on_from_a_lower_one(played, club):
    field(club, deals=20).run()
    field(club).run()
    assert (club.export(), club.stored()) == (played.export(), played.stored())


@pytest.mark.slow
def test_a_dry_run_counts_the_stored_matches_of_later_looks(club):
    first = field(club).run()
    club.bot("late")
    forecast = club.run("--dry-run")
    assert (forecast["stored"], forecast["to_play"]) == (first["matches"], 720 - first["matches"])
    assert "would play at most" in club.ladder("run", "cup.yaml", "--dry-run").stdout
    assert club.run()["played"] <= forecast["to_play"]


@pytest.mark.slow
def test_an_earlier_run_still_says_why_it_stopped(club):
    first = field(club).run()
    field(club, stop=None, deals=2).run()
    assert club.json("standings", "out", "--run", 1)["stopped"] == first["stopped"]
    assert club.json("standings", "out", "--run", 2)["stopped"] is None
    club.ladder("verify", "out")


@pytest.mark.slow
def test_wins_can_be_compared_if_every_table_played_to_its_ceiling(club):
    shown = " ".join(field(club, deals=8).ladder("run", "cup.yaml").stdout.split())
    assert ("48 of at most 48" in shown, "do not compare" in shown) == (True, False)
    club.ladder("report", "out")
    assert "<button>Won<" in (club.folder / "out/report/index.html").read_text()


@pytest.mark.slow
def test_prune_says_why_stored_deals_do_not_count(club):
    field(club, stop=None).run()
    field(club).run()
    assert "`stop: sure` ended the run without them" in club.ladder("prune", "out", "--dry-run").stdout


@pytest.mark.slow
def test_the_copies_that_fill_seats_are_not_counted_as_bots(club):
    club.house("coin")
    club.coins(2)
    format = {"kind": "benchmark", "baselines": ["coin"]}
    club.config(game="sticky-fingers", players=3, format=format, deals=1, stop="sure", isolation="none")
    assert ": 3 bots, up to 6 matches" in club.ladder("run", "cup.yaml").stderr


def test_with_marks_only_those_near_a_threshold_play_on(club):
    club.house("coin")
    field(club, format={"kind": "benchmark", "baselines": ["coin"]}, marks=MARKS)
    assert club.run()["stopped"] == {"about": "marks", **AT_THE_CEILING}
    tables = matches_by_table(club)
    assert tables["coin", "thieves_greedy"] < 40 < tables["coin", "coin0"] == 120
    grades = club.json("grade", "cup.yaml")
    assert "before their marks were sure: coin0, coin1." in grades["warnings"][0]
    rows = {row["bot"]: row for row in grades["rows"]}
    assert (rows["thieves_greedy"]["points"], rows["thieves_greedy"]["borderline"]) == (10, False)
    club.ladder("report", "out")
    page = (club.folder / "out/report/index.html").read_text()
    assert ("Some marks were still unsure" in page, "were sure" in page) == (True, False)


@pytest.mark.slow
def test_the_store_does_not_hold_the_marks_but_knows_if_they_change(club):
    club.house("coin")
    keys = {"format": {"kind": "benchmark", "baselines": ["coin"]}, "deals": 8}
    field(club, **keys, marks=[{"against": "coin", "score": 0.5, "points": 731.25}]).run()
    assert b"731.25" not in club.store.read_bytes()
    club.ladder("grade", "cup.yaml")
    field(club, **keys, marks=MARKS)
    assert "another `marks`" in club.ladder("grade", "cup.yaml", status=1).stderr


@pytest.mark.slow
def test_a_tolerance_of_all_the_points_needs_only_the_first_look(club):
    club.house("coin")
    keys = {"format": {"kind": "benchmark", "baselines": ["coin"]}, "marks": MARKS}
    assert field(club, **keys, stop={"when": "sure", "tolerance": 10}).run()["matches"] == 3 * 16
    warning = club.json("grade", "cup.yaml")["warnings"][0]
    assert "borderline, but count as sure, since at most 10 points could change: coin0, coin1." in warning


@pytest.mark.slow
def test_a_gauntlet_of_payoffs_stops_early(club):
    club.bot("folder", "return 'fold' if 'fold' in view.legal else 'call'")
    club.bot("raiser", "return 'raise' if 'raise' in view.legal else 'call'")
    format = {"kind": "gauntlet", "challengers": ["raiser"]}
    club.game("leduc", deals=5000, stop="sure", isolation="none", format=format)
    result = club.run()
    assert (result["stopped"]["unsure"], next(iter(by_bot(result)))) == ([], "raiser")
    assert result["matches"] < 1000


def rolls(club, **keys):
    """What a bot picks is added to its payoff, whatever the other does."""
    for pick in "012":
        club.bot(f"picks{pick}", f"return '{pick}'")
    club.game("rolls", '"ranks"', '"payoffs"', deals=2000, stop="sure", isolation="none", **keys)
    return club


def test_payoffs_of_no_known_range_are_never_sure(club):
    assert "stop: needs the range of payoffs" in rolls(club).refusal()


@pytest.mark.slow
def test_no_deals_are_spent_on_ordering_sides_that_only_meet_each_other(club):
    format = {"kind": "gauntlet", "challengers": ["picks1"]}
    result = rolls(club, format=format, rating={"payoff_range": [0, 7]}).run()
    assert (result["stopped"]["has_open_ranks"], result["stopped"]["unsure"]) == (True, [])
    assert "more could not settle the ranks" in club.ladder("standings", "out").stdout
    assert result["matches"] < 400
    assert by_bot(result)["picks2"]["rank"] < by_bot(result)["picks0"]["rank"]


@pytest.mark.slow
def test_a_mark_on_a_scale_that_ran_out_of_deals_is_borderline(club):
    club.house("coin")
    marks = [{"against": "coin", "from": 0.3, "score": 0.6, "points": 10}]
    field(club, format={"kind": "benchmark", "baselines": ["coin"]}, marks=marks).run()
    rows = club.json("grade", "cup.yaml")["rows"]
    assert [row["bot"] for row in rows if row["borderline"]] == ["coin0", "coin1"]


@pytest.mark.slow_after(1)
@pytest.mark.parametrize(
    ("keys", "arguments", "words"),
    [
        ({"format": "swiss"}, [], "only a round-robin, a gauntlet or a benchmark can stop when sure"),
        ({"stop": {"when": "sure", "tolerance": 1}}, [], "is for `marks`"),
        ({"rating": "trueskill"}, [], "needs the batch fit"),
        ({"stop": "shure"}, [], "sure"),
        ({}, ["--shard", "1/2"], "`stop: sure`"),
    ],
)
def test_what_cannot_stop_when_sure_is_refused(club, keys, arguments, words):
    assert words in field(club, **keys).refusal(*arguments)

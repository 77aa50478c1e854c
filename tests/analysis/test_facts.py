"""A designer sees how each speciality fares."""

import json
import re

import pytest
from club import ROOT

CARDS = json.loads((ROOT / "ladder/games/sticky_fingers/cards.json").read_text())


def test_a_speciality_that_wins_twice_as_often_stands_out(club):
    """Every piece of loot costs that tool, and only that one."""
    best = sorted(CARDS["tools"])[0]
    loot = [card | {"cost": [best] * 2} for card in CARDS["loot"]]
    club.config(game="sticky-fingers", rules={"cards": CARDS | {"loot": loot}}, deals=100, isolation="none")
    club.coins(2)
    club.run()
    first, *others = club.json("standings", "out", "--by", "speciality")["values"]
    assert first["value"] == best
    assert first["low"] > max(row["high"] for row in others)
    assert first["share"] > 1.9 * sum(row["wins"] for row in others) / sum(row["matches"] for row in others)
    assert sum(row["matches"] for row in (first, *others)) == 400
    assert "95% interval" in club.ladder("standings", "out", "--by", "speciality").stdout
    club.ladder("report", "out")
    page = (club.folder / "out/report/fairness.html").read_text().partition("Wins by speciality")[2]
    assert page.count("▲ favoured") == 1


def test_a_game_without_facts_says_so(club):
    club.coins(2)
    club.run()
    assert "thieves has no such fact" in club.ladder("standings", "out", "--by", "colour", status=2).stderr


def with_facts(club, facts, *changes, is_fixed=False):
    method = f"    has_fixed_facts = {is_fixed}\n\n    def facts(self):\n        return {facts}\n\n"
    club.game("rolls", "    def view(", f"{method}    def view(", *changes, deals=2)


@pytest.mark.slow
def test_a_forfeit_is_not_held_against_a_value(club):
    """The game is zero-sum, so only a forfeit's worst payoff could move the fair result from zero."""
    zero_sum = "self.finish(self.points)", "self.finish([1, -1])"
    payoffs = 'result = "ranks"', 'result = "payoffs"\n    payoff_range = (-9, 9)'
    with_facts(club, "{'turn': ['first', 'last']}", *zero_sum, *payoffs, is_fixed=True)
    club.coins(2)
    club.bot("crasher", "assert self.seat")
    assert club.run()["forfeits"] == {"crasher": {"error": 4}}
    rows = club.json("standings", "cup.yaml", "--by", "turn")["values"]
    assert [(row["matches"], row["payoff"]["mean"]) for row in rows] == [(8, 1), (8, -1)]
    club.ladder("report", "cup.yaml")
    page = (club.folder / "out/report/fairness.html").read_text().partition("by turn")[2]
    for shown in (club.ladder("standings", "cup.yaml", "--by", "turn").stdout, page):
        assert "interval holds 0" in shown
        assert "leaves out the 4 matches in which a bot forfeited" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ("{'size': [len(self.points)] * 2}", "remove `has_fixed_facts`"),
        ("{'size': 7}", "the fact size is 7; give a list"),
        ("{'Seat': [0, 1]}", "rename the fact Seat"),
    ],
)
def test_facts_that_break_the_contract_are_refused_before_play(club, facts, words):
    with_facts(club, facts, is_fixed=True)
    club.coins(2)
    for command in (["run", "cup.yaml"], ["games", "--check", "./rolls.py"]):
        assert words in club.ladder(*command, status=1, allows_traceback=True).stderr


@pytest.mark.slow
def test_facts_that_fail_only_in_some_matches_cost_the_report_just_their_tables(club):
    noting = "self.points.append(points)", "self.points.append(points); self.rolls[self.seat] = move"
    with_facts(club, "{'odd': [1 / (self.rolls != ['0', '0'])] * 2}", *noting)
    for name in ("one", "other"):
        club.bot(name, "return '0'")
    club.run()
    club.ladder("report", "cup.yaml")
    assert "failed to give its facts" in (club.folder / "out/report/fairness.html").read_text()
    refused = club.ladder("standings", "cup.yaml", "--by", "odd", status=1, allows_traceback=True)
    assert "ZeroDivisionError" in refused.stderr


@pytest.mark.slow
def test_the_moves_shown_are_those_that_the_facts_failed_on(club):
    noting = "self.points.append(points)", "self.points.append(points); self.rolls[self.seat] = move"
    with_facts(club, "{}[''.join(self.rolls)]", *noting)
    club.coins(2)
    said = club.ladder("run", "cup.yaml", status=1, allows_traceback=True).stderr
    failed_on = re.search(r"KeyError: '(\d+)'", said)[1]
    assert f"play these moves: {list(failed_on)}" in said


@pytest.mark.slow
def test_where_every_match_has_a_forfeit_there_is_a_report_but_no_table(club):
    with_facts(club, "{'turn': ['first', 'last']}")
    club.coins(1)
    club.bot("crasher", "1 / 0")
    club.run("--set", "trials=0")
    assert (
        "every match has a forfeit" in club.ladder("standings", "cup.yaml", "--by", "turn", status=2).stderr
    )
    club.ladder("report", "cup.yaml")
    assert "by turn" not in (club.folder / "out/report/fairness.html").read_text()


@pytest.mark.slow
def test_after_stopping_early_a_fact_weighs_the_tables_as_a_seat_does(club):
    with_facts(club, "{'turn': ['first', 'last']}", "randrange(6)", "randrange(2)", is_fixed=True)
    club.coins(2)
    club.bot("lopsided", "return '2' if self.seat else '0'")
    club.bot("high", "return '2'")
    seat = club.run("--set", "deals=100", "--set", "stop=sure")["seats"][0]
    rows = {row["value"]: row for row in club.json("standings", "cup.yaml", "--by", "turn")["values"]}
    assert rows["first"]["share"] == pytest.approx(seat["share"])
    assert seat["share"] != pytest.approx((seat["wins"] + seat["draws"] / 2) / seat["matches"], abs=0.005)
    assert "weigh no more" in " ".join(club.ladder("standings", "cup.yaml", "--by", "turn").stdout.split())


@pytest.mark.slow
def test_after_stopping_early_a_fair_value_still_has_an_even_share(club):
    """The two bots that pick 2 are level, so they play most of the matches."""
    picks = "{'pick': [str(points - roll) for points, roll in zip(self.points, self.rolls)]}"
    with_facts(club, picks)
    for name, pick in (("high", 2), ("higher", 2), ("low", 0)):
        club.bot(name, f"return '{pick}'")
    club.run("--set", "deals=200", "--set", "stop=sure")
    assert "holds 50.0%" in " ".join(club.ladder("standings", "cup.yaml", "--by", "pick").stdout.split())

"""A designer sees how each speciality fares."""

import json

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


def test_a_match_that_a_forfeit_ended_early_has_no_facts(club):
    facts = "    def facts(self):\n        return {'lead': [self.points[1] > 0] * 2}\n\n    def view("
    club.game("rolls", "    def view(", facts)
    club.coins(2)
    club.bot("crasher", "assert self.seat")
    club.config(game="./rolls.py", deals=2)
    assert club.run()["forfeits"] == {"crasher": {"error": 4}}
    rows = club.json("standings", "cup.yaml", "--by", "lead")["values"]
    assert sum(row["matches"] for row in rows) == 2 * (12 - 4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("facts", "words"),
    [("[len(self.points)] * 2", "remove `has_fixed_facts`"), ("7", "the fact size is 7; give a list")],
)
def test_facts_that_break_the_contract_give_no_table(club, facts, words):
    method = f"    has_fixed_facts = True\n\n    def facts(self):\n        return {{'size': {facts}}}\n\n"
    club.game("rolls", "    def view(", f"{method}    def view(")
    club.coins(2)
    club.run()
    for command in (["standings", "cup.yaml", "--by", "size"], ["games", "--check", "./rolls.py"]):
        assert words in club.ladder(*command, status=1, allows_traceback=True).stderr

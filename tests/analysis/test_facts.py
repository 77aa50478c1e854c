"""A designer sees how each speciality fares."""

import json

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

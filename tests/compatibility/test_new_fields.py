"""A later release may add fields to what is hashed. Here one does, on a copy of the package."""

import re
import shutil

import pytest
from club import ROOT

GROWN = ["Limits", "Rating", "Format", "Settings", "Record", "Fault", "Rules", "Loot", "Cards"]


@pytest.fixture
def later_release(club):
    """The environment in which each struct in GROWN has one more field, `novel`."""
    package = club.folder / "later/ladder"
    shutil.copytree(ROOT / "ladder", package, ignore=shutil.ignore_patterns("__pycache__"))
    grown = set()
    for path in package.rglob("*.py"):
        if path.name == "contract.py":  # the base of every game's rules, which has no fields
            continue
        whole_class = rf"^class ({'|'.join(GROWN)})\(.*\n(?:(?:    .*)?\n)*"
        source = path.read_text()
        grown.update(re.findall(whole_class, source, re.MULTILINE))
        path.write_text(re.sub(whole_class, r"\g<0>    novel: int = 8\n", source, flags=re.MULTILINE))
    assert grown == set(GROWN)
    return {"PYTHONPATH": str(package.parent)}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["thieves", "sticky-fingers"])
def test_a_new_field_changes_nothing_at_its_default_and_counts_elsewhere(club, later_release, game):
    cards = (ROOT / "ladder/games/sticky_fingers/cards.json").read_text()
    club.write("cards.json", cards.replace('"hammer": 12', '"hammer": 13'))
    rules = {"cards": "cards.json", "max_rounds": 2} if game == "sticky-fingers" else {}
    club.coins(1)
    club.bot("flaky", "assert self.seat")
    club.config(game=game, rules=rules)
    assert club.run()["forfeits"]
    export, rows = club.export(), ["SELECT * FROM history", "SELECT * FROM passed_trials"]
    before = [club.sql(query) for query in rows]

    club.env |= later_release
    club.ladder("verify", "out")
    assert club.run()["played"] == 0
    assert [club.sql(query) for query in rows] == before
    club.run("--output", "anew")
    assert club.export("anew") == club.export()
    assert club.export().replace(',"novel":8', "") == export  # a fault's new field is exported
    for key in ("limits.novel", "rules.novel"):
        assert club.run("--set", f"{key}=1")["played"] == 4
    club.ladder("verify", "out")

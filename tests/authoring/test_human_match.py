"""`ladder play`."""

import re

import pytest
from club import COIN, THIEVES


@pytest.mark.parametrize("setup", [THIEVES, ["--game", "sticky-fingers", "--set", "rules.max_rounds=3"]])
@pytest.mark.slow_after(1)
def test_a_person_plays_to_the_end(club, setup):
    shown = club.ladder("play", COIN, *setup, "--seed", 1, input="99\n" + "2\n" * 400).stdout
    assert "Type a number from 1 to" in shown
    assert re.search(r"^\d\. human: \d+ points$", shown, re.MULTILINE)
    assert not re.search(r"\[[BWHD]/", shown), "a lower face"
    assert not re.search(r"^Seat 1 .*\[(\d )?(hammer|pliers|keys|torch|map)", shown, re.MULTILINE), "a hand"


@pytest.mark.slow
def test_a_person_may_type_a_move_and_quit(club):
    assert "human passes" in club.ladder("play", COIN, *THIEVES, input="PASS\nq\n").stdout
    assert "input ended" in club.ladder("play", COIN, *THIEVES, status=1).stderr


def test_a_move_may_be_typed_in_any_case_and_the_seed_is_shown_from_the_start(club):
    shown = club.ladder("play", COIN, *THIEVES, "--seed", 7, input="Place 1  Left\nq\n").stdout
    assert "--seed 7" in shown
    assert "Type a number" not in shown

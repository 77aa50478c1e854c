"""`ladder compare`."""

import re

import msgspec
import pytest
from club import BOTS, COIN, GREEDY, THIEVES

import ladder


@pytest.mark.slow
def test_compare_ends_in_plain_words_whatever_the_workers(club):
    shown = [club.ladder("compare", GREEDY, COIN, *THIEVES, "--workers", n).stdout for n in (1, 3)]
    assert shown[0] == shown[1]
    last = r"thieves_greedy is stronger than coin: \+\d+ Elo \(95% interval \+\d+ to \+(\d+|inf)\)\."
    assert re.fullmatch(last, shown[0].splitlines()[-1])


@pytest.mark.slow
def test_a_bot_is_not_stronger_than_itself(club):
    result = club.json("compare", COIN, COIN, *THIEVES, "--set", "rules.target=1", status=1)
    assert (result["verdict"], result["elo"]) == ("not-stronger", 0)


@pytest.mark.slow
def test_compare_seats_copies_of_the_old_bot(club):
    setup = ["--game", "sticky-fingers", "--set", "players=4", "--set", "rules.max_rounds=4"]
    result = club.json("compare", BOTS / "sticky_greedy.py", COIN, *setup)
    assert (result["verdict"], result["matches"]) == ("stronger", 4 * result["deals"])


@pytest.mark.parametrize(
    ("bounds", "status", "words"),
    [
        ((-100, 0), 0, "coin0 (new) is not weaker than coin0 (old) by 100 normalised Elo or more"),
        pytest.param(
            (50, 100),
            1,
            "is not stronger than coin0 (old) by 100 normalised Elo or more",
            marks=pytest.mark.slow,
        ),
        pytest.param((-1, 0), 1, "undecided whether coin0 (new) is not weaker", marks=pytest.mark.slow),
    ],
)
def test_the_words_follow_the_bounds(club, bounds, status, words):
    club.coins(1)
    test = ["--elo0", bounds[0], "--elo1", bounds[1], "--max-deals", 60]
    shown = club.ladder("compare", "coin0", "coin0", "--config", "cup.yaml", *test, status=status).stdout
    assert words in " ".join(shown.split())


def test_a_kept_comparison_can_be_read_like_a_ladder(club):
    club.coins(2)
    arguments = [
        "bots/coin0.py",
        "bots/coin1.py",
        "--config",
        "cup.yaml",
        "--max-deals",
        2,
        "--output",
        "out",
    ]
    assert club.json("compare", *arguments, status=1)["matches"] == len(club.records()) == 4


def test_two_bots_are_compared_against_the_same_rivals_on_the_same_deals(club):
    club.coins(2)
    arguments = [GREEDY, COIN, *THIEVES, "--against", "bots/coin*.py", "--output", "out", "--workers", 1]
    result = club.json("compare", *arguments)
    assert (result["verdict"], result["against"], result["elo"]) == ("stronger", ["coin0", "coin1"], None)
    assert result["lead_low"] < 0.48 < result["lead_high"]
    played = {"thieves_greedy": set(), "coin": set()}
    for one in club.records():
        (bot,) = played.keys() & one["bots"]
        played[bot].add((one["deal_id"], *(name != bot and name for name in one["bots"])))
    assert played["thieves_greedy"] == played["coin"]
    assert len(played["coin"]) == 4 * result["deals"]


@pytest.mark.slow
def test_an_interval_keeps_to_the_leads_that_are_possible(club):
    result = club.json("compare", GREEDY, COIN, *THIEVES, "--against", COIN, "--max-deals", 2, status=1)
    assert -1 <= result["lead_low"] < result["lead_high"] == 1


@pytest.mark.slow
def test_python_gives_what_the_command_prints(club):
    found = ladder.compare(GREEDY, "coin", game="thieves", against="coin", workers="auto")
    assert msgspec.to_builtins(found) == club.json("compare", GREEDY, "coin", *THIEVES, "--against", "coin")
    with pytest.raises(ladder.UsageError, match="give the path of its file"):
        ladder.compare(ladder.Bot, "coin", game="thieves")
    with pytest.raises(ladder.UsageError, match="None is not a bot"):
        ladder.compare("coin", "coin", game="thieves", against=None)
    with pytest.raises(ladder.UsageError, match="name or path"):
        ladder.compare("coin", "coin", game=ladder.game("thieves"))
    with pytest.raises(ladder.UsageError, match="give a whole number"):
        ladder.tune("coin", {"a": (0, 1)}, game="thieves", matches=2e2)
    with pytest.raises(ladder.UsageError, match="give a whole number"):
        ladder.compare(GREEDY, COIN, game="thieves", max_deals=1e3)
    with pytest.raises(ladder.UsageError, match='give "normalised" or "logistic"'):
        ladder.compare(GREEDY, COIN, game="thieves", model="Logistic")
    with pytest.raises(ladder.UsageError, match="give the path of a folder"):
        ladder.compare(GREEDY, COIN, game="thieves", output=True)
    with pytest.raises(ladder.UsageError, match="give the path of a folder"):
        ladder.tune("coin", {"a": (0, 1)}, game="thieves", output=True)
    with pytest.raises(ladder.UsageError, match="give numbers"):
        ladder.compare(GREEDY, COIN, game="thieves", elo1="20")
    with pytest.raises(ladder.UsageError, match="either `game` or `config`"):
        ladder.compare(GREEDY, COIN)

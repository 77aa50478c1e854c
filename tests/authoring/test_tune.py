"""`ladder tune`, on a game in which the best parameters are known."""

import json
import math
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from club import BOTS

import ladder
from ladder.authoring.parameters import Span, read_parameters, read_values
from ladder.config.bots import name_with
from ladder.entrants.bot_argument import find_labelled_bot

# The higher bid wins more often, but luck has its part. The bot bids highest with aim=7 and style="bold".
AUCTION = """
import random
from ladder import games

class State(games.State):
    def __init__(self, seed):
        super().__init__(players=2)
        self.luck, self.bids = random.Random(seed).gauss(0, 3), ()
        self.legal = tuple("0123456789")

    def apply(self, move):
        self.bids += (int(move),)
        self.seat = len(self.bids) % 2
        if len(self.bids) == 2:
            lead = round(self.bids[0] - self.bids[1] + self.luck)
            self.finish((lead, -lead))

    def view(self, seat):
        return games.View.of(self, seat)

class Game(games.Game):
    seats, result = (2,), "ranks"

    def start(self, seed):
        return State(seed)
"""
BIDDER = """
from ladder import Bot

class Bidder(Bot):
    def __init__(self, aim=0, style="shy", idle=0.5):
        self.bid = 9 - abs(aim - 7) - 2 * (style != "bold")

    def act(self, view):
        return str(max(0, self.bid - self.rng.randrange(2)))
"""
PARAMS = ["--param", "aim=0..9", "--param", "style=shy,bold,odd", "--param", "idle=0.0..1.0"]
TUNE = ["tune", "bidder.py", "--config", "cup.yaml", "--output", "out"]


def auction(club, result="ranks", **keys):
    club.write("auction.py", AUCTION.replace('"ranks"', repr(result)))
    club.write("bidder.py", BIDDER)
    club.config(**{"game": "./auction.py", "isolation": "none", "bots": "bidder.py"} | keys)
    return club


@pytest.fixture(scope="module")
def tuned(new_club):
    club = auction(new_club())
    club.result = club.json(*TUNE, *PARAMS, "--matches", 3000, "--against", "bidder.py:aim=6")
    return club


def test_it_finds_the_best_and_proves_it_on_other_deals(tuned):
    result = tuned.result
    assert (result["best"]["aim"], result["best"]["style"]) == (7, "bold")
    assert (result["comparison"]["verdict"], result["comparison"]["against"]) == (
        "stronger",
        ["bidder:aim=6 (rival)"],
    )
    assert 2500 < result["matches"] <= 3000
    tested = {one["deal_id"] for one in tuned.records()}
    bots = dict(tuned.sql("SELECT deal_id, count(DISTINCT versions) FROM matches GROUP BY deal_id"))
    searched = {deal for deal, seatings in bots.items() if seatings > 4}  # the test has two bots in two seats
    assert len(tested) == result["comparison"]["deals"]
    assert len(searched) > 16
    assert not tested & searched


def test_the_effects_tell_what_matters(tuned):
    effects = tuned.result["effects"]
    assert effects["aim"][0]["high"] < 0
    assert [one["high"] < 0 for one in effects["style"]] == [True, False, True]
    assert max(abs(one["change"]) for one in effects["idle"]) < -effects["aim"][0]["change"] / 2
    assert (tuned.folder / "out/tune.html").read_text().count('<svg class="career effect"') == 3


def test_the_page_fits_a_phone(tuned, visit):
    page = visit(tuned.folder / "out", "tune.html")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.locator("svg.effect circle.new").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_killed_search_goes_on_to_the_same_answer_with_other_workers(tuned, club):
    arguments = [*TUNE, *PARAMS, "--matches", 3000, "--against", "bidder.py:aim=6"]
    assert auction(club).killed_at("ladder.authoring.search.Search.take_scores", 9, *arguments)
    shutil.rmtree(*club.temporary.iterdir())  # the copies of the bots, which a kill leaves
    assert "This tuning is unfinished" in club.ladder("standings", "out").stdout
    assert "its tuning is unfinished" in club.ladder("prune", "out", "--yes", status=2).stderr
    assert "out holds a tuning" in club.refusal("--set", f"bots=[bidder.py, {BOTS / 'coin.py'}]")
    result = club.json(*arguments, "--workers", 2)
    assert 0 < result["played"] < 0.7 * tuned.result["played"]
    assert result | {"played": 0} == tuned.result | {"played": 0}


@pytest.mark.slow
def test_it_can_be_run_from_inside_the_bots_folder_or_the_games(club):
    bot, game = club.write("bidder/bot.py", BIDDER).parent, club.write("auction/game.py", AUCTION).parent
    arguments = ["tune", bot, "--game", game, "--param", "aim=6,7", "--matches", 64, "--max-deals", 4]
    assert club.json(*arguments, cwd=bot)["played"] > 0
    again = club.ladder(*arguments, cwd=bot).stderr
    assert ("and played 0." in again, "has changed" in again) == (True, False)
    club.write("bidder/tune.log", "")
    assert "bidder has changed since the last tuning" in club.ladder(*arguments, cwd=bot).stderr
    shown = " ".join(club.ladder("prune", bot / "results/tune-bidder", "--dry-run").stdout.split())
    assert ("`ladder tune` plays again any that it needs" in shown, "has left" in shown) == (True, False)

    assert "cannot hold results" in club.ladder(*arguments, "--output", bot, status=2).stderr
    assert not (bot / "private").exists()
    assert "name an --output outside it" in club.ladder(*arguments, cwd=game, status=2).stderr
    assert [one.name for one in game.iterdir()] == ["game.py"]
    assert club.json(*arguments, "--output", club.folder / "out", cwd=game)["played"] > 0


@pytest.mark.slow
def test_matches_without_limits_or_under_other_names_are_played_again(club):
    arguments = [*TUNE, "--param", "aim=6,7", "--matches", 64, "--max-deals", 4, "--against"]
    auction(club).write("one.py", BIDDER)
    played = club.json(*arguments, "one.py")["played"]
    assert club.json(*arguments, "one.py")["played"] == 0
    assert f"Reused {played} stored matches, and played 0." in club.ladder(*arguments, "one.py").stderr
    (club.folder / "one.py").rename(club.folder / "other.py")
    assert club.json(*arguments, "other.py")["played"] == played
    assert club.json(*arguments, "other.py", "--set", "isolation=process")["played"] == played


@pytest.mark.slow
def test_a_bot_is_not_tested_against_itself(club):
    auction(club).write("bidder.py", BIDDER.replace("aim=0", "aim=7"))
    arguments = ["tune", "bidder.py:style=bold", *TUNE[2:], "--param", "aim=0,7", "--param", "style=shy,bold"]
    result = club.json(*arguments, "--matches", 400)
    test = result["comparison"]
    assert result["best"] == {"aim": 7, "style": "bold"}
    assert (test["verdict"], test["deals"], test["elo_low"], test["elo_high"]) == ("not-stronger", 0, 0, 0)
    assert result["played"] == result["matches"]
    assert "has these values already" in (club.folder / "out/tune.html").read_text()
    assert "has no final test" in " ".join(club.ladder("standings", "out").stdout.split())


@pytest.mark.slow
def test_a_tuning_without_a_final_test_is_finished(club):
    arguments = ["tune", "bidder.py:aim=7", *TUNE[2:], "--param", "aim=0,7", "--matches", 200]
    assert "nothing to test" in auction(club, "payoffs").ladder(*arguments).stdout
    again = club.json(*arguments)
    assert (again["played"], again["comparison"]["lead"]) == (0, 0)
    assert club.json("standings", "out")["complete"]
    assert "no finished run" in club.ladder("standings", "out", "--run", 1, status=2).stderr
    club.ladder("verify", "out", "--game", "./auction.py")
    club.ladder("report", "out", "--game", "./auction.py")
    pages = "".join(page.read_text() for page in (club.folder / "out/report").glob("*.html"))
    assert "has no final test" in pages
    assert not [words for words in ("<table", "copies", "copy of") if words in pages]  # as for self-play


DECORATED = """
import functools, inspect

def shy(init):
    def wrapper(self, **params):
        init(self, **{"aim": 0} | params)
    DISGUISE
    return wrapper

class Bidder(Bot):
    @shy
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("aim=7", "aim=7.0"),
        ("class Bidder(Bot):\n", DECORATED.replace("DISGUISE", "functools.update_wrapper(wrapper, init)")),
        (
            "class Bidder(Bot):\n",
            DECORATED.replace("DISGUISE", "wrapper.__signature__ = inspect.signature(init)"),
        ),
        ("idle=0.5", "idle='x' * 100_000"),
        ("idle=0.5", "idle=10**5000"),
    ],
    ids=["another type", "wrapped", "signed", "too long to send", "too long to write"],
)
def test_the_test_is_played_unless_the_defaults_are_surely_the_same(club, old, new):
    bidder = BIDDER.replace("aim=0", "aim=7").replace("abs(aim - 7)", "int(abs(aim - 7))")
    auction(club).write("bidder.py", bidder.replace(old, new))
    result = club.json(*TUNE, "--param", "aim=0,7", "--matches", 200, "--max-deals", 4)
    assert (result["best"], result["comparison"]["deals"]) == ({"aim": 7}, 4)


def test_payoffs_are_tuned_from_python(club, monkeypatch):
    monkeypatch.chdir(auction(club, "payoffs").folder)
    params = {"aim": (0, 9), "style": ["shy", "bold"]}
    found = ladder.tune("bidder.py", params, config="cup.yaml", matches=1000, workers=1)
    assert (found.best, found.comparison.verdict) == ({"aim": 7, "style": "bold"}, "stronger")
    assert found.comparison.lead_low < 8.5 < found.comparison.lead_high
    assert (club.folder / "results/tune-bidder/tune.html").exists()


@pytest.mark.slow
def test_a_program_is_tuned_too(club):
    script = """
    while read -r line; do
      case $line in
        *'"type":"start"'*) rest=${line#*'"bid":'}; bid=${rest%%[,\\}]*}; echo '{"ready": true}' ;;
        *'"type":"act"'*) case $bid in [0-9]) ;; *) bid=0 ;; esac; echo "{\\"move\\": \\"$bid\\"}" ;;
      esac
    done
    """
    auction(club, "payoffs", isolation="process").described("sh", {"bot.sh": script}, run="sh bot.sh")
    result = club.json("tune", "bots/sh", "--config", "cup.yaml", "--param", "bid=0..9", "--matches", 300)
    assert (result["best"], result["comparison"]["verdict"], result["forfeits"]) == (
        {"bid": 9},
        "stronger",
        {},
    )


@pytest.mark.slow
def test_values_that_all_beat_the_rival_are_not_blamed_on_spelling(club):
    auction(club).write("auction.py", AUCTION.replace("gauss(0, 3)", "gauss(0, 0)"))
    shown = club.ladder(*TUNE, "--param", "aim=6..8", "--matches", 64).stdout
    assert ("name stronger rivals" in shown, "spelling" in shown) == (True, False)


@pytest.mark.slow
def test_a_bot_that_fails_without_its_parameter_is_told_to_have_a_default(club):
    auction(club).write("bidder.py", BIDDER.replace("aim=0", "aim=None"))
    refusal = club.ladder(*TUNE, "--param", "aim=6..8", "--matches", 64, status=2).stderr
    assert "give it defaults in its code, or after its name, as in bidder:aim=7" in refusal


@pytest.mark.slow
def test_parameters_that_do_nothing_show_no_gain(club):
    arguments = [*TUNE, "--param", "idle=0.0..1.0", "--matches", 200]
    shown = " ".join(auction(club).ladder(*arguments).stdout.split())
    assert "is not stronger than bidder" in shown
    assert "Check that the bot reads these parameters" in shown


@pytest.mark.slow
def test_the_name_of_the_best_can_be_typed(club):
    arguments = ["tune", "bidder.py:style=bold,aim=1", *TUNE[2:], "--param", "aim=6,7", "--matches", 400]
    assert auction(club).json(*arguments)["comparison"]["new"] == "bidder:style=bold,aim=7"


@pytest.mark.slow
def test_values_that_crash_are_avoided(club):
    auction(club).write("bidder.py", BIDDER.replace("self.bid = 9", "self.bid = 0 // (aim < 8) + 9"))
    result = club.json(*TUNE, "--param", "aim=0..9", "--matches", 1000)
    assert 5 <= result["best"]["aim"] <= 7
    assert result["forfeits"].keys() == {"bidder:aim=8", "bidder:aim=9"}
    assert result["comparison"]["forfeits"]["new"] == 0


@pytest.mark.slow
def test_the_middle_of_a_span_may_crash_too(club):
    auction(club).write("bidder.py", BIDDER.replace("self.bid = 9", "self.bid = 0 // (aim < 8) + 9"))
    done = club.ladder(*TUNE, "--param", "aim=5..13", "--matches", 1000, "--json")
    assert "will try to avoid values like those of bidder:aim=9" in " ".join(done.stderr.split())
    assert 5 <= json.loads(done.stdout)["best"]["aim"] <= 7


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--param", "depth=1..3"], "depth"),
        pytest.param(["--param", "aim=0..9", "--matches", 5], "raise --matches", marks=pytest.mark.slow),
    ],
)
def test_a_search_that_cannot_work_is_refused(club, arguments, words):
    assert words in auction(club).ladder(*TUNE, *arguments, status=2).stderr


@pytest.mark.slow
def test_slips_in_naming_rivals_get_their_own_cure(club):
    setup = ["--config", "cup.yaml", *PARAMS]
    swallowed = auction(club).ladder("tune", "--against", "coin", "bidder.py", *setup, status=2)
    assert "Put it before --against" in swallowed.stderr
    assert "--against" not in club.ladder("tune", "--against", "coin", *setup, status=2).stderr
    with_comma = club.ladder("tune", "bidder.py", *setup, "--against", "coin,bidder.py", status=2)
    assert "put a space between bots" in with_comma.stderr
    without_value = club.ladder("compare", "coin:skill", "coin", "--game", "thieves", status=2)
    assert "give each parameter a value" in without_value.stderr
    club.write("bot.c", "")
    assert club.ladder("tune", "bot.c", *setup, status=2).stderr.startswith("Error: bot.c: it is not a .py")
    assert "the copy that `ladder init` puts in bots/" in club.refusal("--set", "bots=[bidder.py, ismcts]")


@pytest.mark.slow
def test_a_wrong_argument_is_named_once_and_without_a_key_of_a_config(club):
    auction(club)

    def errors(*arguments):
        lines = club.ladder("tune", *arguments, "--param", "turns=1..2", status=2).stderr.splitlines()
        return [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]

    assert errors("thieves_memory:depth=1", "--game", "thieves") == [
        "thieves_memory:depth=1: its __init__ takes no 'depth'; choose from turns, guesses"
    ]
    for bot in ("bidder", "bidder:turns=1"):
        assert errors(bot, "--config", "cup.yaml") == [
            "bidder: its __init__ takes no 'turns'; choose from aim, style, idle"
        ]
    assert errors("thieves_memory", "--game", "sticky-fingers") == [
        "thieves_memory: plays thieves, not sticky-fingers; choose another bot or game"
    ]
    assert errors("thieves_memory", "--game", "thieves", "--against", "old/*") == [
        f"old/*: it matches no bot; it is relative to {club.folder}"
    ]


@pytest.mark.slow
def test_a_ladders_folder_is_refused(club):
    auction(club, bots=["bidder.py", str(BOTS / "coin.py")]).run()
    assert "holds the ladder cup" in club.ladder(*TUNE, *PARAMS, status=2).stderr


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a=1..6", Span(1, 6, True)),
        ("a = -1 .. 2.0", Span(-1.0, 2.0, False)),
        ("a=1e-3..1", Span(0.001, 1.0, False)),
        ("a=x, 2,true,", ["x", 2, True]),
        ("a=null,'None',none,'007',007,\"x,y\"", [None, "None", "none", "007", 7, "x,y"]),
        ("a='../x','wait...'", ["../x", "wait..."]),
        ("a=[1,2],[3,4]", [[1, 2], [3, 4]]),
    ],
)
def test_values_as_people_type_them(text, values):
    assert read_parameters([text]) == {"a": values}


@pytest.mark.parametrize(
    "text", ["a", "=1..2", "a=3", "a=2..1", "a=1..x", "a=0,1..2,0", "a=x,x", "a=0..inf", "a=0...5", "a=[1,2]"]
)
def test_wrong_values_are_refused(text):
    with pytest.raises(ladder.UsageError):
        read_parameters([text])


@pytest.mark.parametrize(
    ("text", "cure"),
    [("a=5,None", "write null for Python's None"), ("a=#f00,#00f", "quotes around"), ("a=x,,y", "one comma")],
)
def test_choices_that_are_unclear_get_their_cure(text, cure):
    with pytest.raises(ladder.UsageError, match=cure):
        read_parameters([text])


TEXTS = ["None", "null", "", "yes", "007", "inf", "a b", "x,y=1", "é"]


@pytest.mark.parametrize("value", [*TEXTS, None, True, 7, 1e-5, -math.inf, [1, None], {"a": "1"}], ids=repr)
def test_a_printed_name_can_be_typed_again(value):
    name = name_with(name_with("coin", {"a": value, "b": 1}), {"b": 2})
    again = find_labelled_bot(name)
    assert (again.name, repr(again.params)) == (name, repr({"a": value, "b": 2}))


@pytest.mark.slow
def test_choices_that_python_prints_alike_are_told_apart(club):
    auction(club).write("bidder.py", BIDDER.replace('"bold"', "None"))
    found = club.json(*TUNE, "--param", "style='None',null", "--matches", 200, "--max-deals", 4)
    assert (found["best"], found["candidates"]) == ({"style": None}, 2)
    assert found["comparison"]["new"] == "bidder:style=null"
    assert (club.folder / "out/tune.html").read_text().count("&#34;None&#34;") == 2  # the axis, and the table


def test_values_may_come_from_numpy():
    assert read_values("a", (np.int64(1), np.int64(6))) == Span(1, 6, True)
    assert json.dumps(read_values("a", np.linspace(0, 1, 3))) == "[0.0, 0.5, 1.0]"
    with pytest.raises(ladder.UsageError, match="give a dict"):
        ladder.tune("coin", ["a=1..6"], game="thieves")
    with pytest.raises(ladder.UsageError, match=r"^workers is 0"):
        ladder.tune("coin", {"a": (1, 6)}, game="thieves", workers=0)


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ((1, 2), "turn into [1, 2]"),
        ({1: 5}, "turn into {'1': 5}"),
        ({"layers": [(8, 8)]}, "turn into {'layers': [[8, 8]]}"),
        (Path("weights"), "cannot be sent as JSON"),
        (len, "cannot be sent as JSON"),
        (float("inf"), "give finite numbers"),
        ({"c": 2, "b": 1}, "different choices"),
    ],
)
def test_a_choice_that_the_bot_would_not_get_as_it_is_is_refused(choice, words):
    with pytest.raises(ladder.UsageError, match=re.escape(words)):
        ladder.tune("coin", {"a": [{"b": 1, "c": 2}, choice]}, game="thieves")


def test_a_choice_may_be_anything_that_json_keeps():
    choices = [None, True, 1, 1.0, "1", [1, [2]], {"a": {np.str_("b"): np.int64(1)}}]
    assert repr(read_values("a", choices)) == "[None, True, 1, 1.0, '1', [1, [2]], {'a': {'b': 1}}]"


@pytest.mark.slow
def test_a_search_in_which_all_forfeit_is_not_blamed_on_spelling(club):
    auction(club).write("bidder.py", BIDDER.replace("max(0, self.bid", "min(9, self.bid"))
    shown = club.ladder(*TUNE, "--param", "aim=30..40", "--matches", 64, "--max-deals", 4).stdout
    assert ("Mend the forfeits" in shown, "spelling" in shown) == (True, False)

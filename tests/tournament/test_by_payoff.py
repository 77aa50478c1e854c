"""Every command follows the payoffs, in a game where the bot that wins most chips wins fewest hands."""

import csv
import io
import re
import zipfile

import pytest
from club import by_bot

from ladder.config.load import load_config
from ladder.core import formatting

TIGHT = """
if view.card in (view.board, "K") and "raise" in view.legal:
    return "raise"
is_weak = view.card == "J" if view.board is None else view.card not in (view.board, "K")
return "fold" if is_weak and "fold" in view.legal else "call"
"""
MANIAC = "return 'raise' if 'raise' in view.legal else 'call'"
MATCH_UPS = """
from ladder import games

LEADS = {"02": 3, "12": 3, "03": 9, "13": 9, "32": 3}

class State(games.SimultaneousState):
    def view(self, seat):
        return games.View.of(self, seat)

    def resolve(self, moves):
        lead = LEADS.get(moves[0] + moves[1], 0) - LEADS.get(moves[1] + moves[0], 0)
        self.finish((lead, -lead))

class Game(games.Game):
    seats, result, payoff_range = (2,), "payoffs", (-9, 9)

    def start(self, seed):
        state = State(2)
        state.ask([tuple("0123")] * 2)
        return state
"""
WINDFALLS = """
from random import Random

from ladder import games

class State(games.SimultaneousState):
    def view(self, seat):
        return games.View.of(self, seat)

    def resolve(self, moves):
        self.finish((self.windfall,) * 2)

class Game(games.Game):
    seats, result = (2,), "payoffs"

    def start(self, seed):
        state = State(2)
        state.windfall = Random(seed).randint(-100, 100)
        state.ask([("wait", "rest")] * 2)
        return state
"""
LEDUC = ["--game", "./leduc.py"]


def poker(club, **keys):
    club.game("leduc", **{"deals": 150, "isolation": "none"} | keys)
    club.bot("tight", TIGHT)
    club.bot("maniac", MANIAC)
    club.bot("caller", "return 'call'")
    return club


@pytest.fixture(scope="module")
def played(new_club):
    club = poker(new_club())
    club.result = club.run()
    return club


def test_the_standings_are_mean_payoffs(played):
    rows, matches = by_bot(played.result), played.records()
    assert (played.result["method"], next(iter(rows))) == ("payoff", "tight")
    assert (rows["tight"]["rank_low"], rows["tight"]["rank_high"]) == (1, 1)
    assert rows["tight"]["wins"] < rows["maniac"]["wins"]
    for bot, row in rows.items():
        own = [one["scores"][one["bots"].index(bot)] for one in matches if bot in one["bots"]]
        assert row["mu"] == pytest.approx(sum(own) / len(own), abs=1e-5)
    table = played.ladder("standings", "out").stdout
    assert "mean payoff" in table
    assert "Won" not in table


def test_seats_opponents_and_facts_are_too(played):
    def rows(by):
        printed = played.ladder("standings", "cup.yaml", "--by", by, "--format", "csv").stdout
        return list(csv.DictReader(io.StringIO(printed)))

    assert sum(float(row["payoff"]) for row in rows("seat")) == pytest.approx(0)
    pairs = {(row["bot"], row["opponent"]): float(row["payoff"]) for row in rows("opponent")}
    assert pairs["tight", "maniac"] == -pairs["maniac", "tight"] > 0
    king, queen, jack = rows("Card")
    assert (king["value"], jack["value"]) == ("K", "J")
    assert float(king["payoff_low"]) > float(queen["payoff_high"])
    assert "did you mean card?" in played.ladder("standings", "cup.yaml", "--by", "cards", status=2).stderr


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_export_is_rated_by_payoff_again(played, form):
    played.write("all", played.ladder("export", "out", "--format", form).stdout)
    again = by_bot(played.json("rate", "all"))
    assert {bot: row["mu"] for bot, row in again.items()} == pytest.approx(
        {bot: row["mu"] for bot, row in by_bot(played.result).items()}
    )


def test_the_report_and_the_overall_table(played):
    played.ladder("report", "cup.yaml")
    report = played.folder / "out/report"
    assert "<b>Payoff</b> is the mean a match" in (report / "index.html").read_text()
    assert "Payoffs by card" in (report / "fairness.html").read_text()
    assert "The mean payoff of the bot of each row" in (report / "head-to-head.html").read_text()
    played.run("--set", "output=other", "--set", "seed=1")
    overall = played.json("combine", "out", "other")["standings"]
    assert (overall[0]["bot"], overall[0]["rank_high"]) == ("tight", 1)
    assert sum(row["score"] for row in overall) == pytest.approx(1.5)


def test_compare_goes_by_chips(played):
    found = played.json("compare", "bots/tight.py", "bots/maniac.py", *LEDUC, "--output", "kept")
    assert (found["verdict"], found["elo"], found["result"]) == ("stronger", None, "payoffs")
    assert 0 < found["lead_low"] < found["lead"] < found["lead_high"]
    assert f"Verified {found['matches']:,}" in played.ladder("verify", "kept", *LEDUC).stdout
    said = played.ladder("compare", "bots/maniac.py", "bots/tight.py", *LEDUC, status=1).stdout
    assert re.search(r"maniac is not stronger than tight: -[\d.]+ a match", said)


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("kind", ["knockout", "swiss", "adaptive"])
def test_formats_that_plan_from_results_go_by_chips(club, kind):
    size = "matches=3000" if kind == "adaptive" else "deals=150"
    poker(club, format=kind).bot("other", MANIAC)
    result = club.run("--set", size)
    assert result["standings"][0]["bot"] == "tight"
    assert all(sum(table["points"]) == 0 for tables in result["rounds"] for table in tables)
    club.ladder("verify", "cup.yaml")


def test_a_round_is_not_charged_for_the_forfeits_of_earlier_rounds(club):
    """With no range, each new lowest payoff makes the earlier forfeits cost more."""
    club.write("windfalls.py", WINDFALLS)
    swiss = {"kind": "swiss", "rounds": 8}
    club.config(game="./windfalls.py", format=swiss, deals=1, seed=1, isolation="none", trials=0)
    club.bot("crasher", "raise RuntimeError")
    club.bot("steady", "return 'wait'")
    rounds, matches = club.run()["rounds"], club.records()
    lowest = [min(min(one["scores"]) for one in matches if one["deal"] <= deal) for deal in range(8)]
    assert lowest[-1] < lowest[0]
    shown = [table["points"][table["bots"].index("crasher")] for (table,) in rounds]
    assert shown == [2 * payoff for payoff in lowest]


@pytest.mark.slow
def test_the_sides_of_a_benchmark_are_named_without_the_baselines_copies(club):
    club.write("windfalls.py", WINDFALLS.replace("2", "3"))
    benchmark = {"kind": "benchmark", "baselines": ["base"]}
    club.config(game="./windfalls.py", format=benchmark, deals=20, seed=1, isolation="none", trials=0)
    for name in ("base", "one", "other"):
        club.bot(name, "return 'wait'")
    assert club.run()["warnings"][0].endswith("The sides are (base), (one, other).")


@pytest.mark.slow
def test_marks_are_for_a_mean_payoff(club):
    marks = [
        {"against": "maniac", "score": 0.4, "points": 60},
        {"against": "maniac", "from": -2, "score": 2, "points": 40},
    ]
    poker(club, format={"kind": "benchmark", "baselines": ["maniac"]}, marks=marks)
    club.bot("crasher", "assert view.card == 'K'")
    club.write("bots/broken.py", "(")
    club.run()
    rows = {row["bot"]: row for row in club.json("grade", "cup.yaml")["rows"]}
    tight = rows["tight"]["scores"]["maniac"]
    assert rows["tight"]["points"] == pytest.approx(60 + 10 * (tight + 2), abs=0.01)
    assert (rows["caller"]["points"], rows["caller"]["borderline"]) == (20, False)
    assert rows["crasher"]["scores"]["maniac"] < -7, "a forfeit costs the most that a hand can"
    assert (rows["broken"]["scores"], rows["broken"]["points"]) == ({"maniac": None}, 0)
    club.ladder("feedback", "cup.yaml", "--out", "pages")
    assert "0.4 earns 60 points" in next((club.folder / "pages").glob("tight/*.html")).read_text()
    club.game("leduc", "JJQQKK", "JJQQKKK", format={"kind": "benchmark", "baselines": ["maniac"]}, deals=150)
    assert "another `game`" in club.ladder("grade", "cup.yaml", status=1).stderr


@pytest.mark.parametrize(("score", "words"), [("90%", "goes by payoffs"), (90, "nobody can reach")])
def test_a_mark_that_was_meant_as_a_share_is_refused(club, score, words):
    marks = [{"against": "maniac", "score": score, "points": 60}]
    poker(club, format={"kind": "benchmark", "baselines": ["maniac"]}, marks=marks)
    assert words in club.refusal()


@pytest.mark.slow
@pytest.mark.parametrize("rating", ["auto", "batch", {"payoff_range": [-5, 5]}])
def test_the_kit_judges_bots_as_its_ladder_does(club, rating):
    poker(club, rating=rating)
    club.ladder("kit", "cup.yaml", "--out", "kit.zip")
    zipfile.ZipFile(club.folder / "kit.zip").extractall(club.folder / "kit")
    ours, kits = (load_config(club.folder / one) for one in ("cup.yaml", "kit/configs/leduc.yaml"))
    assert kits.settings.rating == ours.settings.rating


def test_a_stand_in_plays_on_for_a_bot_that_forfeits(club):
    club.game("leduc", deals=10)
    club.bot("caller", "return 'call'")
    club.bot("crasher", "1 / 0")
    club.run("--set", "trials=0")
    assert sum(one["scores"] != [0, 0] for one in club.records()) > 10
    club.ladder("verify", "cup.yaml")


def test_a_lone_player_gains_nothing_by_crashing_where_it_would_lose(club):
    alone = (
        "seats = (2, 3)",
        "seats = (1,)",
        '"ranks"',
        '"payoffs"',
        "append(points)",
        "append(-5 - points)",
    )
    club.game("rolls", *alone, deals=20, trials=0, format={"kind": "benchmark", "baselines": ["good"]})
    club.bot("good", "return '0'")
    club.bot("crasher", "1 / 0")
    rows = by_bot(club.run())
    assert club.json("grade", "cup.yaml")["rows"][0]["scores"]["good"] <= -10 < rows["good"]["mu"]
    assert rows["good"]["wins"] == 0


def test_a_game_for_one_is_rated_and_marked(club):
    alone = ("seats = (2, 3)", "seats = (1,)", '"ranks"', '"payoffs"')
    marks = [{"against": "low", "score": 4, "points": 1}]
    club.game("rolls", *alone, deals=200, format={"kind": "benchmark", "baselines": ["low"]}, marks=marks)
    club.bot("low", "return '0'")
    club.bot("high", "return '2'")
    rows = by_bot(club.run())
    assert rows["high"]["mu"] - rows["low"]["mu"] == pytest.approx(2, abs=1e-4), "they shared their deals"
    assert club.json("grade", "cup.yaml")["rows"][0]["points"] == 1
    assert club.json("compare", "bots/high.py", "bots/low.py", "--config", "cup.yaml")[
        "lead"
    ] == pytest.approx(2)
    club.ladder("feedback", "cup.yaml", "--out", "pages")
    shown = re.findall(r'href="#replay-(\w+)', (club.folder / "pages/high/index.html").read_text())
    assert [one["scores"] for one in club.records() if one["id"] in shown] == [[2]] * 6, "its worst"
    assert "no bots meet" in club.refusal("--set", "format=knockout")
    assert "nobody to be ranked against" in club.refusal("--set", "rating=batch")


def test_a_game_of_ranks_has_no_payoffs(club):
    club.coins(2)
    assert "thieves is about ranks" in club.refusal("--set", "rating=payoff")


def test_stopping_when_sure_leaves_each_mean_as_fixed_deals_would_give_it(club):
    """Bots 0 and 1 are level, so play goes on. Bot 3 does far better against 2 than against those."""
    club.write("match_ups.py", MATCH_UPS)
    club.config(game="./match_ups.py", deals=200, stop="sure", isolation="none", trials=0)
    for number in range(4):
        club.bot(f"bot{number}", f"return '{number}'")
    result = club.run()
    assert result["matches"] < 6 * 400
    assert [row["mu"] for row in result["standings"]] == pytest.approx([4, 4, -3, -5], abs=1e-3)


@pytest.mark.slow
def test_without_a_range_compare_waits_for_a_rare_large_loss(club):
    """The gambler gains 1, but loses 199 once in 100 deals."""
    gamble = "points = int(move) and (-199 if Random(self.seed).random() < 0.01 else 1)"
    changes = "points = int(move) + self.rolls[self.seat]", gamble, '"ranks"', '"payoffs"', "(2, 3)", "(1,)"
    club.game("rolls", *changes, isolation="none", seed=1)
    club.bot("gambler", "return '1'")
    club.bot("careful", "return '0'")
    compare = ["compare", "gambler", "careful", "--config", "cup.yaml"]
    early = club.json(*compare, "--max-deals", 30, status=1)
    assert (early["lead"], early["verdict"]) == (1, "undecided"), "the loss has not come"
    done = club.ladder(*compare, status=1)
    assert "needs at least 600 deals" in done.stderr
    assert "gambler is not stronger" in done.stdout


@pytest.mark.parametrize(
    ("mean", "shown"), [(-12.34, "-12.3"), (0.0123, "0.012"), (-0.0000271, "-0.000027"), (-1e-17, "0.000")]
)
def test_a_small_payoff_is_not_shown_as_none(mean, shown):
    assert formatting.payoff(mean) == shown


def test_check_goes_by_ranks_if_the_config_does(club):
    report = poker(club, rating="batch").json("check", "maniac", "--config", "cup.yaml")
    assert (report["result"], 0.5 < report["score"] <= 1) == ("ranks", True)

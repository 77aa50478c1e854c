"""The mean payoffs and their intervals, in simulation."""

import runpy
from random import Random

import pytest
from club import ROOT

from ladder.config.model import Rating
from ladder.core.records import Fault, FaultKind, Outcome
from ladder.games import rank
from ladder.rating.intervals import scores_against
from ladder.rating.outcomes import Outcomes
from ladder.rating.ranking import tabulate
from ladder.rating.sprt import Leads, SequentialTest

SIMULATION = runpy.run_path(ROOT / "scripts/payoff_coverage.py")


def standings(matches, **options):
    rating = Rating("payoff", **options)
    outcomes = [
        Outcome(str(n), tuple(bots), rank(own), tuple(more), own)
        for n, (bots, own, *more) in enumerate(matches)
    ]
    names = {bot for one in outcomes for bot in one.bots}
    return tabulate(Outcomes.collect(names, len(matches[0][0]), outcomes, rating), rating)


def means(matches, **options):
    return {row.bot: row.mu for row in standings(matches, **options).standings}


@pytest.mark.parametrize("deals", [3, pytest.param(60, marks=pytest.mark.slow)])
@pytest.mark.parametrize("world", SIMULATION["WORLDS"])
def test_intervals_hold_the_truth(world, deals):
    found = SIMULATION["coverage"](
        SIMULATION["WORLDS"][world], deals, ladders=60 if deals == 3 else 150, bots=5
    )
    assert min(found.means, found.ranks, found.marks) >= 0.93
    assert found.width < 2 or deals == 3 or "jackpots" in world


def test_in_a_whole_round_robin_it_is_the_plain_mean():
    rng = Random(0)
    matches = [(table, (rng.random(), 5 * rng.random(), -1)) for table in ("abc", "abd", "acd", "bcd") * 3]
    plain = {bot: sum(own[table.index(bot)] for table, own in matches if bot in table) / 9 for bot in "abcd"}
    assert means(matches) == pytest.approx(plain, abs=1e-5)


def test_it_allows_for_whom_a_bot_met():
    """The middle one won more than the best, but only from the worst."""
    assert means([("ab", (1, -1))] + [("bc", (5, -5))] * 9) == pytest.approx(
        {"a": 3.5, "b": 2, "c": -5.5}, abs=1e-4
    )
    partners = [("ab", (5, 5)), ("bc", (3, 3)), ("ca", (4, 4)), *[("da", (3, 3))] * 9]
    assert means(partners)["d"] == pytest.approx(2, abs=1e-4)


def test_a_forfeit_gets_the_worst_payoff_and_costs_no_other_bot():
    matches = [("ab", (-4, 4)), ("ab", (2, -2), Fault(0, FaultKind.ERROR))]
    assert means(matches) == pytest.approx({"a": -4, "b": 1}, abs=1e-5)
    assert means(matches, payoff_range=(-10, 10)) == pytest.approx({"a": -7, "b": 1}, abs=1e-5)


def test_a_range_that_swamps_the_results_is_pointed_out():
    matches = [("ab", (n % 3, -(n % 3))) for n in range(50)]
    assert standings(matches, payoff_range=(-3, 3)).warnings == ()
    assert "from -900 to 900" in standings(matches, payoff_range=(-900, 900)).warnings[0]


def test_payoffs_outside_the_stated_range_are_pointed_out():
    matches = [("ab", (5, -5)), ("ba", (1, -1))] * 10
    assert (
        "outside payoff_range, so -5 to 6 stands in" in standings(matches, payoff_range=(-2, 6)).warnings[0]
    )
    assert standings(matches, payoff_range=(-4.9999, 5)).warnings == ()


def verdict(draw, widest):
    leads, test = Leads(widest, widest), SequentialTest()
    while abs(ratio := test.ratio_for_leads(leads, 2) if leads.deals else 0) < test.bound:
        leads.add(draw())
    return ratio > 0


@pytest.mark.parametrize("widest", [0, 10, 1e6])
def test_compare_ends_though_every_payoff_is_the_same(widest):
    leads, test = Leads(widest_seen=0, widest_possible=widest), SequentialTest()
    for deals, is_enough in ((500, False), (1000, True)):
        while leads.deals < deals:
            leads.add(0)
        assert (test.ratio_for_leads(leads, 2) <= -test.bound) == is_enough


def test_compare_is_not_fooled_by_small_wins_and_a_rare_large_loss():
    rng = Random(0)
    assert sum(verdict(lambda: -99 if rng.random() < 0.01 else 1, 100) for _ in range(200)) <= 14
    assert sum(verdict(lambda: rng.gauss(0, 1), 6) for _ in range(200)) <= 14
    assert sum(verdict(lambda: rng.gauss(0.09, 1), 6) for _ in range(200)) >= 186


def test_what_a_gauntlet_of_partners_cannot_show_is_left_in_doubt():
    """Each adds its number to both payoffs. In a round robin, 8 would get 14.3 and come third."""
    found = standings([(("0", own), (int(own),) * 2) for own in ("8", "9", "10")] * 200)
    rows = {row.bot: row for row in found.standings}
    assert [bot for bot in rows if bot != "0"] == ["10", "9", "8"]
    assert abs(rows["8"].mu - 14.33) < 2 * rows["8"].sigma
    assert (rows["8"].rank_low, rows["8"].rank_high, rows["0"].rank_high) == (3, 4, 4)
    assert "compare bots only within a side" in found.warnings[0]
    assert found.warnings[0].endswith("The sides are (0), (10, 8, 9).")
    assert standings([("ab", (1, -1)), ("ac", (2, -2))] * 200).warnings == ()


def test_what_a_forfeit_costs_in_marks_does_not_depend_on_other_entrants():
    crash = (Fault(0, FaultKind.ERROR, 0),)
    matches = [
        ("1", ("own", "base"), (1, 2), (), (2, -2)),
        ("2", ("own", "base"), (2, 1), crash, (1, -1)),
        ("3", ("other", "base"), (2, 1), (), (-1000, 1000)),
    ]
    outcomes = Outcomes.collect(["own", "other", "base"], 2, matches, Rating("payoff"))
    assert scores_against(outcomes, ["own", "other"], ["base"])["own"]["base"].mean == 0


def test_in_a_game_for_one_a_forfeit_is_no_better_than_the_baselines_worst():
    crash = (Fault(0, FaultKind.ERROR, 0),)
    matches = [("1", ("own",), (1,), crash, (99,)), ("1", ("base",), (1,), (), (5,))]
    outcomes = Outcomes.collect(["own", "base"], 1, matches, Rating("payoff"))
    assert scores_against(outcomes, ["own"], ["base"])["own"]["base"].mean == 5


def gauntlet(sign):
    """Of one challenger, who so has more deals than each rival. With a `sign` of 1 they are partners."""
    rng = Random(0)
    return [(table, (luck := rng.choice([-1, 1]), sign * luck)) for table in ("xa", "xb", "xc") * 20]


def test_sigma_stays_within_the_payoffs_when_the_sides_have_unequal_deals():
    found = standings(gauntlet(1))
    assert max(row.sigma for row in found.standings) < 2
    assert "compare bots only within a side" in found.warnings[0]


def test_a_forfeit_in_a_gauntlet_changes_no_other_bots_mu_or_sigma():
    matches = gauntlet(-1)
    faulty = [(*one, Fault(1, FaultKind.ERROR)) if one[0] == "xa" else one for one in matches]
    before, after = (standings(one, payoff_range=(-3, 3)) for one in (matches, faulty))
    figures = [{row.bot: (row.mu, row.sigma) for row in one.standings} for one in (before, after)]
    for bot in "xbc":
        assert figures[1][bot] == pytest.approx(figures[0][bot], abs=1e-6)
    assert figures[1]["a"][0] < -2.5
    assert after.warnings == before.warnings


def test_an_interval_stays_within_a_stated_range():
    seat = standings([("ab", (1, -1)), ("ba", (2, -2))], payoff_range=(-3, 3)).seats[0]
    assert (seat.payoff.low, seat.payoff.mean, seat.payoff.high) == (-3, 1.5, 3)

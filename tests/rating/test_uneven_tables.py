"""Figures that a few deals, or one table that played far longer than the rest, must not decide."""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import ndtr

from ladder.config.model import Rating
from ladder.core.records import Outcome
from ladder.games import rank
from ladder.rating.chances import chances_of_winning, expected_scores
from ladder.rating.intervals import by_seat
from ladder.rating.outcomes import Outcomes
from ladder.rating.payoffs import expected_scores_by_payoff


def outcomes(deals, method="batch", stops_early=False):
    """Each deal is a list of matches, and each of those has its bots and their scores."""
    matches = [
        Outcome(str(n), tuple(bots), rank(own), (), own) for n, deal in enumerate(deals) for bots, own in deal
    ]
    seats = len(matches[0].bots)
    found = Outcomes.collect({bot for one in matches for bot in one.bots}, seats, matches, Rating(method))
    found.stops_early = stops_early
    return found


def deal(bots, first, second):
    """With the scores by seat, in each of the two rotations."""
    return [(bots, first), (bots[::-1], second)]


WIN, LOSS, TIE = (1, 0), (0, 1), (0, 0)


@pytest.mark.parametrize("method", ["batch", "payoff"])
def test_the_closest_pair_does_not_decide_whether_a_seat_is_fair(method):
    deals = [deal("ab", WIN, WIN)] * 500 + [deal("ac", LOSS, LOSS), deal("bc", LOSS, LOSS)] * 20
    seat = next(by_seat(outcomes(deals, method, stops_early=True)))
    assert (seat.wins, seat.share) == (1000, pytest.approx(1 / 3))
    error = np.sqrt((2 / 3) ** 2 / 500 + 2 * (1 / 3) ** 2 / 20) / 3  # of the mean of the three tables
    assert (seat.high - seat.low) / 2 == pytest.approx(1.96 * error, rel=0.02)
    if seat.payoff:
        assert seat.payoff.mean == pytest.approx(1 / 3)
        assert (seat.payoff.high - seat.payoff.low) / 2 == pytest.approx(1.96 * error, rel=0.1)


def test_many_matches_on_two_deals_do_not_make_a_seat_surely_favoured():
    assert next(by_seat(outcomes([deal("ab", WIN, WIN) * 20] * 2))).low < 0.5


def test_the_ties_of_the_closest_pair_do_not_make_ties_likely_for_all():
    def ladder(level_deals, stops_early):
        others = [deal(pair, WIN, LOSS) for pair in ("ac", "ad", "bc", "bd", "cd")] * 16
        others += [deal(pair, WIN, WIN) for pair in ("ac", "bc", "cd")] * 4
        return outcomes([deal("ab", TIE, TIE)] * level_deals + others, stops_early=stops_early)

    fixed, stopped = ladder(20, False), ladder(1000, True)
    assert chances_of_winning(stopped)[2, 3] == pytest.approx(chances_of_winning(fixed)[2, 3], abs=0.03)
    assert expected_scores(stopped)[1] == pytest.approx(expected_scores(fixed)[1], abs=0.01)


def test_a_gap_in_skill_is_not_taken_for_luck_when_payoffs_are_combined():
    """Normal payoffs whose means are three deviations apart come in that order 98.3% of the time."""
    luck = np.random.default_rng(0).normal(size=(1000, 4)).tolist()
    deals = [deal("ab", (3 + one[0], one[1]), (one[2], 3 + one[3])) for one in luck]
    assert expected_scores_by_payoff(outcomes(deals, "payoff"))[1] == pytest.approx([0.983, 0.017], abs=0.005)


@pytest.mark.parametrize("is_zero_sum", [True, False])
@pytest.mark.parametrize(("seats", "bots"), [(2, 2), (2, 8), (4, 6)])
def test_that_is_the_chance_of_finishing_ahead_in_any_field(seats, bots, is_zero_sum):
    rng, skills, deals = np.random.default_rng(0), np.linspace(1, 0, bots), []
    tables = list(combinations(range(bots), seats))
    for table in tables * (6000 // len(tables)):
        points = skills[list(table)] + rng.normal(size=seats)
        deals.append([(list(map(str, table)), tuple(points - points.mean() * is_zero_sum))])
    exact = ndtr((skills[0] - skills[1:]) / np.sqrt(2)).mean()
    assert expected_scores_by_payoff(outcomes(deals, "payoff"))[1][0] == pytest.approx(exact, abs=0.015)


def test_partners_go_by_their_means_and_the_luck_that_they_share():
    rng, skills, deals = np.random.default_rng(0), {"a": 1, "b": 0, "c": 0}, []
    for pair in ["ab", "ac", "bc"] * 1000:
        deals.append([(pair, (skills[pair[0]] + rng.normal(),) * 2)])
    exact = ndtr(0.5 / np.sqrt(2 * (1 + 1 / 6)))  # b and c have the luck of their partner too
    assert expected_scores_by_payoff(outcomes(deals, "payoff"))[1][0] == pytest.approx(exact, abs=0.015)


@pytest.mark.parametrize(
    ("payoffs", "gap"), [({"a": [1], "b": [0]}, np.sqrt(2)), ({"a": [0, 2], "b": [-1, 1]}, 0.5)]
)
def test_a_match_or_two_each_do_not_make_a_game_seem_free_of_luck(payoffs, gap):
    deals = [[(bot, (one,))] for bot, own in payoffs.items() for one in own]
    assert expected_scores_by_payoff(outcomes(deals, "payoff"))[1][0] == pytest.approx(ndtr(gap), abs=1e-3)


def test_a_latecomers_doubts_do_not_flatten_the_others_scores():
    found = outcomes([deal("ab", WIN, LOSS)] * 200 + [deal("ac", WIN, LOSS)], "payoff")
    found.payoff_range = (-100, 100)
    assert expected_scores_by_payoff(found)[1] == pytest.approx([1, 0.25, 0.25], abs=0.01)


@pytest.mark.parametrize(("scores", "expected"), [(WIN, [1, 0]), (TIE, [0.5, 0.5])])
def test_payoffs_without_any_luck_can_be_combined(scores, expected):
    found = expected_scores_by_payoff(outcomes([deal("ab", scores, scores[::-1])] * 100, "payoff"))
    assert found[1] == pytest.approx(expected, abs=1e-3)
    assert np.isfinite(found[2]).all()

"""The statistics behind `ladder compare`."""

import math
from random import Random

import pytest

from ladder.rating.sprt import Leads, SequentialTest, elo_interval


@pytest.mark.parametrize(
    ("counts", "model", "bounds", "ratio"),
    [
        ([365, 16618, 36229, 16974, 390], "normalised", (0, 2), 2.25),
        ([127, 4883, 10712, 5150, 104], "normalised", (-1.75, 0.25), 3.01),
        ([0, 0, 0, 0, 5550], "normalised", (0, 5), 111.82),
        ([223, 9863, 21279, 10037, 246], "logistic", (0.5, 2.5), -3.07),
        ([871, 26175, 55983, 26678, 821], "logistic", (0, 2), -4.98),
    ],
)
def test_the_sequential_test_gives_the_values_in_fastchess(counts, model, bounds, ratio):
    found = SequentialTest(*bounds, model=model).log_likelihood_ratio(counts)
    assert found == pytest.approx(ratio, abs=0.01, rel=3e-4)


def test_a_clean_sweep_has_its_closed_form():
    """This is 111.80, a hair under the figure in fastchess's tests."""
    edge = 5 * math.sqrt(2) * math.log(10) / 800
    exact = 5550 * math.log(1 + edge / math.hypot(1, edge))
    assert SequentialTest(0, 5).log_likelihood_ratio([0, 0, 0, 0, 5550]) == pytest.approx(exact, abs=0.002)


@pytest.mark.parametrize("share_of_the_gain", [-0.2, 0, 0.5, 1])
def test_an_interval_holds_though_the_test_stopped_at_a_lucky_moment(share_of_the_gain):
    test, rng, held = SequentialTest(0, 50), Random(0), 0
    truth = share_of_the_gain * 50 * math.sqrt(2) * math.log(10) / 800
    for _ in range(1000):
        leads = Leads(widest_seen=2, widest_possible=2)
        while not leads.deals or abs(test.ratio_for_leads(leads, 2)) < test.bound:
            leads.add(1 if rng.random() < (1 + truth) / 2 else -1)
        low, high = leads.interval()
        held += low <= truth <= high
    assert held >= 950


def test_the_elo_interval():
    elo, low, high = elo_interval([34, 54, 63, 64, 75])
    assert (elo, SequentialTest().bound) == pytest.approx((55.58, 2.944), abs=0.01)
    # In fastchess it is 27.65, which does not allow for stopping early.
    assert (high - low) / 2 == pytest.approx(27.65 * 2.576 / 1.96, rel=0.002)
    for counts in ([0, 0, 9, 0, 0], [0, 0, 0, 0, 9], [1, 0, 0, 0, 0]):
        assert all(map(math.isfinite, [*elo_interval(counts), SequentialTest().log_likelihood_ratio(counts)]))

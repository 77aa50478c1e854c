"""The statistics behind `ladder compare`."""

import math

import pytest

from ladder.rating.sprt import SequentialTest, elo_interval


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


def test_the_elo_interval():
    elo, low, high = elo_interval([34, 54, 63, 64, 75])
    assert (elo, (high - low) / 2, SequentialTest().bound) == pytest.approx((55.58, 27.65, 2.944), abs=0.01)
    for counts in ([0, 0, 9, 0, 0], [0, 0, 0, 0, 9], [1, 0, 0, 0, 0]):
        assert all(map(math.isfinite, [*elo_interval(counts), SequentialTest().log_likelihood_ratio(counts)]))

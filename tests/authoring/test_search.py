"""The search behind `ladder tune`, on simulated scores."""

import json
import math
from collections import Counter

import numpy as np
import pytest

from ladder.authoring.effects import Group, fit_effects
from ladder.authoring.parameters import Span
from ladder.authoring.search import Budget, Search, least_matches

FRACTION = Span(0.0, 1.0, False)


def searched(parameters, budget, seed, score):
    """`score` is given a candidate's params, one deal's number, and a generator."""
    search, rng = Search(parameters, budget, seed), np.random.default_rng(seed)
    for _ in range(budget.generations):
        candidates = search.next_generation()
        search.take_scores([[score(one.params, deal, rng) for deal in one.deals] for one in candidates])
    return search


def effects_beside_a_peak(span, peak):
    return searched({"x": span}, Budget(8, 24, 2), 0, lambda one, *_: -abs(one["x"] - peak)).effects()["x"]


def test_each_of_a_few_whole_numbers_gets_its_own_exact_cost():
    effects = effects_beside_a_peak(Span(1, 10, True), 6)
    assert {"5", "6", "7"} < {one.label for one in effects}
    assert [one.change for one in effects] == pytest.approx(
        [-abs(one.value - 6) for one in effects], abs=1e-3
    )


def test_a_point_that_pools_values_names_them():
    (best,) = (one for one in effects_beside_a_peak(Span(1, 21, True), 11) if one.value == 11)
    assert (best.stretch, best.label) == ((10, 12), "10 to 12")


@pytest.mark.parametrize("per_deal", [2, 5, 60])
def test_the_search_keeps_within_its_matches(per_deal):
    for matches in np.geomspace(least_matches(per_deal), 1e6, 50).astype(int):
        assert np.prod(Budget.of(matches, per_deal)) * per_deal <= matches


@pytest.mark.parametrize("values", [FRACTION, Span(1, 30, True), ["a", "b", "c"]])
def test_candidates_share_new_deals_in_groups(values):
    search, used = Search({"a": values}, Budget(3, 48, 5), 0), set()
    for _ in range(3):
        candidates = search.next_generation()
        players = Counter(deal for one in candidates for deal in one.deals)
        assert min(8, len(candidates)) <= min(players.values()) <= max(players.values()) < 16
        assert (players.total() <= 48 * 5, used.isdisjoint(players)) == (True, True)
        used.update(players)
        search.take_scores([[0] * len(one.deals) for one in candidates])


def test_the_luck_of_a_groups_deals_moves_neither_the_answer_nor_the_effects():
    def search(luck):
        return searched(
            {"a": FRACTION}, Budget(4, 32, 4), 0, lambda one, deal, _: luck * deal - one["a"] ** 2
        )

    assert search(-5).best() == search(5).best()
    changes = [[one.change for one in search(luck).effects()["a"]] for luck in (-5, 5)]
    assert changes[0] == pytest.approx(changes[1])


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_unit_of_payoffs_does_not_matter(unit):
    def search(seed, unit):
        return searched(
            {"n": Span(-6, 2, True)}, Budget(4, 8, 2), seed, lambda one, *_: unit * (one["n"] == -2)
        )

    for seed in range(10):
        usual, other = search(seed, 1), search(seed, unit)
        assert other.best() == usual.best()
        ends = [[one.high for one in found.effects()["n"]] for found in (usual, other)]
        assert np.divide(ends[1], unit) == pytest.approx(ends[0], abs=1e-6)


def test_without_any_luck_a_value_that_does_nothing_never_seems_worse():
    for seed in range(40):
        parameters = {"a": Span(0, 5, True), "idle": ["x", "y", "z"]}
        effects = searched(parameters, Budget(4, 8, 2), seed, lambda one, *_: one["a"]).effects()
        assert all(one.low <= 0 <= one.high for one in effects["idle"])
        assert any(one.high < 0 for one in effects["a"])


def test_scores_that_all_tie_leave_the_search_sound():
    search = searched({"a": FRACTION, "b": ["x", "y"]}, Budget(30, 11, 1), 0, lambda *_: 0.7)
    assert 0 <= json.loads(json.dumps(search.best(), allow_nan=False))["a"] <= 1
    assert {(one.change, one.low, one.high) for one in search.effects()["a"]} == {(0, 0, 0)}


def test_a_choice_that_does_nothing_seldom_seems_to_have_an_effect():
    claims = 0
    for seed in range(60):
        search = searched({"style": ["a", "b"]}, Budget(8, 30, 1), seed, lambda one, deal, rng: rng.normal())
        claims += any(one.high < 0 or one.low > 0 for one in search.effects()["style"])
    assert claims <= 8


def test_the_intervals_hold_though_each_deal_favours_high_values_or_low_ones():
    slopes, held = np.random.default_rng(0).standard_normal((30, 1000)), []
    for seed, own in enumerate(slopes):
        search = searched(
            {"a": FRACTION, "b": FRACTION},
            Budget.of(1000, 2),
            seed,
            lambda one, deal, rng, own=own: rng.normal(own[deal] * one["a"], 0.1),
        )
        held += [one.low <= 0 <= one.high for one in search.effects()["a"] if one.low < one.high]
    assert np.mean(held) > 0.9


@pytest.mark.parametrize("good", [{-2}, {-5, 1}], ids=["narrow peak", "two peaks"])
@pytest.mark.parametrize("deals", [1, 2])
def test_the_answer_is_never_a_value_that_surely_did_worse_than_another(good, deals):
    tried = set()

    def score(params, *_):
        tried.add(params["n"])
        return float(params["n"] in good)

    for seed in range(20):
        tried.clear()
        best = searched({"n": Span(-6, 2, True)}, Budget(4, 8, deals), seed, score).best()
        assert (best["n"] in good) == bool(tried & good)


@pytest.mark.parametrize("names", ["a", "ab"])
def test_the_answer_stays_close_to_a_time_limit(names):
    """More is better, until the bot forfeits."""

    def chance(params):
        work = math.prod(params.values()) / 12 ** len(names)
        return 0.9 * work if work <= 1 else 0.0

    parameters, budget = {name: Span(1, 30, True) for name in names}, Budget.of(10_000, 2)
    answers = [
        searched(parameters, budget, seed, lambda one, _, rng: rng.binomial(2, chance(one))).best()
        for seed in range(10)
    ]
    assert np.median(list(map(chance, answers))) > 0.75


def test_a_costly_forfeit_does_not_flatter_the_others_in_its_group():
    def payoff(params):
        return params["c"] - 4 * math.dist((params["a"], params["b"]), (0.7, 0.3)) ** 2

    def score(params, _, rng):
        return -200 if params["c"] > 0.6 else rng.normal(payoff(params), 0.1)

    budget = Budget.of(4000, 2)
    answers = [searched(dict.fromkeys("abc", FRACTION), budget, seed, score).best() for seed in range(10)]
    assert np.mean(list(map(payoff, answers))) > 0.54


def test_the_margin_is_that_of_leaving_out_each_cluster():
    """Two values that meet in clusters of one size have the plain jackknife of a mean."""
    leads = np.array([3.0, -1.0, 4.0, 0.0, 2.0])
    groups = [Group([{"a": "x"}, {"a": "y"}], np.array([[7.0], [7 + lead]]), [1]) for lead in leads]
    others = [Group([{"a": "x"}, {"a": "z"}], np.array([[0.0], [1.0]]), [1])] * 50
    effect = fit_effects(groups + others, {"a": ["x", "y", "z"]}, {"a": "x"})["a"][1]
    shifts = [np.delete(leads, at).mean() - leads.mean() for at in range(5)]
    margin = 2.776 * np.linalg.norm(shifts)  # Student's t for the five clusters that had this value
    assert (effect.change, effect.high - effect.change) == pytest.approx((1.6, margin), rel=1e-3)


def test_a_few_deals_that_agree_by_chance_give_no_narrow_interval():
    def groups(value, leads):
        return [Group([{"a": "x"}, {"a": value}], np.array([[0.0], [lead]]), [1]) for lead in leads]

    found = fit_effects(groups("y", [1, 1]) + groups("z", [1, -1] * 9), {"a": ["x", "y", "z"]}, {"a": "x"})
    assert found["a"][1].low < 0


def test_a_cluster_counts_for_as_many_deals_as_it_has():
    group = Group([{"a": "x"}, {"a": "y"}], np.array([[0.0, 0.0], [1.0, 5.0]]), [3, 1])
    assert fit_effects([group], {"a": ["x", "y"]}, {"a": "x"})["a"][1].change == pytest.approx(2, rel=1e-3)


def test_a_small_budget_gets_near_the_best_though_each_score_is_mostly_luck():
    distances = []
    for seed, best in enumerate(np.random.default_rng(0).uniform(0.2, 0.8, (30, 5))):

        def score(params, _, rng, best=best):
            return rng.binomial(2, 0.6 * math.exp(-2 * math.dist(params.values(), best) ** 2))

        search = searched(dict.fromkeys("abcde", FRACTION), Budget.of(1000, 2), seed, score)
        distances.append(math.dist(search.best().values(), best))
    assert np.mean(distances) < 0.23

"""Known values, and ladders whose truth is known."""

import json
import math
from itertools import combinations, pairwise, permutations
from random import Random

import pytest
import trueskill
from club import ROOT, by_bot
from scipy.stats import kendalltau

from ladder.analysis.record_file import rate_file
from ladder.config.model import Rating
from ladder.core.errors import UsageError
from ladder.formats.sampling import all_or_sample
from ladder.games import rank
from ladder.rating import true_skill
from ladder.rating.batch import fit
from ladder.rating.outcomes import Outcomes
from ladder.rating.ranking import tabulate
from ladder.rating.uncertainty import covariance

PACKAGE_DEFAULTS = ["--set", f"tau={25 / 300}", "--set", "rating.draw_probability=0.1"]


def lines(*matches):
    return "".join(json.dumps({"bots": list(bots), "ranks": ranks}) + "\n" for bots, ranks in matches)


@pytest.fixture
def rate(tmp_path):
    """In this process, which is quicker than loading SciPy each time."""

    def rate_matches(matches, **options):
        (tmp_path / "m.jsonl").write_text(lines(*matches))
        return rate_file(tmp_path / "m.jsonl", Rating(**options))

    return rate_matches


def test_the_known_values_of_trueskill(club):
    # Each table has its own new players, so one file holds all five cases.
    tables = [("ab", [1, 2]), ("cd", [1, 1]), ("efg", [1, 2, 3]), ("hijk", [1, 2, 3, 4])]
    club.write("m.jsonl", lines(*tables, ("lmnop", [1, 2, 3, 4, 5])))
    result = club.json("rate", "m.jsonl", *PACKAGE_DEFAULTS)
    known = {
        "ab": [29.396, 7.171, 20.604, 7.171],
        "cd": [25.000, 6.458, 25.000, 6.458],
        "efg": [31.675, 6.656, 25.000, 6.208, 18.325, 6.656],
        "hij": [33.207, 6.348, 27.401, 5.787, 22.599, 5.787],
        "lmn": [34.363, 6.136, 29.058, 5.536, 25.000, 5.420],
    }
    for bots, values in known.items():
        found = [by_bot(result)[bot][key] for bot in bots for key in ("mu", "sigma")]
        assert found == pytest.approx(values, abs=1e-3)
    assert "5 groups never met" in result["warnings"][0]


def test_duels_are_rated_as_the_package_rates_them(rate):
    rng, env = Random(0), trueskill.TrueSkill(tau=0.05, draw_probability=0.2)
    matches = [(rng.sample("abcd", 2), rng.choice([[1, 2], [1, 2], [2, 1], [1, 1]])) for _ in range(300)]
    ratings = dict.fromkeys("abcd", env.create_rating())
    for (one, other), ranks in matches:
        (ratings[one],), (ratings[other],) = env.rate([(ratings[one],), (ratings[other],)], ranks)
    for row in rate(matches, tau=0.05, draw_probability=0.2).standings:
        assert (row.mu, row.sigma) == pytest.approx(tuple(ratings[row.bot]), abs=1e-6)


def test_an_upset_across_a_huge_gap_does_not_end_the_rating(rate):
    for table in ("ab", "abc"):
        order = list(range(1, len(table) + 1))
        matches = [(table, order)] * 300 + [(table, order[::-1]), (table, [1] * len(table))]
        rows = rate(matches, beta=0.001, sigma=1000).standings
        assert all(math.isfinite(row.score) and row.sigma > 0 for row in rows)


def test_tied_players_gain_nothing_by_seat_or_name():
    outcomes = Outcomes.collect(
        "abcd", 4, ((str(n), tuple("abcd"), (1, 2, 2, 2), (), ()) for n in range(400))
    )
    firsts = outcomes.tie_breaks[:, 1:].argmin(axis=1).tolist()
    assert all(100 < firsts.count(seat) < 170 for seat in range(3))
    assert true_skill.tie_share(outcomes) == pytest.approx(2 / 3)


def test_the_batch_fit_finds_skills_seat_effects_and_the_draw_margin():
    rng, skills = Random(1), {"a": 1.0, "b": 0.0, "c": -0.2, "d": -0.8}

    def play(number):
        bots = tuple(rng.sample("abcd", 2))
        lead = skills[bots[0]] + 0.4 - skills[bots[1]] + rng.gauss(0, math.sqrt(2))
        return str(number), bots, (1, 1) if abs(lead) < 0.3 else (1, 2) if lead > 0 else (2, 1), (), ()

    fitted = fit(Outcomes.collect(skills, 2, map(play, range(20_000))))
    assert list(fitted.skills) == pytest.approx(list(skills.values()), abs=0.04)
    assert fitted.seat_effects[0] - fitted.seat_effects[1] == pytest.approx(0.4, abs=0.04)
    assert fitted.draw_margin == pytest.approx(0.3, abs=0.02)


def test_matches_that_repeat_one_deal_do_not_narrow_the_intervals():
    rng = Random(2)
    deals = [(str(n), tuple(rng.sample("ab", 2)), rng.choice([(1, 2), (2, 1)]), (), ()) for n in range(500)]
    once, often = (fit(Outcomes.collect("ab", 2, [deal for deal in deals for _ in range(n)])) for n in (1, 9))
    assert covariance(often)[0, 0] == pytest.approx(covariance(once)[0, 0], rel=0.05)


def test_batch_ratings_ignore_order_and_ranges_tell_skill_from_luck(rate):
    matches = [("ab", [1, 2]), ("ba", [2, 1]), ("ac", [1, 2]), ("ca", [2, 1])] * 40
    matches += [("ab", [2, 1]), ("ca", [1, 2]), ("bc", [1, 2]), ("bc", [2, 1]), ("cb", [1, 1])] * 10
    rows = rate(matches, method="batch").standings
    assert [(row.rank_low, row.rank_high) for row in rows] == [(1, 1), (2, 3), (2, 3)]
    assert sum(row.mu for row in rows) == pytest.approx(75)
    Random(0).shuffle(matches)
    again = rate(matches, method="batch").standings
    assert [row.mu for row in again] == pytest.approx([row.mu for row in rows])


@pytest.mark.parametrize("method", ["trueskill", "batch"])
@pytest.mark.parametrize(
    ("matches", "ranks", "ranges"),
    [
        ([("ab", [1, 2]), ("ba", [2, 1])] * 200, [1, 2], [(1, 1), (2, 2)]),
        ([("ab", [1, 1]), ("ba", [1, 1])] * 200, [1, 1], [(1, 2), (1, 2)]),
        ([("ab", [1, 2])], [1, 2], [(1, 2), (1, 2)]),
    ],
    ids=["unbeaten", "all draws", "one match"],
)
def test_extremes_are_finite_and_sensible(rate, method, matches, ranks, ranges):
    rows = rate(matches, method=method).standings
    assert [(row.bot, row.rank) for row in rows] == list(zip("ab", ranks))
    assert [(row.rank_low, row.rank_high) for row in rows] == ranges
    assert all(0 < row.mu < 50 and 0 < row.sigma < 25 for row in rows)


def test_equal_bots_with_one_deal_at_five_seats_get_wide_ranges():
    rng, narrow = Random(4), 0
    for _ in range(10):
        matches = []
        for challenger in range(24):
            table, luck = [f"c{challenger:02}", *"wxyz"], [rng.gauss() for _ in range(5)]
            for turn in range(5):
                ranks = rank([seat + rng.gauss() for seat in luck])
                matches.append((str(challenger), tuple(table[turn:] + table[:turn]), ranks, (), ()))
        outcomes = Outcomes.collect({bot for match in matches for bot in match[1]}, 5, matches)
        rows = tabulate(outcomes, Rating(method="batch")).standings
        narrow += sum(not row.rank_low <= 14 <= row.rank_high for row in rows)
    assert narrow <= 0.05 * 280, "the middle of the field is as true a rank as any"


def test_bots_that_have_not_played_count_in_everyones_range():
    matches = [
        (str(deal), ("a", "b")[::step], (1, 2)[::step], (), ()) for deal in range(99) for step in (1, -1)
    ]
    rows = tabulate(Outcomes.collect("abcde", 2, matches), Rating()).standings
    assert [(row.rank_low, row.rank_high) for row in rows] == [(1, 4), (2, 5), (1, 5), (1, 5), (1, 5)]


def test_the_default_order_is_right_where_bots_meet_only_their_neighbours(club):
    chain = rate_file(ROOT / "tests/data/chain.jsonl", Rating())  # each version beats the one before
    assert [row.bot for row in chain.standings] == [f"v{n}" for n in range(8, 0, -1)]
    for option, method, least, most in (
        ([], "batch", 0.9, 1),
        (["--method", "trueskill"], "trueskill", 0, 0.7),
    ):
        result = club.json("rate", ROOT / "tests/data/neighbours.jsonl", *option)
        numbers = [int(row["bot"][1:]) for row in result["standings"]]  # the higher, the stronger
        assert (result["method"], result["warnings"]) == (method, [])
        assert least < kendalltau(numbers, range(20, 0, -1))[0] < most


def test_only_a_whole_round_robin_gets_the_single_pass_unless_skills_may_drift(rate):
    whole = [(pair, [1, 2]) for pair in permutations("abc", 2)]
    assert [rate(matches).method for matches in (whole, whole[1:], whole + whole[:3])] == [
        "trueskill",
        "batch",
        "batch",
    ]
    assert rate(whole[1:], tau=0.1).method == "trueskill"


def test_a_round_robin_that_is_listed_table_by_table_gets_the_right_order(rate):
    rng, names = Random(0), [f"{number:02}" for number in range(12)]
    matches = [
        (pair, rank([int(bot) / 4 + rng.gauss() for bot in pair]))
        for table in combinations(names, 2)
        for pair in [table, table[::-1]] * 60
    ]
    standings = rate(matches)
    assert (standings.method, [row.bot for row in standings.standings]) == ("trueskill", names[::-1])


def test_a_bot_that_never_won_cannot_be_near_the_top():
    rows = rate_file(ROOT / "tests/data/no-wins.jsonl", Rating()).standings
    winless, (three_wins,) = ([row for row in rows if row.wins == wins] for wins in (0, 3))
    assert len(winless) == 3
    assert all(three_wins.rank_low <= row.rank_low and row.rank_high == 28 for row in winless)
    assert three_wins.rank_low > 5


@pytest.mark.slow
def test_ranges_hold_in_a_large_field_with_few_matches_each():
    rng = Random(1)
    skills = {f"{number:03}": rng.gauss() for number in range(600)}
    tables = list(all_or_sample(list(skills), 2, 1800))
    matches = [
        (str(deal), bots, rank([skills[bot] + rng.gauss() for bot in bots]), (), ())
        for deal, table in enumerate(tables)
        for bots in (table, table[::-1])
    ]
    true_ranks = dict(zip(skills, rank(list(skills.values()))))
    rows = tabulate(Outcomes.collect(skills, 2, matches), Rating()).standings
    assert sum(row.rank_low <= true_ranks[row.bot] <= row.rank_high for row in rows) >= 0.95 * len(rows)


@pytest.mark.slow
@pytest.mark.parametrize("sample", [None, 900])
def test_luck_alone_gives_no_warning(sample):
    rng = Random(5)
    for _ in range(8):
        skills = {f"{number:02}": rng.gauss() for number in range(60)}
        tables = list(all_or_sample(list(skills), 2, sample))
        rng.shuffle(tables)
        matches = [
            (str(deal), bots, rank([skills[bot] + rng.gauss() for bot in bots]), (), ())
            for deal, table in enumerate(tables)
            for bots in (table, table[::-1])
        ]
        assert tabulate(Outcomes.collect(skills, 2, matches), Rating()).warnings == ()


def test_a_cycle_is_a_warning_only_when_all_its_edges_are_significant(rate):
    two_edges = [("ab", [1, 2]), ("cb", [2, 1])] * 30
    assert "a beats b, which beats c, which beats a" in rate(two_edges + [("ca", [1, 2])] * 30).warnings[0]
    assert rate(two_edges + [("ca", [1, 2])] * 3).warnings == ()


def test_a_chain_of_meetings_makes_one_group(rate):
    names = [str(number) for number in Random(0).sample(range(99), 60)]
    chain = [(pair, [1, 2]) for pair in pairwise(names)]
    assert rate(chain).warnings == ()
    assert rate(chain[:30] + chain[31:]).warnings[0].startswith("2 groups never met")


def test_seat_shares_have_intervals(rate):
    matches = [(bots, [1, 2, 3]) for bots in permutations("abc")] * 10 + [("abc", [2, 1, 1])] * 40
    seats = rate(matches).seats
    assert [(seat.wins, seat.draws, seat.share) for seat in seats] == [
        (60, 0, 0.6),
        (0, 40, 0.2),
        (0, 40, 0.2),
    ]
    assert (seats[0].low, seats[0].high) == pytest.approx((0.502, 0.691), abs=1e-3)  # Wilson's, for 60 in 100


@pytest.mark.slow
def test_an_export_is_rated_as_its_store_was(club, old_store):
    exported = club.ladder("export", old_store).stdout.splitlines()
    exported += exported[:5]  # as when two nights' exports are joined
    Random(0).shuffle(exported)
    club.write("m.jsonl", ("\r\n\r\n".join(exported) + "\r\n").encode("utf-8-sig"))
    rows = zip(club.json("rate", "m.jsonl")["standings"], club.json("standings", old_store)["standings"])
    assert all(rated == pytest.approx(stored) for rated, stored in rows)


@pytest.mark.parametrize("twin", [" Zoë ", "Zoe\N{COMBINING DIAERESIS}"])
def test_two_spellings_that_nobody_could_tell_apart_are_one_bot(rate, twin):
    rows = rate([(["Zoë", "b"], [1, 2]), ([twin, "b"], [1, 2])]).standings
    assert [(row.bot, row.wins) for row in rows] == [("Zoë", 2), ("b", 0)]


def test_names_that_only_look_alike_are_refused_unless_they_have_met(rate):
    apart = [(["RED", "b"], [1, 2]), (["red", "b"], [1, 2])]
    with pytest.raises(UsageError, match="'RED' and 'red' look like the same name"):
        rate(apart)
    assert len(rate([*apart, (["RED", "red"], [1, 2])]).standings) == 3


def test_bad_lines_are_named_by_number(club):
    club.write("m.jsonl", lines(("ab", [1, 2])) + "\n{oops\n" + lines(("aa", [1, 2]), ("abc", [1, 2])) + "[]")
    errors = club.ladder("rate", "m.jsonl", status=2).stderr.splitlines()
    assert [error.split(":")[1] for error in errors] == [
        f" m.jsonl, line {number}" for number in (3, 4, 5, 6)
    ]
    assert "sits twice" in errors[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_records_in_any_form_of_unicode_even_when_files_were_joined(tmp_path, encoding):
    line = '{"bots": ["Zoë", "杯"], "ranks": [1, 2]}\r\n'
    (tmp_path / "m.jsonl").write_bytes(line.encode(encoding) * 2)
    rows = rate_file(tmp_path / "m.jsonl", Rating()).standings
    assert [(row.bot, row.wins) for row in rows] == [("Zoë", 2), ("杯", 0)]


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["sample", "chain"])
def test_a_huge_field_gets_the_exact_fit_and_nearly_its_spread(monkeypatch, shape):
    rng = Random(3)
    skills = {f"{number:03}": rng.gauss(0, 1.5) for number in range(150)}
    names = list(skills)
    tables = list(pairwise(names)) * 10 if shape == "chain" else [rng.sample(names, 2) for _ in range(1500)]

    def play(deal, bots):
        return (
            str(deal),
            bots,
            (1, 2) if skills[bots[0]] - skills[bots[1]] > rng.gauss(0, 1.4) else (2, 1),
            (),
            (),
        )

    matches = [play(deal, tuple(table[::step])) for deal, table in enumerate(tables) for step in (1, -1)]
    outcomes = Outcomes.collect([*names, "unplayed"], 2, matches)
    exact = tabulate(outcomes, Rating(method="batch")).standings
    for module in ("batch", "uncertainty"):
        monkeypatch.setattr(f"ladder.rating.{module}.MOST_BOTS_EXACTLY", 100)
    drawn = tabulate(outcomes, Rating(method="batch")).standings
    assert drawn != exact
    for one, other in zip(drawn, exact):
        assert (one.bot, one.mu) == (other.bot, pytest.approx(other.mu, abs=1e-6))
        assert one.sigma == pytest.approx(other.sigma, rel=0.2)
        assert (one.rank_low, one.rank_high) == pytest.approx((other.rank_low, other.rank_high), abs=20)

"""Who meets whom."""

from collections import Counter
from itertools import combinations
from random import Random
from typing import get_args

import pytest
from club import ROOT

from ladder.config.model import Format, Rating, Settings
from ladder.core.records import Fault, FaultKind
from ladder.formats.base import FormatProgress
from ladder.formats.registry import make_format
from ladder.games import rank
from ladder.rating.outcomes import Outcomes

SEATS = [2, 3, 4, 5]


def names(count):
    return [f"{number:03}" for number in range(count)]


def batches(bots, players, skills=None, matches=1000, deals=None, **format):
    """Played by bots whose skill is their number, unless `skills` says otherwise."""
    settings = Settings(players=players, matches=matches, deals=deals, format=Format(**format))
    planner, rng, found, played = make_format(settings, bots), Random(0), [], []
    while batch := planner.next_batch():
        found.append(batch)
        for table, count in batch if planner.needs_results else ():
            for _ in range(count * players):
                seated = tuple(rng.sample(table, players))
                merits = [(skills or {}).get(bot, int(bot)) + rng.gauss() for bot in seated]
                played.append((str(len(played)), seated, rank(merits), (), ()))
        if played:
            planner.take_results(Outcomes.collect(bots, players, played))
    assert all(len(set(table)) == players for batch in found for table, _ in batch)
    assert planner.total == sum(n for batch in found for _, n in batch) * players**planner.rotates
    return found


def deals_by_bot(found):
    return Counter(bot for batch in found for table, deals in batch for bot in table * deals)


@pytest.mark.parametrize("players", SEATS)
def test_round_robin_has_every_table_or_a_level_sample(players):
    (every,) = batches(names(6), players, deals=3)
    assert sorted(every) == [(table, 3) for table in combinations(names(6), players)]
    assert set(deals_by_bot(batches(names(90), players, deals=1, tables_per_bot=60)).values()) == {60}
    (level,) = set(deals_by_bot(batches(names(90), players)).values())
    assert 1000 <= level * 90 < 1000 + 90 * players


@pytest.mark.parametrize(
    ("bots", "players"), [(24, 2), (100, 2), (101, 2), (18, 3), (21, 4), (12, 4), (10, 5)]
)
def test_a_round_robin_keeps_the_bots_level_all_the_way(bots, players):
    (batch,) = batches(names(bots), players, deals=1)
    assert sorted(table for table, _ in batch) == list(combinations(names(bots), players))
    seated = Counter(dict.fromkeys(names(bots), 0))
    for table, _ in batch:
        seated.update(table)
        assert max(seated.values()) - min(seated.values()) <= players + 1


def test_one_newcomer_to_a_class_changes_under_a_twentieth_of_the_tables():
    (before,), (after,) = (batches(names(count), 4, deals=1, tables_per_bot=40) for count in (120, 121))
    assert 40 <= len(set(after) - set(before)) < 0.05 * len(after)


@pytest.mark.parametrize("players", SEATS)
def test_a_gauntlet_seats_exactly_one_challenger(players):
    (batch,) = batches(names(8), players, kind="gauntlet", challengers=("000", "005"), deals=1)
    assert {table for table, _ in batch} == {
        table for table in combinations(names(8), players) if ("000" in table) != ("005" in table)
    }


@pytest.mark.parametrize("players", SEATS)
def test_swiss_shares_out_byes_and_avoids_repeats(players):
    bots = names(players * 8 + 1)
    rounds = batches(bots, players, kind="swiss", rounds=4, deals=2)
    assert sorted(deals_by_bot(rounds).values()) == [6] * 4 + [8] * (len(bots) - 4)
    meetings = Counter(pair for batch in rounds for table, _ in batch for pair in combinations(table, 2))
    assert sum(count > 1 for count in meetings.values()) <= len(meetings) / 20


def groups(found):
    linked = []
    for table in (set(table) for batch in found for table, _ in batch):
        linked = [group for group in linked if not group & table] + [
            table.union(*(group for group in linked if group & table))
        ]
    return linked


@pytest.mark.parametrize(("players", "rounds"), [(2, 2), (2, 4), (3, 2), (5, 2)])
def test_swiss_links_its_field_and_changes_only_its_last_round_for_that(players, rounds):
    equal = dict.fromkeys(names(100), 0)
    found = batches(names(100), players, equal, kind="swiss", rounds=rounds, deals=1)
    assert groups(found) == [set(names(100))]
    assert found[:-1] == batches(names(100), players, equal, kind="swiss", rounds=9, deals=1)[: rounds - 1]


@pytest.mark.slow
@pytest.mark.parametrize(("players", "matches", "linked"), [(2, 260, True), (4, 164, True), (2, 130, False)])
def test_adaptive_seats_everyone_and_links_them_where_the_matches_suffice(players, matches, linked):
    found = groups(
        batches(names(120), players, dict.fromkeys(names(120), 0), kind="adaptive", matches=matches)
    )
    assert (set().union(*found), len(found) == 1) == (set(names(120)), linked)


def test_swiss_shows_its_rounds(club):
    club.coins(5)
    club.config(format={"kind": "swiss", "rounds": 3}, trials=0)
    result = club.run()
    assert [[sum(table["points"]) for table in tables] for tables in result["rounds"]] == [[4, 4]] * 3
    for row in result["standings"]:
        tables = [table for tables in result["rounds"] for table in tables if row["bot"] in table["bots"]]
        points = sum(table["points"][table["bots"].index(row["bot"])] for table in tables)
        assert points == row["wins"] + row["draws"] / 2
    shown = club.ladder("standings", "out").stdout
    assert (shown.count("bye"), "Round 3" in shown) == (3, True)


def test_in_swiss_winners_meet_winners():
    first, second = batches(names(16), 2, {bot: 99 * int(bot) for bot in names(16)}, kind="swiss", rounds=2)
    winners = {max(table) for table, _ in first}
    assert all(len(winners.intersection(table)) in (0, 2) for table, _ in second)


@pytest.mark.parametrize("players", SEATS)
def test_adaptive_spends_its_matches_where_the_order_is_unsure(players):
    skills = dict.fromkeys(names(7), 0) | {"000": 3}
    found = batches(names(7), players, skills, kind="adaptive", matches=1500)
    played = deals_by_bot(found)
    assert len(found) == 10
    assert 0 < played["000"] < min(played[bot] for bot in names(7)[1:]) / 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "players"),
    [
        pytest.param({"kind": "gauntlet", "challengers": "coin0"}, 5, marks=pytest.mark.slow),
        ({"kind": "swiss", "rounds": 3}, 4),
        pytest.param({"kind": "adaptive"}, 3, marks=pytest.mark.slow),
        pytest.param({"kind": "knockout"}, 3, marks=pytest.mark.slow),
        ({"kind": "self-play"}, 2),
    ],
    ids=lambda value: value["kind"] if isinstance(value, dict) else value,
)
def test_a_format_resumes_and_does_not_depend_on_the_workers(club, format, players):
    club.coins(5)
    club.config(game="sticky-fingers", players=players, format=format, matches=60, rules={"max_rounds": 4})
    assert club.run("--workers", 3)["complete"]
    unbroken = club.export()
    club.sql("DELETE FROM matches WHERE rowid > 22")  # as if it had been killed there
    assert club.run("--workers", 1)["played"] == len(unbroken.splitlines()) - 22
    assert club.export() == unbroken
    club.ladder("verify", "out")
    if format["kind"] == "swiss":  # a changed config is planned again, round by round
        assert club.run("--stop-after", "0s", "--set", "name=renamed")["complete"]


def test_a_play_off_is_not_lost_for_a_forfeit_that_came_before_it():
    planner = make_format(Settings(players=2, deals=1, format=Format(kind="knockout")), ["a", "b"])
    progress, played = FormatProgress(planner), []
    tied = [("0", ("a", "b"), (2, 1), (Fault(0, FaultKind.ERROR, 0),), (0, 0))] * 2
    play_off = [("1", ("a", "b"), (1, 2), (), (-9, -10))] * 2
    for matches, _ in zip([tied, play_off], progress.batches()):
        played += matches
        progress.take_results(Outcomes.collect(["a", "b"], 2, played, Rating("payoff")))
    assert planner.placings() == {"a": 1, "b": 2}


def test_self_play_shows_an_unfair_seat(club):
    club.house("sticky_greedy")
    rules = {"starting_tools": [0, 20], "max_rounds": 4}
    club.config(game="sticky-fingers", format="self-play", matches=60, rules=rules)
    assert "Running cup: 1 bot, 60 matches" in club.ladder("run", "cup.yaml").stderr
    result = club.json("standings", "out")
    assert result["standings"] == []
    assert result["seats"][0]["high"] < 0.5 < result["seats"][1]["low"]
    assert len({record["deal_id"] for record in club.records()}) == 60
    assert "95% interval" in club.ladder("standings", "out").stdout


@pytest.mark.slow
def test_a_bot_with_a_name_like_a_copys_is_counted(club):
    club.coins(1)
    for name in ("try#1", "try#2"):
        club.bot(name, "return view.legal[0]")
    assert "Running cup: 3 bots" in club.ladder("run", "cup.yaml").stderr


def test_no_other_package_asks_which_format_it_has():
    kinds = set(get_args(Format.__annotations__["kind"]))
    naming_one = {
        path.relative_to(ROOT / "ladder").as_posix()
        for path in (ROOT / "ladder").rglob("*.*")
        if path.suffix in (".py", ".html", ".js") and any(f'"{kind}"' in path.read_text() for kind in kinds)
    }
    making_one = {"authoring/compare.py", "scaffold/doctor.py"}
    assert naming_one - making_one == {"formats/registry.py", "config/model.py"}

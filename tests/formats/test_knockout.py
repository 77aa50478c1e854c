"""A knockout's rules, on made-up results and through the command."""

import json
from collections import Counter
from random import Random

import pytest
from club import by_bot
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder.config.model import Format, Settings
from ladder.formats.registry import make_format


def played(count, players, points=lambda bot, batch: -int(bot), **options):
    """Bots are named after their seeds, and by default the better seed scores more."""
    names = [f"{seed:03}" for seed in range(1, count + 1)]
    knockout = make_format(
        Settings(players=players, deals=4, format=Format("knockout", **options)), names, names
    )
    batches = []
    while batch := knockout.next_batch():
        knockout.take_points({table: {bot: points(bot, len(batches)) for bot in table} for table, _ in batch})
        batches.append(batch)
    assert knockout.total == players * sum(deals for batch in batches for _, deals in batch)
    return knockout.rounds({}), {int(bot): place for bot, place in knockout.placings().items()}


def seeds(rounds):
    return [[table.seeds for table in tables] for tables in rounds]


def test_two_players_get_the_usual_bracket_with_byes_for_the_top_seeds():
    rounds, placings = played(6, 2)
    assert seeds(rounds) == [[(3, 6), (4, 5)], [(1, 4), (2, 3)], [(1, 2)]]
    assert placings == {1: 1, 2: 2, 3: 3, 4: 3, 5: 5, 6: 5}


def test_an_upset_takes_the_losers_line_in_the_bracket():
    rounds, placings = played(8, 2, lambda bot, batch: 9 if bot == "008" else -int(bot))
    assert seeds(rounds)[1:] == [[(4, 8), (2, 3)], [(2, 8)]]
    assert (placings[8], placings[1]) == (1, 5)


def test_bots_beyond_the_size_rank_below_in_the_order_of_seeding():
    rounds, placings = played(7, 2, lambda bot, batch: int(bot), size=4)
    assert seeds(rounds)[0] == [(1, 4), (2, 3)]
    assert placings == {4: 1, 3: 2, 1: 3, 2: 3, 5: 5, 6: 6, 7: 7}


def test_where_the_field_does_not_fill_its_tables_one_table_lets_more_go_on():
    rounds, placings = played(9, 4)
    assert seeds(rounds) == [[(6, 7, 8, 9)], [(1, 4, 5, 8), (2, 3, 6, 7)], [(1, 2, 3, 4)]]
    assert [len(tables[0].through) for tables in rounds] == [3, 2, 1]
    assert list(placings.values()) == [1, 2, 3, 4, 5, 5, 7, 7, 9]


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_no_bot_has_a_bye_while_one_that_has_had_fewer_plays(players):
    for count in range(players, 70):
        rounds, _ = played(count, players)
        sitting = [{bot for table in tables for bot in table.bots} for tables in rounds]
        byes = Counter()
        for number, playing in enumerate(sitting):
            resting = set().union(*sitting[number:]) - playing
            assert all(byes[rests] <= byes[plays] for rests in resting for plays in playing), count
            byes.update(resting)
        assert max(byes.values(), default=0) <= (2 if players == 5 else 1)


def test_a_table_that_stays_tied_goes_to_the_better_seed_after_three_play_offs():
    ((table,),), placings = played(2, 2, lambda bot, batch: 1)
    assert (table.play_off, table.through, placings) == ((3, 3), ("001",), {1: 1, 2: 2})


def test_a_play_off_parts_only_those_who_were_level():
    scores = [{"001": 1, "002": 5, "003": 5, "004": 4}, {"001": 99, "002": 1, "003": 2, "004": 0}]
    ((final,),), placings = played(4, 4, lambda bot, batch: scores[batch][bot])
    assert (final.through, placings) == (("003",), {3: 1, 2: 2, 4: 3, 1: 4})


@settings(max_examples=150)
@given(st.integers(2, 5), st.integers(0, 60), st.integers(1, 4), st.integers())
def test_any_field_ends_in_one_full_final_and_one_winner(players, more, advance, seed):
    rng, advance = Random(seed), min(advance, players - 1)
    rounds, placings = played(players + more, players, lambda bot, batch: rng.randrange(4), advance=advance)
    out = set()
    for tables in rounds:
        seated = Counter(bot for table in tables for bot in table.bots)
        assert set(seated.values()) == {1}
        assert out.isdisjoint(seated)
        assert all(len(table.bots) == players > len(table.through) for table in tables)
        assert tables is rounds[-1] or all(len(table.through) == advance for table in tables[1:])
        out |= seated.keys() - {bot for table in tables for bot in table.through}
    ((final,),) = rounds[-1:]
    assert len(out) == players + more - 1
    assert [seed for seed, place in placings.items() if place == 1] == [int(final.through[0])]


@pytest.fixture(scope="module")
def league(new_club):
    club = new_club()
    club.coins(4)
    club.house("thieves_greedy")
    club.write("league.yaml", "game: thieves\nbots: bots/*\ndeals: 3\nseed: 0\noutput: league")
    return club.folder, [row["bot"] for row in club.json("run", "league.yaml")["standings"]]


@pytest.fixture
def final(club, league):
    folder, club.seeds = league
    for name in ("league.yaml", "league/ladder.db", *(f"bots/{bot}.py" for bot in club.seeds)):
        club.write(name, (folder / name).read_bytes())
    club.config(format={"kind": "knockout", "seeding": "league.yaml", "size": 4}, deals=3)
    return club


def test_a_final_is_seeded_by_its_league_and_has_deals_of_its_own(final):
    result, seeds = final.run(), final.seeds
    semis, (last,) = result["rounds"]
    assert [table["bots"] for table in semis] == [[seeds[0], seeds[3]], [seeds[1], seeds[2]]]
    assert [sum(table["points"]) for table in (*semis, last)] == [6, 6, 6]
    assert (last["through"], result["complete"]) == (["thieves_greedy"], True)
    assert [row["rank"] for row in result["standings"]] == [1, 2, 3, 3, 5]
    assert result["standings"][-1]["bot"] == seeds[4]
    in_league = {json.loads(line)["deal_id"] for line in final.export("league").splitlines()}
    assert in_league.isdisjoint(record["deal_id"] for record in final.records())
    assert str(final.folder).encode() not in final.store.read_bytes()
    drawn = final.ladder("standings", "out").stdout
    assert all(part in drawn for part in ("Round 1", "Final", "1 thieves_greedy", "─"))
    assert "| Final | 1 |" in final.ladder("standings", "out", "--format", "markdown").stdout
    assert "Round" not in final.ladder("standings", "out", "--by", "seat").stdout
    final.ladder("report", "out")
    assert "Range" not in (final.folder / "out/report/index.html").read_text()
    final.ladder("verify", "out")
    forged = """replace(value, '"through":["', '"through":["x')"""
    final.sql(f"UPDATE meta SET value = {forged} WHERE key LIKE 'standings%'")
    assert "not those of the matches" in final.ladder("verify", "out", status=1).stdout


@pytest.mark.slow
def test_the_bracket_stays_when_the_league_moves_or_goes(final):
    rounds = final.run()["rounds"]
    final.ladder("run", "league.yaml", "--set", "exclude=[thieves_greedy]")
    final.bot("late")
    again = final.ladder("run", "cup.yaml", "--json")
    assert json.loads(again.stdout)["rounds"] == rounds
    assert "late" not in by_bot(json.loads(again.stdout))
    assert all(part in again.stderr for part in ("come out otherwise", "do not play: late"))
    assert final.run("--output", "anew")["rounds"] != rounds
    (final.folder / "league/ladder.db").unlink()
    assert "The stored seeding stands, though there is no" in final.ladder("run", "cup.yaml").stderr
    assert "format.seeding: there is no" in final.refusal("--fresh")
    assert final.stored()


@pytest.mark.slow
def test_an_excluded_seed_lets_those_below_move_up(final):
    final.write(f"bots/{final.seeds[1]}.py", "oops oops")
    result, seeds = final.run(), final.seeds
    assert [table["bots"] for table in result["rounds"][0]] == [[seeds[0], seeds[4]], [seeds[2], seeds[3]]]
    assert [one["bot"] for one in result["excluded"]] == [seeds[1]]


@pytest.mark.slow
def test_an_unfinished_league_and_wrong_options_are_refused(final):
    final.ladder("run", "league.yaml", "--set", "deals=4", "--stop-after", "0s")
    assert "is unfinished" in final.refusal()
    assert "give at most 1" in final.refusal("--set", "format.advance=2")
    assert "belongs to knockout" in final.refusal("--set", "format.kind=swiss")


@pytest.mark.slow
def test_a_forfeit_costs_only_that_match(club):
    club.coins(1)
    club.house("thieves_greedy")
    greedy = club.folder / "bots/thieves_greedy.py"
    greedy.write_text(
        greedy.read_text()
        + "\nbot = next(one for one in Bot.__subclasses__() if one.__module__ == __name__)"
        + "\nSTARTS, init = [], bot.__init__"
        + "\nbot.__init__ = lambda self: init(self) or STARTS.append(1) or 1 / (len(STARTS) - 1) and None"
    )
    club.config(format="knockout", deals=8, trials=0)
    result = club.run()
    assert (by_bot(result)["thieves_greedy"]["forfeits"], result["standings"][0]["bot"]) == (
        2,
        "thieves_greedy",
    )


@pytest.mark.slow
def test_a_stop_just_before_a_play_off_is_not_the_end(club):
    for name in "ab":
        club.bot(name, "return view.legal[0]")  # so each deal goes one way from each seat
    club.config(format="knockout", deals=2, rules={"max_turns": 9})
    whole = club.run()
    ((table,),) = whole["rounds"]
    assert (whole["matches"], whole["planned"], table["points"], table["play_off"]) == (
        10,
        10,
        [2, 2],
        [3, 3],
    )
    assert table["through"] == table["bots"][:1]
    club.sql("DELETE FROM plan WHERE id IN (SELECT id FROM matches WHERE deal > 1)")
    club.sql("DELETE FROM matches WHERE deal > 1")
    cut = club.json("standings", "out")
    assert (cut["complete"], cut["planned"], cut["rounds"][0][0]["through"]) == (False, 6, [])
    assert club.run() == whole | {"played": 6}


@pytest.mark.slow
def test_lots_follow_the_seed(club):
    club.coins(6)
    club.config(format="knockout", trials=0)
    draws = [
        club.run("--stop-after", "0s", "--set", f"seed={seed}", "--fresh")["rounds"][0] for seed in (1, 2, 1)
    ]
    assert draws[0] == draws[2] != draws[1]

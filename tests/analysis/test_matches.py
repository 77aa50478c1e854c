"""`ladder matches`, the filters that it shares with `export`, and the matches that `compare` keeps."""

import pytest
from club import COIN, GREEDY, THIEVES, by_bot


def test_the_filters_agree_with_the_standings(club):
    club.coins(3)
    club.bot("flaky", "assert self.rng.random() > 0.05")
    club.config(game="sticky-fingers", players=3, rules={"max_rounds": 3}, trials=0, deals=3)
    row = by_bot(club.run())["flaky"]

    def ids(*filters):
        return [match["id"] for match in club.json("matches", "out", "--bot", "flaky", *filters)["matches"]]

    counts = [len(ids("--result", result)) for result in ("won", "drawn", "lost", "forfeited")]
    assert counts == [row["wins"], row["draws"], row["losses"], row["forfeits"]]
    assert row["forfeits"]
    filters = "--bot", "coin0", "--against", "coin1", "--result", "lost"
    pairings = club.json("standings", "out", "--by", "opponent")["opponents"]
    (pairing,) = (one for one in pairings if (one["bot"], one["opponent"]) == ("coin0", "coin1"))
    shown = [line.split()[0] for line in club.ladder("matches", "out", *filters).stdout.splitlines()[1:]]
    assert sorted(shown) == [record["id"] for record in club.records(*filters)]
    assert len(shown) == pairing["behind"] > 0
    assert "needs --bot" in club.ladder("matches", "out", "--result", "won", status=2).stderr
    assert "did you mean flaky" in club.ladder("matches", "out", "--against", "flakey", status=2).stderr


@pytest.mark.slow
def test_compare_keeps_its_matches_but_never_over_a_ladder(club):
    plain = club.json("compare", GREEDY, COIN, *THIEVES)
    club.ladder("compare", COIN, GREEDY, *THIEVES, "--max-deals", 1, "--output", "out", status=1)
    assert club.json("compare", GREEDY, COIN, *THIEVES, "--output", "out") == plain
    listed = club.json("matches", "out", "--bot", "thieves_greedy", "--against", "coin")["matches"]
    assert len(listed) == plain["matches"]
    club.ladder("replay", "out", listed[0]["id"], "--bot", GREEDY)
    club.ladder("verify", "out")
    club.ladder("report", "out")
    club.coins(2)
    club.run("--fresh")
    assert (
        "holds the ladder"
        in club.ladder("compare", GREEDY, COIN, *THIEVES, "--output", "out", status=2).stderr
    )
    assert club.stored() == 4

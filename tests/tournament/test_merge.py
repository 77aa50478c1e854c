"""Shards, and `ladder merge`."""

import pytest


def test_shards_merge_into_the_export_of_one_machine(club):
    club.coins(3)
    club.config(deals=8, trials=0)
    whole = club.run()
    played = [club.run("--shard", f"{n}/2", "--output", f"part{n}")["played"] for n in (1, 2)]
    assert sum(played) == 48 > max(played)
    assert "are missing" in club.ladder("merge", "joined", "part1").stderr
    club.ladder("merge", "joined", "part2/ladder.db", "part1")
    assert club.export("joined") == club.export()
    club.ladder("merge", "joined", "part1")
    moves = [club.ladder("logs", where, "coin0").stdout.partition(": mean")[0] for where in ("joined", "out")]
    assert moves[0] == moves[1]
    assert club.json("standings", "joined") == whole | {"played": 0}
    club.run("--set", "seed=1", "--set", "deals=1", "--set", "name=other", "--output", "other")
    assert "another tournament" in club.ladder("merge", "joined", "other", status=2).stderr
    assert "different plans" in club.ladder("merge", "mixed", "part1", "other", status=2).stderr
    assert "cannot split swiss" in club.refusal("--shard", "1/2", "--set", "format=swiss")


@pytest.mark.slow
def test_a_match_that_went_two_ways_is_refused_and_nothing_changes(club):
    mood = club.write("mood", "0")
    club.coins(1)
    club.bot("moody", f"return view.legal[int(open({str(mood)!r}).read())]")
    club.config(isolation="process", rules={"max_turns": 5})
    club.run()
    mood.write_text("-1")
    club.run("--output", "other")
    before = club.export()
    for arguments in (["out", "other"], ["joined", "out", "other"]):
        refusal = club.ladder("merge", *arguments, status=2).stderr
        assert f"match {club.records()[0]['id']} (" in refusal
        assert "moody" in refusal
    assert club.export() == before
    assert not (club.folder / "joined/ladder.db").exists()


@pytest.mark.slow
def test_another_game_under_the_same_name_is_refused(club):
    club.coins(2)
    club.run()
    club.run("--set", "game=sticky-fingers", "--output", "sticky")
    assert "it is thieves, not sticky-fingers" in club.ladder("merge", "out", "sticky", status=2).stderr
    assert club.stored() == 4


@pytest.mark.slow
def test_a_bot_that_failed_its_trials_on_one_shard_is_named(club):
    club.coins(2)
    club.bot("fickle", f"assert not os.path.exists({str(club.folder / 'part1/ladder.db')!r})")
    club.config(isolation="process")
    for number in (1, 2):
        club.run("--shard", f"{number}/2", "--output", f"part{number}")
    refusal = club.ladder("merge", "joined", "part1", "part2", status=2).stderr
    assert "fickle plays in part1/ladder.db, but was excluded from part2/ladder.db (it forfeited" in refusal
    assert "same config" not in refusal


@pytest.mark.slow
def test_only_a_shard_that_was_cut_short_says_that_time_is_up(club):
    club.coins(2)
    shard = ["run", "cup.yaml", "--set", "deals=8", "--shard", "1/2", "--stop-after"]
    assert "Time is up" in club.ladder(*shard, "0s").stderr
    assert "Time is up" not in club.ladder(*shard, "1h").stderr
    assert "Time is up" not in club.ladder(*shard, "0s").stderr

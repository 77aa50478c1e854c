"""Shards, and `ladder merge`."""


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

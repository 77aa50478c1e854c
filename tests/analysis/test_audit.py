"""`ladder verify`: anyone can audit a store."""

import shutil

import pytest
from club import STORES

from ladder.core.records import pack_script, unpack_script


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ("UPDATE matches SET scores = '[99,0,0]' WHERE id = ?", "its moves give the scores"),
        ("UPDATE matches SET ranks = '[1,1,1]' WHERE id = ?", "its moves give the ranks"),
        ("UPDATE matches SET script = x'00' WHERE id = ?", "not possible under the rules"),
        ("""UPDATE matches SET bots = '["a","b","c"]' WHERE id = ?""", "changed after it was stored"),
        ("DELETE FROM matches WHERE id = ?", "missing"),
        ("DELETE FROM plan WHERE id = ?", "matches that count was changed"),
    ],
)
@pytest.mark.slow_after(2)
def test_verify_finds_a_change(copied, change, finding):
    copied.sql(change, copied.sql("SELECT max(id) FROM plan")[0][0])
    assert finding in copied.ladder("verify", "out", status=1).stdout


@pytest.mark.parametrize("step", [0, -1])
def test_verify_finds_a_changed_move(copied, step):
    ((identity, script),) = copied.sql("SELECT id, script FROM matches LIMIT 1")
    chance, choices = unpack_script(script)
    choices[step] ^= 1
    copied.sql("UPDATE matches SET script = ? WHERE id = ?", pack_script(chance, choices), identity)
    assert f"match {identity}: " in copied.ladder("verify", "out", status=1).stdout


def edit_cached_standings(club, field):
    edit = f"""replace(value, '"{field}":', '"{field}":1')"""
    assert club.sql(f"UPDATE meta SET value = {edit} WHERE key LIKE 'standings%' RETURNING key")


@pytest.mark.slow
def test_verify_finds_changed_tallies_in_an_earlier_releases_standings(copied):
    edit_cached_standings(copied, "wins")
    assert "not those of the matches" in copied.ladder("verify", "out", status=1).stdout


@pytest.mark.slow
@pytest.mark.parametrize("field", ["wins", "score", "rank"])
def test_verify_finds_changed_standings(club, field):
    club.house("coin", "thieves_greedy")
    club.run("--set", "deals=10")
    edit_cached_standings(club, field)
    assert "not those of the matches" in club.ladder("verify", "out", status=1).stdout


@pytest.fixture(scope="module")
def three_runs(new_club):
    """The first is from format 1, and the others have checksums."""
    club = new_club()
    shutil.copytree(STORES / "format-1", club.folder, dirs_exist_ok=True)
    club.sql("DELETE FROM history WHERE number > 1")
    for mu in (30, 40):
        club.run("--set", f"rating.mu={mu}")
    club.ladder("verify", "out")
    return club.store.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (
            """UPDATE history SET value = replace(value, '"rank":1', '"rank":2') WHERE number = 2""",
            "run 2 of",
        ),
        ("UPDATE history SET value = 'x', checksum = NULL WHERE number = 3", "run 3 of"),
        ("UPDATE history SET number = 9 WHERE number = 2", "run 3 of"),
        ("INSERT INTO history (value) SELECT value FROM history LIMIT 1", "run 4 of"),
        ("DELETE FROM history WHERE number = 2", "one before it was removed"),
        ("DELETE FROM history WHERE number = 3", "a run was removed"),
        ("DELETE FROM history", "a run was removed"),
        ("DELETE FROM history_chain", "checksum was removed"),
    ],
)
def test_verify_finds_a_changed_history_and_merge_does_not_bless_it(club, three_runs, change, finding):
    club.write("out/ladder.db", three_runs)
    club.sql(change)
    assert finding in club.ladder("verify", "out", status=1).stdout
    assert finding in club.ladder("merge", "joined", "out", status=1).stderr


@pytest.mark.slow
def test_several_workers_find_what_one_does_in_matches_that_no_longer_count(club):
    club.coins(2)
    club.config(deals=800, isolation="none", rules={"max_turns": 1})
    club.run()
    club.run("--set", "deals=1")
    club.sql("UPDATE matches SET scores = '[9,9]' WHERE rowid IN (10, 700, 1600)")
    one, three = (club.ladder("verify", "out", "--workers", count, status=1).stdout for count in (1, 3))
    assert one == three
    assert "Found 3 problems in 1,600 matches" in three

"""Opening, migrating and sharing ladder.db."""

import subprocess

import pytest
from club import LADDER

from ladder.store.database import Schema, connect
from ladder.store.schema import SCHEMA


def test_a_reader_migrates_a_copy_and_a_writer_the_file(copied):
    later = Schema(SCHEMA.application_id, [*SCHEMA.migrations, "ALTER TABLE matches ADD later DEFAULT 7"], "")
    before, matches = copied.store.read_bytes(), copied.stored()
    for writing in (False, True):
        assert copied.store.read_bytes() == before
        with connect(copied.store, later, writing) as db:
            assert db.execute("SELECT total(later) FROM matches").fetchone() == (7 * matches,)
    assert "newer release" in copied.ladder("standings", "out", status=1).stderr


@pytest.mark.slow
def test_a_reader_that_lingers_is_in_no_runs_way(club):
    club.coins(2)
    club.run("--set", "deals=20")
    export = [*LADDER, "export", "out", "--steps"]
    with subprocess.Popen(export, cwd=club.folder, stdout=subprocess.PIPE) as pager:
        pager.stdout.readline()
        assert club.run("--set", "deals=21")["played"] == 2
        club.write("copy/ladder.db", club.store.read_bytes())
        assert pager.poll() is None
        pager.stdout.close()
    assert club.json("standings", "copy")["matches"] == 42


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole: b"results\n", "not a ladder store"),
        (lambda whole: b"", "not a ladder store"),
        (lambda whole: whole[:68] + b"ELSE" + whole[72:], "not a ladder store"),
        (lambda whole: whole[: len(whole) // 2], "damaged"),
        (lambda whole: whole[:8192] + b"\xff" * (len(whole) - 8192), "damaged"),
        (lambda whole: whole[:63] + b"\x63" + whole[64:], "newer release"),
    ],
)
@pytest.mark.slow_after(2)
def test_a_bad_store_is_refused_and_left_untouched(club, old_store, damage, message):
    club.coins(2)
    damaged = damage(old_store.read_bytes())
    club.write("out/ladder.db", damaged)
    assert message in club.refusal(status=1)
    assert message in club.ladder("standings", "out", status=1).stderr
    assert club.store.read_bytes() == damaged


def test_a_brief_reader_makes_no_copy_unless_the_file_needs_migrating(copied):
    def file_read():
        with connect(copied.store, SCHEMA, writing=False, briefly=True) as db:
            return db.execute("PRAGMA database_list").fetchone()[2]

    assert file_read() == ""
    with connect(copied.store, SCHEMA, writing=True) as writer:
        writer.execute("DELETE FROM passed_trials")
        assert file_read() == str(copied.store)

"""`ladder prune` drops what no longer counts, and nothing else."""

import os
import shutil
import subprocess
import sys

import pytest
from club import LADDER, STORES


@pytest.fixture(scope="module")
def two_nights(new_club):
    club = new_club()
    for name in ("changes", "leaves", "stays", "too"):
        club.bot(name, init="print('first night')")
    club.config(deals=20, trials=0, rules={"max_turns": 4})
    club.run()
    club.bot("changes", init="print('second night')")
    (club.folder / "bots/leaves.py").unlink()
    club.run()
    return club


@pytest.fixture
def grown(club, two_nights):
    shutil.copytree(two_nights.folder, club.folder, dirs_exist_ok=True)
    return club


@pytest.mark.slow
def test_it_says_what_it_would_drop_and_drops_nothing_unasked(grown):
    before = grown.store.read_bytes()
    said = grown.ladder("prune", "out", "--dry-run").stdout
    assert said.splitlines() == [
        "cup: would drop 200 matches, and keep the 120 that count.",
        "      120  changes changed",
        "       80  leaves has left",
    ]
    unasked = grown.ladder("prune", "out", status=2)
    assert (unasked.stdout, "add --yes" in unasked.stderr) == (said, True)
    assert grown.store.read_bytes() == before


@pytest.mark.parametrize(("answer", "status", "left"), [("y", 0, 120), ("n", 1, 320), ("", 1, 320)])
@pytest.mark.slow_after(1)
def test_on_a_terminal_it_asks(grown, answer, status, left):
    keyboard, terminal = os.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    grown.ladder("prune", "out", status=status, input=None, stdin=terminal)
    assert grown.stored() == left
    for side in (keyboard, terminal):
        os.close(side)


@pytest.mark.slow
def test_an_open_question_holds_up_no_run_and_then_drops_nothing_unseen(grown):
    keyboard, terminal = os.openpty()
    options = {"cwd": grown.folder, "stdin": terminal, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*LADDER, "prune", "out"], **options) as asking:
        asking.stdout.readline()
        grown.run("--set", "deals=1")
        os.write(keyboard, b"y\n")
        assert b"nothing was dropped" in asking.communicate(timeout=60)[1]
    assert grown.stored() == 320
    for side in (keyboard, terminal):
        os.close(side)


@pytest.mark.slow
def test_a_file_that_is_no_store_is_refused_and_nothing_is_left_beside_it(club):
    club.coins(1)
    assert "not a ladder store" in club.ladder("prune", "bots/coin0.py", "--yes", status=1).stderr
    assert os.listdir(club.folder / "bots") == ["coin0.py"]


def test_all_that_counts_stays_and_the_files_shrink(grown):
    files = [grown.store, grown.folder / "out/private/logs.db"]
    sizes, export, standings = (
        [file.stat().st_size for file in files],
        grown.export(),
        grown.json("standings", "out"),
    )
    assert "Dropped 200 matches" in grown.ladder("prune", "cup.yaml", "--yes").stdout
    assert all(file.stat().st_size < size for file, size in zip(files, sizes))
    assert (grown.export(), grown.json("standings", "out")) == (export, standings)
    assert grown.log("stays").count("first night") == 80
    assert "Verified 120 matches" in grown.ladder("verify", "out").stdout
    assert grown.run()["played"] == 0
    assert "nothing to drop" in grown.ladder("prune", "out").stdout


# Dies without warning after so many of SQLite's own steps in the statement that starts with those words.
KILLED = """
import itertools, os, sqlite3, sys
words, steps, connect = sys.argv.pop(1), int(sys.argv.pop(1)), sqlite3.connect
def doomed(*arguments, **options):
    db, count = connect(*arguments, **options), itertools.count()
    db.execute("PRAGMA cache_spill = 1")
    def arm(statement):
        if statement.startswith(words):
            db.set_progress_handler(lambda: next(count) == steps and os._exit(9), 1)
    db.set_trace_callback(arm)
    return db
sqlite3.connect = doomed
import ladder.cli
ladder.cli.main()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "moment", [("DELETE FROM matches", 1500), ("VACUUM", 1000), ("DELETE FROM notes", 1500)]
)
def test_a_kill_loses_nothing_and_the_next_prune_finishes(grown, moment):
    export, size = grown.export(), grown.store.stat().st_size
    command = [sys.executable, "-c", KILLED, *map(str, moment), "prune", "out", "--yes"]
    assert subprocess.run(command, cwd=grown.folder, capture_output=True).returncode == 9
    assert grown.stored() in (120, 320)
    assert grown.export() == export
    grown.ladder("verify", "out")
    grown.ladder("prune", "out", "--yes")
    assert (grown.stored(), grown.log("stays").count("first night")) == (120, 80)
    assert grown.store.stat().st_size < size


@pytest.mark.slow
def test_it_waits_for_an_unfinished_swiss_and_for_a_sound_plan(grown):
    grown.run("--set", "format=swiss", "--set", "deals=21", "--stop-after", "0s")
    assert "finish it with `ladder run`" in grown.ladder("prune", "out", "--yes", status=2).stderr
    grown.run()
    grown.sql("DELETE FROM plan WHERE id = (SELECT max(id) FROM plan)")
    assert "ladder verify" in grown.ladder("prune", "out", "--yes", status=1).stderr
    assert grown.stored() == 320


@pytest.mark.slow
def test_going_back_to_a_pruned_plan_is_no_sign_of_tampering(grown):
    grown.run("--set", "seed=1", "--stop-after", "0s")
    grown.ladder("prune", "out", "--yes")
    assert grown.run("--stop-after", "0s")["matches"] == 0
    grown.ladder("verify", "out")
    grown.run()
    grown.sql("DELETE FROM matches WHERE id = (SELECT max(id) FROM plan)")
    assert "missing" in grown.ladder("verify", "out", status=1).stdout


@pytest.mark.slow
def test_pruning_a_backup_beside_the_store_leaves_the_logs_alone(grown):
    grown.write("out/monday.db", grown.store.read_bytes())
    grown.bot("changes", init="print('third night')")
    grown.run()
    grown.ladder("prune", "out/monday.db", "--yes")
    assert "third night" in grown.log("changes")


@pytest.mark.slow
def test_a_store_of_the_first_release_is_pruned(club):
    shutil.copytree(STORES / "format-1", club.folder, dirs_exist_ok=True)
    export, log = club.export(), club.log("flaky")
    club.ladder("prune", "out", "--yes")
    assert (club.export(), club.log("flaky"), club.stored()) == (export, log, len(export.splitlines()))

"""Whatever happens to a run, what finished is kept, and the next run ends as an unbroken one would."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from random import Random

import pytest
from club import LADDER, needs_mounts, slowly, wait_until, with_mounts

from ladder.runtime.process import fork_server
from ladder.runtime.process.child import fresh_python


@pytest.fixture
def gated(club):
    """Its bots wait, from the 11th match of each process on, until the gate is opened."""
    club.gate = club.folder / "gate"
    wait = f"while len(STARTS) > 10 and not os.path.exists({str(club.gate)!r}): time.sleep(0.01)"
    for name in "ab":
        club.bot(name, top="STARTS = []", init=f"STARTS.append(time.sleep(0.01))\n{wait}")
    club.config(deals=40, isolation="process", limits={"load": 100}, workers=2)
    return club


def assert_ends_like_an_unbroken_run(club):
    club.run("--output", "unbroken")
    assert club.export() == club.export("unbroken")


@pytest.mark.parametrize("sign", [signal.SIGINT, *slowly(signal.SIGTERM, signal.SIGHUP)])
def test_an_interrupt_keeps_what_finished(gated, sign):
    with gated.start("--json") as runner:
        wait_until(gated.stored)
        os.killpg(runner.pid, sign)
        output, errors = runner.communicate(timeout=30)
    partial = json.loads(output)
    assert (runner.returncode, partial["complete"], partial["matches"]) == (130, False, gated.stored())
    assert "to resume" in errors
    assert "Traceback" not in errors
    assert [file.name for file in gated.folder.glob("out/ladder.db*")] == ["ladder.db"]
    gated.assert_nothing_is_left()
    gated.gate.touch()
    assert gated.run()["played"] == 80 - partial["matches"]
    assert_ends_like_an_unbroken_run(gated)


@pytest.mark.slow
def test_a_closed_terminal_leaves_a_store_that_can_be_copied(gated):
    terminal, its_side = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_side)
    command = ["setsid", "--ctty", *LADDER, "run", "cup.yaml"]
    with subprocess.Popen(command, cwd=gated.folder, env=gated.env | {"TERM": "xterm"}, **streams) as runner:
        os.close(its_side)
        wait_until(lambda: os.read(terminal, 2**16) and gated.stored())
        os.close(terminal)
        assert runner.wait(30) == 130
    gated.write("copy/ladder.db", gated.store.read_bytes())
    assert gated.json("standings", "copy")["matches"] == gated.stored() > 0


@pytest.mark.slow
def test_under_nohup_a_hang_up_stops_nothing(gated):
    with gated.start("--json", ladder=["nohup", *LADDER]) as runner:
        wait_until(gated.stored)
        os.killpg(runner.pid, signal.SIGHUP)
        gated.gate.touch()
        assert json.loads(runner.communicate(timeout=60)[0])["complete"]
    assert "died" not in (gated.folder / "out/private/run.log").read_text()


@pytest.mark.slow
def test_a_backup_made_during_a_run_is_whole_and_a_plain_copy_says_what_it_lacks(gated):
    with gated.start():
        stored = wait_until(gated.stored)
        gated.sql("VACUUM INTO ?", str(gated.folder / "backup.db"))
        gated.write("copy.db", gated.store.read_bytes())
    assert gated.json("standings", "backup.db")["matches"] >= stored
    gated.ladder("verify", "backup.db")
    assert "copied during a run" in gated.ladder("standings", "copy.db", status=2).stderr


@pytest.mark.slow
@needs_mounts
@pytest.mark.parametrize("lost", [(), ("-shm",), ("-shm", "-wal")])
def test_the_store_of_a_run_that_was_cut_off_opens_on_a_read_only_mount(gated, lost):
    with gated.start():
        wait_until(gated.stored)
        gated.sql("PRAGMA wal_checkpoint")
    gated.assert_nothing_is_left()
    for ending in lost:
        os.remove(f"{gated.store}{ending}")
    command = with_mounts({"out": "out"}, [*LADDER, "standings", "out", "--json"])
    done = subprocess.run(command, cwd=gated.folder, env=gated.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["matches"] == gated.stored() > 0


@pytest.mark.slow
def test_a_second_interrupt_skips_the_standings(gated):
    # So few matches are rated in an instant, which the second interrupt would often miss.
    delayed = "import time, ladder.cli.running as run; run.read_standings = lambda store: time.sleep(99)"
    with gated.start(
        ladder=[sys.executable, "-c", f"{delayed}; import ladder.cli; ladder.cli.main()"]
    ) as runner:
        wait_until(gated.stored)
        runner.send_signal(signal.SIGINT)
        wait_until(lambda: "to resume" in runner.stderr.readline())
        runner.send_signal(signal.SIGINT)
        output, errors = runner.communicate(timeout=30)
    assert (runner.returncode, output, errors) == (130, "", "")


@pytest.mark.slow
def test_a_killed_worker_costs_nobody_a_match_and_a_second_run_is_refused(gated):
    with gated.start("--json") as runner:
        wait_until(gated.stored)
        assert "another run is using" in gated.refusal(status=1)
        assert gated.json("standings", "out")["complete"] is False
        original = (gated.folder / "bots/a.py").read_bytes()
        gated.bot("a", "raise ValueError('edited during the run')")
        for worker in runner.children():
            worker.kill()
        gated.gate.touch()
        result = json.loads(runner.communicate(timeout=60)[0])
    assert (result["complete"], result["forfeits"]) == (True, {})
    assert "died" in (gated.folder / "out/private/run.log").read_text()
    gated.write("bots/a.py", original)
    assert_ends_like_an_unbroken_run(gated)


@pytest.mark.slow
def test_twenty_kills_at_random_moments(club):
    brake = club.write("brake", "")  # so that the twenty runs together do not finish
    for name in "abc":
        club.bot(name, init=f"time.sleep(0.02 * os.path.exists({str(brake)!r}))")
    club.config(deals=100, trials=0, workers=2, rules={"max_turns": 12})
    rng, counts = Random(0), []
    for kill in range(20):
        with club.start() as runner:
            if kill % 2:  # in the thick of play; the others fall anywhere from the start on
                wait_until(lambda: club.stored() > counts[-1] or runner.poll() is not None)
            time.sleep(rng.uniform(0, 0.1 if kill % 2 else 0.7))
        club.assert_nothing_is_left()
        counts.append(club.stored())
    assert counts == sorted(counts)
    assert len(set(counts)) > 4
    brake.unlink()
    assert club.run()["played"] == 600 - counts[-1] > 0
    assert not (club.folder / "out/private/bots-in-play").exists()
    assert_ends_like_an_unbroken_run(club)


@pytest.mark.slow
def test_a_worker_that_always_dies_ends_the_run_with_a_cure(club):
    club.coins(1)
    club.bot("fatal", "os._exit(1)")
    assert "isolation: process" in club.refusal("--set", "isolation=none", status=1)


@pytest.mark.slow
def test_a_full_disk_is_a_clear_error_and_keeps_what_was_stored(club):
    club.coins(2)
    club.config(deals=1000, isolation="none", rules={"max_turns": 1})
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))}
    club.run("--set", "deals=50")
    message = club.refusal(status=1, **full)
    assert "cannot write to out/ladder.db" in message
    assert "free some disk space" in message
    assert 100 <= club.stored() < 2000
    club.run()
    assert_ends_like_an_unbroken_run(club)


def test_an_output_that_cannot_be_written(club):
    club.coins(2)
    assert "choose another output" in club.refusal("--output", "cup.yaml/out", status=1)


@pytest.mark.slow
def test_few_open_files_are_enough_for_many_bots(club):
    club.coins(48)
    club.config(format={"tables_per_bot": 2}, deals=1, trials=0, rules={"max_turns": 1})
    assert (
        club.run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128)))["forfeits"] == {}
    )


@pytest.mark.slow
def test_output_piped_to_head_or_in_ascii(club):
    club.coins(1)
    club.bot("žluťoučký 機械")
    club.config(deals=100)
    done = club.ladder("run", "cup.yaml", env={"PYTHONIOENCODING": "ascii"})
    assert "\\u6a5f" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*LADDER, "export", "out", "--steps"], cwd=club.folder, stdout=pipe, stderr=pipe
    ) as export:
        assert json.loads(export.stdout.readline())["game"] == "thieves"
        export.stdout.close()
        assert (export.stderr.read(), export.wait()) == (b"", 0)


def test_a_fork_server_is_silent_if_its_worker_was_stopped_while_starting_it():
    done = subprocess.run(fresh_python(fork_server.__name__), input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")

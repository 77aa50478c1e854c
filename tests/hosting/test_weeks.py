"""A hosted ladder outlasts kills, a full disk, slow bots and many versions."""

import io
import os
import signal
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from itertools import count

import psutil
import pytest
from club import after_mounting, bot_source, needs_mounts, needs_sandbox, wait_until
from filelock import FileLock
from hosted import hostable, hosting, invite, version

from ladder.runtime.process.child import fresh_python

pytestmark = needs_sandbox

SLOW = bot_source("end = time.process_time() + 0.2\nwhile time.process_time() < end: pass")
STOPPED_AS_IT_EXITS = """
import os, signal, sys

def exit_after_a_signal(status, exit=os._exit, runner=os.getpid()):
    if os.getppid() == runner:
        open("signalled", "w").close()
        os.kill(os.getpid(), signal.SIGTERM)
    exit(status)

if "hosting.runner" in str(sys.orig_argv):
    os._exit = exit_after_a_signal
"""
# The signal comes when the runner exists but has no orders, and its thread has only just begun.
STOPPED_AS_IT_STARTS = """
import os, runpy, signal, threading, time
from ladder.runtime.helper_process import HelperProcess

start, send = threading.Thread.start, HelperProcess.send

def start_slowly(thread):
    start(thread)
    if "_keep_going" in thread.name:
        time.sleep(60)

def send_late(helper, data):
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(2)
    send(helper, data)

threading.Thread.start, HelperProcess.send = start_slowly, send_late
runpy.run_module("ladder", run_name="__main__")
"""


def test_an_accepted_upload_outlasts_a_kill_of_either_process(club):
    hostable(club)
    links = invite(club, "first")
    with hosting(club) as host:
        script, page, runner = host.script(links["first"]), host.signed_in(links["first"]), host.runner()
        runner.suspend()
        assert script.upload(version(1)).status_code == 202
        assert "not checked: first" in club.refusal(status=1)
        assert club.json("entries", "list", "cup.yaml")["rows"][0]["status"] == "waiting"
        runner.kill()
        wait_until(lambda: "runner has failed" in host.stranger.get("/").text)
        assert script.settled()[0]["status"] == "plays"
        host.await_matches(4)
        assert "was started again" in page.get("/me.html").text

        (runner := host.runner()).suspend()
        assert script.upload(version(2)).status_code == 202
        host.process.kill()
        runner.resume()
        wait_until(lambda: not club.processes())
    with hosting(club) as host:
        assert [one["playing"] for one in host.script(links["first"]).settled()] == [False, True]
        page.url = host.url
        assert page.get("/me.html").ok


@pytest.mark.slow
def test_an_edit_of_the_game_waits_for_the_next_start(club):
    club.game("rolls")
    hostable(club, game="./rolls.py")
    first, game = invite(club, "first")["first"], club.folder / "rolls.py"
    original = game.read_text()
    with hosting(club) as host:
        script = host.script(first)
        script.hand_in(version(1))
        host.await_matches(4)
        game.write_text(original.replace("randrange(6)", "randrange(8)"))
        wait_until(lambda: "rolls.py has changed" in host.said())
        host.runner().kill()  # the next one must load the game afresh
        assert script.hand_in(version(2))["playing"]
        wait_until(lambda: host.signed_in(first).get("/me.html").text.count("Rated") == 2)
        kit = zipfile.ZipFile(io.BytesIO(host.stranger.get("/kit.zip").content))
        assert kit.read("games/rolls.py").decode() == original
        assert "other rules" not in host.signed_in(first).get("/me.html").text
    with hosting(club) as host:
        page = host.signed_in(first)
        wait_until(lambda: page.get("/me.html").text.count("under other rules") == 1)
        assert "played under the version" not in host.said()
        assert host.said().count("new matches will replace") == 1
    club.ladder("verify", "cup.yaml")
    copy = club.folder / ".entries-register/copy-of-the-game/rolls.py"
    (compiled := copy.parent / "kernel.nbi").touch()
    for options in ([], ["--set", f"game={copy}"]):
        with hosting(club, *options):
            assert copy.read_text() == game.read_text()
            assert compiled.exists()
    club.assert_nothing_is_left()


@pytest.mark.slow
def test_a_server_that_is_stopped_as_it_starts_its_runner_leaves_nothing(club):
    hostable(club)
    command = [sys.executable, "-c", STOPPED_AS_IT_STARTS, "host", "cup.yaml", "--port", "0"]
    done = subprocess.run(command, cwd=club.folder, env=club.env, capture_output=True, text=True, timeout=50)
    assert done.stdout.startswith("http://")
    assert "Traceback" not in done.stderr
    club.assert_nothing_is_left()


@pytest.mark.slow
def test_a_signal_to_a_task_that_is_exiting_does_not_run_the_runners_code_in_it(club):
    hostable(club)
    first = invite(club, "first")["first"]
    club.env["PYTHONPATH"] = str(club.write("patch/sitecustomize.py", STOPPED_AS_IT_EXITS).parent)
    with hosting(club) as host:
        host.script(first).upload(version(1))
        wait_until((club.folder / "signalled").exists)
        wait_until(lambda: "Traceback" in host.said() or club.stored() == 4)
    assert "Traceback" not in host.said()


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("helper", ["ladder.hosting.runner", "ladder.web.match_process"])
@pytest.mark.parametrize("order", [b"", b"\x80\x04\x95\x10"], ids=["none", "cut off"])
def test_a_helper_ends_quietly_if_its_server_dies_before_giving_orders(helper, order):
    done = subprocess.run(fresh_python(helper), input=order, capture_output=True, timeout=50)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.slow
def test_no_kill_in_the_middle_of_the_work_blames_a_bot_or_spoils_the_store(club):
    hostable(club, deals=300)
    links = invite(club, "first", "second")
    with hosting(club) as host:
        scripts = [host.script(link) for link in links.values()]
        for number, depth in enumerate([0, 1, 2, 0, 1]):
            for script in scripts:
                assert script.upload(version(number)).status_code == 202
            victims = wait_until(lambda: generation(host.runner(), depth))  # noqa: B023
            for victim in victims:
                with suppress(psutil.NoSuchProcess):
                    victim.kill()
            for script in scripts:
                assert {one["status"] for one in script.settled()} == {"plays"}
        host.await_matches(1800)
    assert not club.run()["forfeits"]
    club.ladder("verify", "out")


def generation(process, depth):
    with suppress(psutil.Error):
        found = [process]
        for _ in range(depth):
            found = [child for one in found for child in one.children()]
        return found


@pytest.mark.slow
def test_an_entrants_queue_is_bounded_and_holds_up_nobody_else(club):
    hostable(club)
    links = invite(club, "slow", "slower", "quick")
    with hosting(club) as host:
        slow = host.script(links["slow"])
        assert [slow.upload(SLOW).status_code for _ in range(6)] == [202] * 5 + [429]
        assert host.script(links["slower"]).upload(SLOW).status_code == 202
        assert host.script(links["quick"]).hand_in(version(1))["status"] == "plays"
        wait_until(lambda: "quick" in host.rated())
        assert {one["status"] for one in slow.rows()} == {"waiting"}


@pytest.mark.slow
def test_while_another_command_has_the_register_pages_answer_and_no_upload_is_lost(club):
    hostable(club, host={"total_size": "20KB"})
    links = invite(club, *(f"entrant{number}" for number in range(8)))
    with hosting(club) as host, ThreadPoolExecutor(48) as pool:
        scripts = [host.script(link) for link in links.values() for _ in range(6)]
        with FileLock(club.folder / ".entries-register/lock"):
            sent = [pool.submit(script.upload, version(1)) for script in scripts]
            refused = as_completed(sent)
            assert {next(refused).result().status_code for _ in range(32)} <= {429, 503}
            assert host.stranger.get("/").ok and scripts[0].rows() == []
        assert sum(one.result().status_code == 202 for one in sent) == 16
        assert sum(len(script.settled()) for script in scripts[::6]) == 16
        assert "past 20 KB in all" in scripts[0].upload(os.urandom(30_000)).json()["error"]


@pytest.mark.slow
def test_a_stream_of_uploads_does_not_keep_a_slow_match_from_ending(club):
    hostable(
        club, bots=["entries/*", "bots/coin0.py", "bots/slow.py"], trials=0, limits={"idle": 100, "load": 30}
    )
    club.bot("slow", init="time.sleep(11)")
    links = invite(club, "first")
    with hosting(club, "--set", "host.uploads_per_day=1000") as host:
        script, numbers = host.script(links["first"]), count()
        wait_until(club.store.exists)
        wait_until(
            lambda: (
                script.hand_in(version(next(numbers))) and "slow" in str(club.sql("SELECT bots FROM matches"))
            )
        )


@pytest.mark.slow
def test_a_later_withdrawal_is_not_undone_by_a_check(club):
    hostable(club)
    links = invite(club, "first")
    with hosting(club) as host:
        script, page = host.script(links["first"]), host.signed_in(links["first"])
        (runner := host.runner()).suspend()
        script.upload(version(1))
        assert (
            "not been checked" in club.ladder("entries", "restore", "cup.yaml", "first", 1, status=1).stderr
        )
        assert page.send_form("/me.html", "/me/withdraw").ok
        assert "cannot fill 2 seats" in club.refusal()
        runner.resume()
        assert [(one["status"], one["playing"]) for one in script.settled()] == [("plays", False)]


@pytest.mark.slow
def test_a_newcomer_is_rated_before_the_backlog_is_played(club):
    hostable(club, deals=4000)
    club.coins(5)
    backlog = 10 * 4000 * 2  # tables, deals and seats
    links = invite(club, "zebra")
    with hosting(club) as host:
        wait_until(club.stored)
        page = host.signed_in(links["zebra"])
        host.script(links["zebra"]).hand_in(version(1))
        wait_until(lambda: "Rated <b>" in page.get("/me.html").text)
        is_newcomers = ["zebra" in bots for (bots,) in club.sql("SELECT bots FROM matches ORDER BY rowid")]
    # Only its first matches come in a row, since all take turns again once it has caught up.
    first = is_newcomers.index(True)
    assert is_newcomers[first : first + 20] == [True] * 20
    assert is_newcomers.count(False) < backlog


def test_old_versions_matches_logs_and_runs_are_dropped(club):
    hostable(club)
    links = invite(club, "first")
    with hosting(club) as host:
        script, page = host.script(links["first"]), host.signed_in(links["first"])
        for number in range(1, 4):
            script.hand_in(bot_source(f"print({number})"))
            wait_until(lambda: page.get("/me.html").text.count("Rated <b>") == number)  # noqa: B023
        wait_until(lambda: club.stored() == 4)
        with closing(sqlite3.connect(club.folder / "out/private/logs.db")) as logs:
            query = "SELECT DISTINCT substr(text, 1, 1) FROM notes"
            wait_until(lambda: logs.execute(query).fetchall() == [("3",)])
        assert page.get("/me.html").text.count("Rated <b>") == 3
    assert club.sql("SELECT count(*) FROM history") == [(1,)]
    club.ladder("verify", "out")


@pytest.mark.slow
def test_a_bot_that_is_added_by_hand_plays(club):
    hostable(club)
    with hosting(club) as host:
        wait_until(lambda: "enough bots" in host.status()["words"])
        club.write("entries/by_hand.py", version(1))
        host.await_matches(4)


@pytest.mark.slow
@needs_mounts
def test_a_full_disk_refuses_an_upload_and_loses_nothing(club):
    hostable(club, bots=["disk/entries/*", "bots/*"], output="disk/out")
    (club.folder / "disk").mkdir()
    small_disk = ["mount -t tmpfs -o size=4m none disk", "mkdir disk/entries"]
    with hosting(club, wrap=lambda command: after_mounting(small_disk, command)) as host:
        inside = [
            "nsenter",
            f"--target={host.process.pid}",
            "--user",
            "--mount",
            "--preserve-credentials",
            "--wd",
        ]
        command = [*inside, *host.process.cmdline()[:3], "entries", "invite", "cup.yaml", "first"]
        token = (
            subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("#")[1].strip()
        )
        entrant = host.script({"token": token})
        entrant.hand_in(version(1))
        host.await_matches(4)
        filler = f"/proc/{host.process.pid}/root{club.folder}/disk/filler"
        with suppress(OSError), open(filler, "wb", buffering=0) as file:
            while True:
                file.write(bytes(4096))
        for content in (version(2), version(1), os.urandom(500_000)):
            assert (answer := entrant.upload(content)).status_code == 507
            assert "nothing has changed" in answer.json()["error"]
        assert [one["playing"] for one in entrant.rows()] == [True]
        assert "first" in host.rated()
        os.unlink(filler)
        assert entrant.hand_in(version(2))["submission"] == 2
        assert "disk is full" in host.said()


@pytest.mark.slow
def test_ctrl_c_stops_everything_in_the_middle_of_play(club):
    hostable(club, deals=20_000)
    club.coins(2)
    with hosting(club, start_new_session=True) as host:
        wait_until(club.stored)
        os.killpg(host.process.pid, signal.SIGINT)
        host.process.wait(30)
        assert "failed" not in host.said()
    assert not (club.folder / "out/ladder.db-wal").exists()

"""What must hold on Windows and macOS. On Linux, these run the code for those systems."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import PureWindowsPath

import psutil
import pytest
from club import ENTRIES, LADDER, STORES, THIEVES, bot_source, reasons, wait_until, zipped
from hosted import Visitor

from ladder.store.database import _uri

IS_WINDOWS = sys.platform == "win32"
PYTHON = getattr(sys, "_base_executable", sys.executable)
only_on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="it is about Windows")
PROGRAM = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "end":
        move = message.get("view", {"legal": [0]})["legal"][-1]
        print(json.dumps({"ready": True, "move": move}), flush=True)
"""


@pytest.fixture(autouse=True)
def elsewhere(club):
    club.env |= {"LADDER_PORTABLE": "1", "PYTHONUTF8": "1"}
    club.isolation = "best"
    club.config()


@pytest.mark.slow
def test_init_run_check_and_report(club):
    club.ladder("init", ".")
    result = club.json("run", "configs/quick.yaml", "--set", "matches=30", "--workers", 2)
    assert (result["matches"], result["isolation"], result["forfeits"]) == (30, "process", {})
    club.ladder("new", "mine", *THIEVES)
    report = club.json("check", "mine.py", *THIEVES, "--matches", 2, "--profile")
    assert (report["ok"], report["repeatable"], report["profile"][0]["function"]) == (True, True, "Mine.act")
    club.ladder("report", "configs/quick.yaml")
    assert "thieves_greedy" in (club.folder / "results/quick/report/index.html").read_text("utf-8")
    club.ladder("verify", "configs/quick.yaml")


@pytest.mark.slow
def test_the_matches_are_those_that_linux_played(club):
    shutil.copytree(STORES / "format-2", club.folder, dirs_exist_ok=True)
    club.run("--output", "here", "--set", "seed=0")
    assert club.export("here") == club.export()


def test_folders_zips_builds_and_programs(club):
    club.house("relative_data", "relative_import", source=ENTRIES)
    club.bot("homely", "pathlib.Path.home()", top="import pathlib")
    build = "python -c \"import shutil; shutil.copy('source', 'bot.py')\""
    club.described("built", {"source": PROGRAM}, build=build, run="python bot.py")
    club.described("unbuilt", build="python -c \"exit('no semicolon')\"", run="./bot")
    club.config(deals=1, rules={"max_turns": 4})
    club.write("packed.zip", zipped({"a/agent.py": bot_source("import helper"), "a/helper.py": ""}))
    club.ladder("submit", "packed.zip", "--to", "cup.yaml")
    result = club.run()
    assert (len(result["standings"]), result["forfeits"]) == (5, {})
    assert reasons(result) == {"unbuilt": "its build failed with status 1"}
    assert "no semicolon" in club.log("unbuilt")


@pytest.mark.slow
def test_a_program_that_cannot_start_is_only_excluded(club):
    club.coins(2)
    club.described("junk", {"junk.exe": b"\x7fELF is no program."}, run="./junk.exe")
    club.described("missing", run="./missing.exe")
    club.config(deals=1)
    assert [(one["bot"], one["kind"]) for one in club.run()["excluded"]] == [
        ("junk", "load"),
        ("missing", "load"),
    ]


@only_on_windows
def test_an_exe_is_found_in_its_folder(club):
    shell = open(os.environ["COMSPEC"], "rb").read()  # noqa: SIM115
    files = {"program.py": PROGRAM, "go.cmd": f'@"{PYTHON}" program.py'}
    club.described("folder", files | {"bot.exe": shell}, run=["./bot", "/c", "go.cmd"])
    club.described("suffixed", files | {"bot.exe": shell}, run=["./bot.exe", "/c", "go.cmd"])
    club.config(deals=1)
    result = club.json("run", club.folder / "cup.yaml", cwd=club.folder / "bots")
    assert (result["matches"], result["excluded"], result["forfeits"]) == (2, [], {})


@pytest.mark.slow
def test_a_coarse_clock_times_no_quick_bot_out(club):
    work = "import time\nwhile time.process_time() < 0.5: pass\nprint(flush=True); input()"
    with psutil.Popen([PYTHON, "-c", work], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        before = sum(other.cpu_times()[:2])
        other.stdout.readline()
        used = sum(other.cpu_times()[:2]) - before
        other.communicate(b"\n")
    if used < 0.1:
        pytest.skip("this system does not give another process's CPU time")
    club.coins(2)
    club.config(deals=30, limits={"move": "9ms"})
    assert club.run()["forfeits"] == {}


@pytest.mark.slow
def test_faults_have_their_kinds_and_places(club):
    club.coins(1)
    acts = {
        "loops": "while True: pass",
        "raises": "1 / 0",
        "quits": "os._exit(3)",
        "sleeps": "time.sleep(99)",
    }
    for name, act in acts.items():
        club.bot(name, act)
    club.config(format={"kind": "gauntlet", "challengers": "coin0"}, deals=1, trials=0, limits={"move": 0.3})
    kinds = {"loops": "timeout", "raises": "error", "quits": "crash", "sleeps": "timeout"}
    assert club.run()["forfeits"] == {name: {kind: 2} for name, kind in kinds.items()}
    assert "raises.py, line 6: ZeroDivisionError" in club.log("raises")
    for name in ("loops", "sleeps"):
        assert f"at {name}.py, line 6" in club.log(name)


# Ctrl-C goes to all that share a console. This gives the run its own, and presses it on a line of input.
PRESS_CTRL_C = """
import ctypes, signal, subprocess, sys
kernel = ctypes.windll.kernel32
kernel.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
run = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stdout, stderr=sys.stderr)
input()
kernel.GenerateConsoleCtrlEvent(0, 0)
sys.exit(run.wait())
"""


@pytest.mark.slow
def test_ctrl_c_keeps_what_finished_and_leaves_no_bot_running(club):
    club.coins(1)
    note = f"open({str(club.folder / 'looping')!r}, 'w').write(str(os.getpid()))"
    club.bot(
        "stuck",
        f"if len(PLAYED) > 3:\n {note}\n while True: pass",
        top="PLAYED = []",
        init="PLAYED.append(1)",
    )
    club.config(deals=9, trials=0, limits={"move": "5m"})
    command, pipe = [*LADDER, "run", "cup.yaml"], subprocess.PIPE
    options = {"start_new_session": True}
    if IS_WINDOWS:
        command, options = (
            [sys.executable, "-c", PRESS_CTRL_C, *command],
            {"creationflags": subprocess.CREATE_NO_WINDOW},
        )
    options |= {
        "cwd": club.folder,
        "env": club.env,
        "stdin": pipe,
        "stdout": pipe,
        "stderr": pipe,
        "text": True,
    }
    with subprocess.Popen(command, **options) as runner:
        looping = club.folder / "looping"
        bot = psutil.Process(int(wait_until(lambda: looping.exists() and looping.read_text())))
        if not IS_WINDOWS:
            os.killpg(runner.pid, signal.SIGINT)
        _, errors = runner.communicate("\n", timeout=60)
    assert (runner.returncode, "Interrupted" in errors, "Error" in errors) == (130, True, False), errors
    wait_until(lambda: not bot.is_running() or bot.status() == psutil.STATUS_ZOMBIE, 10)
    assert all(record["faults"] == [] for record in club.records())


@pytest.mark.slow
def test_a_person_plays_in_a_browser(club):
    club.coins(1)
    command = [*LADDER, "serve", "cup.yaml", "--port", "0"]
    with subprocess.Popen(
        command, cwd=club.folder, env=club.env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            person = Visitor(server.stdout.readline().strip())
            match = person.post("play", json={"rivals": ["coin0"]}).json()["page"].removesuffix(".html")

            def turn():
                return (state := person.get(f"{match}/state.json").json())["legal"] and state

            move = {"step": 0, "move": wait_until(turn)["legal"][0]["notation"]}
            assert person.post(f"{match}/move", json=move).ok
            assert len(wait_until(turn)["steps"]) > 1
            assert person.post(f"{match}/leave", json={}).ok
            wait_until(lambda: not list(club.temporary.iterdir()))
        finally:
            server.terminate()


def test_a_reader_that_leaves_is_no_error(club):
    shutil.copytree(STORES / "format-2", club.folder, dirs_exist_ok=True)
    command, pipe = [*LADDER, "export", "out", "--steps"], subprocess.PIPE
    with subprocess.Popen(command, cwd=club.folder, env=club.env, stdout=pipe, stderr=pipe) as export:
        export.stdout.close()
        assert (export.stderr.read(), export.wait()) == (b"", 0)


def test_an_old_console_is_sent_no_escape_codes(club):
    show = "from ladder.terminal.layout import show, text; show(text('loud', 'bold red'))"
    for is_old in (False, True):
        pretend = f"import rich.console; rich.console.detect_legacy_windows = lambda: {is_old}"
        env = club.env | {"FORCE_COLOR": "1", "TERM": "xterm"}
        shown = subprocess.run(
            [sys.executable, "-c", f"{pretend}; {show}"], env=env, capture_output=True
        ).stdout
        assert (b"loud" in shown, b"\x1b" in shown) == (True, not is_old)


def test_a_network_path_is_given_to_sqlite_without_a_host():
    class Remote(PureWindowsPath):
        def absolute(self):
            return self

    assert _uri(Remote(r"\\server\share\my cup.db")) == "file:////server/share/my%20cup.db"
    assert _uri(Remote(r"C:\cup.db")) == "file:///C:/cup.db"


@only_on_windows
def test_a_store_on_a_network_path_opens(club):
    drive, rest = os.path.splitdrive(club.folder)
    remote = rf"\\localhost\{drive[0]}${rest}"
    if not os.path.isdir(remote):
        pytest.skip("this machine does not share its own drive")
    club.coins(2)
    assert club.run("--output", rf"{remote}\out")["matches"] == 4
    assert club.json("standings", rf"{remote}\out")["matches"] == 4

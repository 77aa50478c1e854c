"""A real scheduler and two worker processes on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from club import HAS_SANDBOX, SHELL_BOT, needs, wait_until

pytestmark = pytest.mark.tool

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_process(folder, role, *options):
    command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
    command += ["--scheduler-file", folder / "scheduler.json"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def worker(folder, *options):
    return dask_process(
        folder, "worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder, *options
    )


def doomed_worker(folder, preload):
    """It runs that code as it starts."""
    (folder / "fatal.py").write_text(preload)
    return worker(folder, "--preload", folder / "fatal.py")


@contextmanager
def cluster(folder, workers=2):
    """Its processes run in an empty folder, so they get the bots only with the work."""
    address_file = folder / "scheduler.json"
    with ExitStack() as stack:
        scheduler = stack.enter_context(dask_process(folder, "scheduler", "--port", "0"))
        started = [stack.enter_context(worker(folder)) for _ in range(workers)]
        wait_until(lambda: address_file.exists() and address_file.read_text().rstrip().endswith("}"))
        yield json.loads(address_file.read_text())["address"], [*started, scheduler]


def test_a_cluster_that_loses_a_worker_gives_the_export_of_one_machine(club, tmp_path_factory):
    brake = club.write("brake", "")
    for name in "ab":
        club.bot(name, init=f"time.sleep(0.02 * os.path.exists({str(brake)!r}))")
    club.write("bots/folder/helper.py", "LAST = -1")
    club.write("bots/folder/bot.py", (club.folder / "bots/a.py").read_text() + "import helper\n")
    club.config(deals=60)
    with (
        cluster(tmp_path_factory.mktemp("dask")) as (address, processes),
        club.start("--dask", address) as run,
    ):
        wait_until(club.stored)
        (club.folder / "bots").rename(club.folder / "hidden")
        victim = wait_until(lambda: next((one for one in processes if is_playing(one)), None))
        victim.kill()
        assert club.stored() < 360
        brake.unlink()
        errors = run.communicate(timeout=120)[1]
    assert (run.returncode, "Traceback" in errors) == (0, False), errors
    (club.folder / "hidden").rename(club.folder / "bots")
    club.run("--output", "local")
    assert club.export() == club.export("local")


def test_a_run_goes_on_when_its_only_worker_is_replaced(club, tmp_path_factory):
    brake = club.write("brake", "")
    for name in "ab":
        club.bot(name, init=f"time.sleep(0.05 * os.path.exists({str(brake)!r}))")
    club.config(deals=200)
    folder = tmp_path_factory.mktemp("dask")
    with cluster(folder, workers=1) as (address, (first, _)), club.start("--dask", address) as run:
        wait_until(club.stored)
        first.kill()
        assert club.stored() < 400
        brake.unlink()
        with worker(folder):
            errors = run.communicate(timeout=60)[1]
    assert (run.returncode, "Traceback" in errors) == (0, False), errors
    club.run("--output", "local")
    assert club.export() == club.export("local")


def test_a_run_goes_on_when_its_only_worker_dies_with_an_answer(club, tmp_path_factory):
    club.coins(2)
    folder = tmp_path_factory.mktemp("dask")
    fatal = "import os\ndef dask_setup(worker): worker.handlers['get_data'] = lambda **_: os._exit(1)"
    with cluster(folder, workers=0) as (address, _), club.start("--dask", address) as run:
        with doomed_worker(folder, fatal) as doomed:
            assert doomed.wait(60) == 1
        with worker(folder):
            errors = run.communicate(timeout=90)[1]
    assert (run.returncode, club.json("standings", "out")["complete"]) == (0, True), errors


def test_work_that_kills_every_worker_ends_the_run(club, tmp_path_factory):
    club.coins(2)
    folder = tmp_path_factory.mktemp("dask")
    fatal = "import os, ladder.play.dask_task as t\nt.run_task = lambda *_: os._exit(1)"
    with cluster(folder, workers=0) as (address, _), club.start("--dask", address) as run:
        for _ in range(10):
            with doomed_worker(folder, fatal) as doomed:
                wait_until(lambda: doomed.poll() is not None or run.poll() is not None)
        errors = run.communicate(timeout=10)[1]
    assert (run.returncode, "the Dask workers keep dying" in errors) == (1, True), errors


def test_tuning_on_a_cluster_gives_the_answer_of_one_machine(club, tmp_path_factory):
    tune = ["tune", "thieves_greedy", "--game", "thieves", "--param", "guesses=1..4", "--matches", 100]
    tune += ["--max-deals", 20]
    with cluster(tmp_path_factory.mktemp("dask")) as (address, _):
        result = club.json(*tune, "--dask", address, "--output", "cluster")
    assert result | {"played": 0} == club.json(*tune) | {"played": 0}


def test_each_worker_builds_a_bot_once_and_keeps_it(club, tmp_path_factory):
    club.bot("slow", init="time.sleep(0.15)")  # so that the work takes several tasks
    club.described(
        "built",
        {"source": SHELL_BOT},
        build=f"cp source bot.sh; echo >> {club.folder}/builds || :",
        run="sh bot.sh",
    )
    club.config(deals=50, isolation="process")
    with cluster(tmp_path_factory.mktemp("dask")) as (address, _):
        assert club.run("--dask", address)["forfeits"] == {}
        assert (club.folder / "builds").read_text() in ("\n", "\n\n")
        result = club.run(
            "--dask", address, "--set", "isolation=auto", "--set", "deals=2", "--output", "confined"
        )
    assert (result["isolation"], result["matches"], result["forfeits"]) == (
        "sandbox" if HAS_SANDBOX else "process",
        4,
        {},
    )
    assert not list(club.folder.glob("*/private/builds/*")), "the runner builds nothing"


@needs("node")
@pytest.mark.parametrize("build", ["", "build: echo built"])
def test_node_takes_no_settings_from_the_folders_around_a_worker(club, tmp_path_factory, build):
    folder = tmp_path_factory.mktemp("dask")
    (folder / "package.json").write_text('{"type": "module"}')
    club.coins(2)
    club.ladder("new", "script", "--game", "thieves", "--language", "javascript", cwd=club.folder / "bots")
    with open(club.folder / "bots/script/ladder-bot.yaml", "a") as description:
        print(build, file=description)
    club.config(deals=2, isolation="process")
    with cluster(folder) as (address, _):
        result = club.run("--dask", address)
    assert (result["excluded"], result["matches"], result["forfeits"]) == ([], 12, {})


def test_a_build_that_fails_on_one_worker_costs_only_that_bot(club, tmp_path_factory):
    club.bot("slow", init="time.sleep(0.15)")
    club.described("once", {"bot.sh": SHELL_BOT}, build=f"mkdir {club.folder}/built", run="sh bot.sh")
    club.config(deals=30, isolation="process")
    with cluster(tmp_path_factory.mktemp("dask")) as (address, _):
        result = club.run("--dask", address)
    assert (result["complete"], list(result["forfeits"])) == (True, ["once"])
    assert "its build failed" in club.log("once")


def test_bots_stay_warm_from_task_to_task_and_go_when_the_run_ends(club, tmp_path_factory):
    imports, folder = club.folder / "imports", tmp_path_factory.mktemp("dask")
    for name in "ab":
        club.bot(name, top=f"print(file=open({str(imports)!r}, 'a'), flush=True)", init="time.sleep(0.05)")
    club.config(deals=60, isolation="process")
    with cluster(folder) as (address, processes):
        assert club.run("--dask", address)["complete"]
        assert not any(map(is_playing, processes))
        assert not club.run("--dask", address, "--set", "deals=999", "--stop-after", "2s")["complete"]
        wait_until(
            lambda: not any(map(is_playing, processes)) and not list(folder.rglob("ladder-bots-*")), 20
        )
    assert len(imports.read_text()) <= 2 * (2 + 2 * 2 * 2), (
        "in each run: admission, and each seat on each worker"
    )


def test_a_lost_scheduler_is_named_and_what_was_stored_stays(club, tmp_path_factory):
    for name in "ab":
        club.bot(name, init="time.sleep(0.02)")
    club.config(deals=5000)
    with (
        cluster(tmp_path_factory.mktemp("dask")) as (address, processes),
        club.start("--dask", address) as run,
    ):
        stored = wait_until(club.stored)
        processes[-1].kill()
        errors = run.communicate(timeout=120)[1]
    assert (run.returncode, "Traceback" in errors, "copy of ladder" in errors) == (1, False, False), errors
    assert f"the Dask scheduler at {address} was lost" in errors
    assert club.json("standings", "out")["matches"] >= stored


def is_playing(worker):
    return bool(psutil.Process(worker.pid).children())


def test_without_the_extra_it_says_how_to_install_it(club):
    club.coins(2)
    club.write("site/distributed.py", "raise ImportError")
    without = {"PYTHONPATH": str(club.folder / "site")}
    assert "pip install '.[dask]'" in club.refusal("--dask", "tcp://127.0.0.1:1", env=without)


def test_a_knockout_on_a_cluster_is_that_of_one_machine(club, tmp_path_factory):
    club.coins(5)
    club.config(format="knockout")
    with cluster(tmp_path_factory.mktemp("dask")) as (address, _):
        assert club.run("--dask", address) == club.run("--output", "local")
    assert club.export() == club.export("local")


def test_a_game_of_ones_own_goes_to_the_workers_with_the_bots(club, tmp_path_factory):
    club.game_with_a_program(isolation="process")
    club.coins(2)
    club.ladder("run", "cup.yaml", "--output", "alone")
    workers = tmp_path_factory.mktemp("dask")
    with cluster(workers) as (address, _):
        assert club.run("--dask", address)["forfeits"] == {}
    assert club.ladder("export", "out").stdout == club.ladder("export", "alone").stdout

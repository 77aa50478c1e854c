"""What `init --github` writes, run step by step against a stand-in for `gh`."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
import yaml
from club import ROOT, bot_source, needs_sandbox


@pytest.fixture
def repository(club):
    club.coins(2)
    club.write("configs/cup.yaml", "game: thieves\nbots: ../bots/*\ndeals: 2")
    club.ladder("init", ".", "--github")
    club.write(".github/ladders.txt", "configs/cup.yaml\n")
    fake_gh = shlex.join([sys.executable, "-S", str(ROOT / "tests/scaffold/fake_gh.py")])
    gh = f'#!/bin/sh\nexec {fake_gh} "$@"\n'
    club.write("tools/gh", gh).chmod(0o755)
    club.release, club.summary = club.folder / "release", club.folder / "summary.md"
    path = os.pathsep.join([str(club.folder / "tools"), os.path.dirname(sys.executable), club.env["PATH"]])
    club.env |= {"PATH": path, "FAKE_RELEASE": str(club.release), "GITHUB_STEP_SUMMARY": str(club.summary)}
    return club


def workflow(name):
    return yaml.safe_load((ROOT / ".github/workflows" / name).read_text())


def shell(club, line, status=0, **env):
    options = {"cwd": club.folder, "env": club.env | env, "capture_output": True, "text": True}
    done = subprocess.run(line, shell=True, **options)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stdout + done.stderr
    return done.stdout + done.stderr


def step(club, name, status=0, **env):
    steps = workflow("ladder.yml")["jobs"]["play"]["steps"]
    (line,) = [each["run"] for each in steps if each.get("name", "").startswith(name)]
    return shell(club, line, status, **env)


def assets(club):
    return sorted(path.name for path in club.release.iterdir())


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.slow
def test_actionlint_passes(repository):
    written = sorted((repository.folder / ".github/workflows").iterdir())
    assert [path.name for path in written] == ["check-bots.yml", "ladder.yml"]
    subprocess.run(["actionlint", *written, ROOT / ".github/workflows/test.yml"], check=True)


def test_strangers_code_gets_no_secret_and_runs_never_overlap():
    check, ladder = workflow("check-bots.yml"), workflow("ladder.yml")
    assert (list(check[True]), check["permissions"]) == (["pull_request"], {"contents": "read"})
    assert "secrets" not in str(check)
    assert ladder["concurrency"] == {"group": "ladder", "cancel-in-progress": False}
    (play,) = [each for each in ladder["jobs"]["play"]["steps"] if each.get("name") == "Play"]
    assert list(play["env"]) == ["LADDER_SEED"]


@needs_sandbox
def test_two_nights_play_only_the_new_and_publish_nothing_private(repository):
    for played in ("Running cup: 2 bots", "Reused 4 stored matches, and played 8"):
        shutil.rmtree(repository.folder / "results", ignore_errors=True)  # a new machine
        step(repository, "Restore")
        assert played in step(repository, "Play")
        step(repository, "Save")
        repository.bot("newcomer", "print('private')")
    assert assets(repository) == ["cup.1.db", "cup.2.db"]
    assert "| newcomer |" in repository.summary.read_text()
    site = repository.folder / "results/_site"
    assert 'href="cup/index.html"' in (site / "index.html").read_text()
    assert {path.suffix[1:] for path in site.rglob("*.*")} == {"html", "css", "js", "svg", "txt"}


@pytest.mark.parametrize("failing", ["list", "view", "download"])
def test_a_failed_restore_stops_the_job_and_nothing_is_saved_over_it(repository, old_store, failing):
    repository.write("release/cup.1.db", old_store.read_bytes())
    assert "this job stops" in step(repository, "Restore", 1, FAKE_FAILS=failing)
    repository.write("results/cup/ladder.db", old_store.read_bytes())
    assert "not saved over it" in step(repository, "Save", 1)
    assert assets(repository) == ["cup.1.db"]


def test_a_broken_save_loses_nothing_and_the_last_three_are_kept(repository, old_store):
    for number in (8, 9, 10):
        repository.write(f"release/cup.{number}.db", old_store.read_bytes())
    repository.write("release/cup.11.db", "")
    assert "restored save 10" in step(repository, "Restore")
    step(repository, "Save", 1, FAKE_FAILS="upload")
    assert len(assets(repository)) == 4
    step(repository, "Save")
    assert assets(repository) == ["cup.10.db", "cup.12.db", "cup.9.db"]
    repository.write("release/cup.13.db", "not a store")
    assert "does not open" in step(repository, "Restore", 1)


def test_the_summary_stays_under_a_mebibyte(repository):
    code = "import play; play.summarise('| é |\\n' * 10**6)"
    shell(repository, f"python -c {shlex.quote(code)}", PYTHONPATH=".github/scripts")
    assert 10**6 < repository.summary.stat().st_size <= 2**20
    assert repository.summary.read_text().endswith("| é |\n\nCut short: the report has the rest.\n\n")


@needs_sandbox
def test_a_pull_request_is_annotated_at_the_line_that_fails(repository):
    commit = "git add -A && git -c user.name=test -c user.email=test@example.org commit -qm bots"
    repository.bot("untouched", "return None")
    shell(repository, f"git init -q && {commit}")
    repository.bot("sound")
    repository.bot("a,b", "open('../../configs/cup.yaml', 'w')")
    repository.write("bots/folder/bot.py", bot_source(top="import helper"))
    repository.write("bots/folder/helper.py", "\nraise ValueError('\\n::warning::forged')")
    (repository.folder / "bots/coin0.py").unlink()
    shell(repository, commit)
    line = workflow("check-bots.yml")["jobs"]["check"]["steps"][-1]["run"]
    options = {"cwd": repository.folder, "env": repository.env, "capture_output": True, "text": True}
    done = subprocess.run(line, shell=True, **options)
    assert done.returncode == 1
    assert [shown.partition(": ")[0] for shown in done.stdout.splitlines()] == [
        "::error file=bots/a%2Cb.py,line=6::error",
        "::error file=bots/folder/helper.py,line=2::load",
        "Bots checked",
    ]
    assert done.stdout.endswith("Bots checked: 3. Failed: 2.\n")

"""What `init --github` writes, run step by step against a stand-in for `gh`."""

import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml
from club import ROOT, bot_source, needs, needs_sandbox

import ladder
from ladder.github.nightly import add_to_summary


@pytest.fixture
def repository(club):
    club.coins(2)
    club.write("configs/cup.yaml", "game: thieves\nbots: ../bots/*\ndeals: 2")
    club.ladder("init", ".", "--github")
    club.write(".github/ladders.txt", "configs/cup.yaml\n")
    fake_gh = shlex.join([sys.executable, "-S", str(ROOT / "tests/github/fake_gh.py")])
    gh = f'#!/bin/sh\nexec {fake_gh} "$@"\n'
    club.write("tools/gh", gh).chmod(0o755)
    club.release, club.summary = club.folder / "release", club.folder / "summary.md"
    path = os.pathsep.join([str(club.folder / "tools"), os.path.dirname(sys.executable), club.env["PATH"]])
    club.env |= {"PATH": path, "FAKE_RELEASE": str(club.release), "GITHUB_STEP_SUMMARY": str(club.summary)}
    club.env["LADDER_SEED"] = "the secret of this repository"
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


@needs("actionlint")
def test_actionlint_passes(repository):
    written = sorted((repository.folder / ".github/workflows").iterdir())
    assert [path.name for path in written] == ["check-bots.yml", "ladder.yml"]
    subprocess.run(["actionlint", *written, ROOT / ".github/workflows/test.yml"], check=True)


def test_strangers_code_gets_no_secret_and_runs_never_overlap():
    check, nightly = workflow("check-bots.yml"), workflow("ladder.yml")
    assert (list(check[True]), check["permissions"]) == (["pull_request"], {"contents": "read"})
    assert "secrets" not in str(check)
    assert nightly["concurrency"] == {"group": "ladder", "cancel-in-progress": False}
    (play,) = [each for each in nightly["jobs"]["play"]["steps"] if each.get("name") == "Play"]
    assert list(play["env"]) == ["LADDER_SEED", "NEW_SECRET"]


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


@needs_sandbox
@pytest.mark.slow
def test_a_game_of_the_repositorys_own_is_published_even_if_its_config_has_a_wrong_key(repository):
    repository.game("bids")
    for deals, status in (("deals", 0), ("deels", 1)):
        repository.write(
            "configs/cup.yaml", f"game: ../bids.py\nbots: ../bots/*\noutput: elsewhere\n{deals}: 2"
        )
        shutil.rmtree(repository.folder / "results", ignore_errors=True)
        step(repository, "Restore")
        step(repository, "Play", status)
        step(repository, "Save")
        assert "coin1" in (repository.folder / "results/_site/cup/index.html").read_text()
    assert repository.summary.read_text().count("| coin1 |") == 2


@pytest.mark.parametrize("failing", ["list", "view", "download"])
@pytest.mark.slow
def test_a_failed_restore_fails_the_job_and_nothing_is_played_or_saved_over_it(
    repository, old_store, failing
):
    repository.write("release/cup.1.db", old_store.read_bytes())
    assert "no saved store is lost" in step(repository, "Restore", 1, FAKE_FAILS=failing)
    assert "was not restored" in step(repository, "Play", 1)
    assert not (repository.folder / "results/_site").exists(), "so the published one stays"
    repository.write("results/cup/ladder.db", old_store.read_bytes())
    assert "nothing is saved over it" in step(repository, "Save", 1)
    repository.write("results/cup/restored", "0")
    assert "did not come from the latest save" in step(repository, "Save", 1)
    assert assets(repository) == ["cup.1.db"]


@pytest.mark.slow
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
    assert "would be lost" in step(repository, "Restore", 1)
    (repository.folder / "results/cup/ladder.db").unlink()
    assert "does not open" in step(repository, "Restore", 1)


@pytest.mark.slow
@needs_sandbox
def test_the_job_draws_no_secret_and_takes_a_new_one_only_when_told(repository):
    step(repository, "Restore")
    assert "gh secret set LADDER_SEED" in step(repository, "Play", 1, LADDER_SEED="")
    step(repository, "Play")
    assert not (repository.folder / "results/cup/private/secret").exists()
    other = "another secret, after a leak"
    assert "still the old one" in step(repository, "Play", 1, NEW_SECRET="true")
    assert "-f new-secret=true" in step(repository, "Play", 1, LADDER_SEED=other)
    assert "Reused" not in step(repository, "Play", LADDER_SEED=other, NEW_SECRET="true")
    assert "Reused 4" in step(repository, "Play", LADDER_SEED=other)


@pytest.mark.slow
@needs_sandbox
def test_what_is_too_large_for_github_is_named_with_a_cure_that_helps(repository):
    limits = {"nightly": ("10**9", "10**3"), "stores": ("2**31", "2**10")}
    repository.patch_ladder({f"github/{file}.py": change for file, change in limits.items()})
    step(repository, "Restore")
    assert "the 1 GB that GitHub Pages allows" in step(repository, "Play", 1)
    assert "could not be published: cup." in repository.summary.read_text()
    assert "`ladder prune configs/cup.yaml --yes`" in step(repository, "Save", 1)
    assert assets(repository) == []


def test_a_long_summary_is_cut_at_a_line(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    add_to_summary("| é |\n" * 10**6, max_bytes=2**20)
    assert 10**6 < (tmp_path / "summary").stat().st_size <= 2**20
    assert (tmp_path / "summary").read_text().endswith("| é |\n\nCut short: the report has the rest.\n")


@needs_sandbox
@pytest.mark.slow
def test_ladders_that_fail_do_not_keep_the_others_from_being_published(repository, old_store):
    names = ["typo", "damaged", "gone", "cup"]
    repository.write(".github/ladders.txt", "".join(f"configs/{name}.yaml\n" for name in names))
    repository.write("configs/typo.yaml", "game: theives")
    repository.write("release/typo.1.db", old_store.read_bytes())
    shutil.copy(repository.folder / "configs/cup.yaml", repository.folder / "configs/damaged.yaml")
    repository.write("release/damaged.1.db", "not a store")
    assert "damaged.1.db does not open" in step(repository, "Restore", 1)
    log = step(repository, "Play", 1)
    assert all(f"Error: configs/{name}.yaml: " in log for name in names[:3])
    step(repository, "Save", 1)
    assert assets(repository) == ["cup.1.db", "damaged.1.db", "typo.1.db", "typo.2.db"]
    site = repository.folder / "results/_site"
    assert sorted(path.parent.name for path in site.glob("*/index.html")) == ["cup", "typo"]
    index = (site / "index.html").read_text()
    assert (index.count("<a href"), index.count("its last run failed")) == (2, 3)
    assert "not up to date: typo, damaged, gone." in repository.summary.read_text()
    # A step or job without a condition of its own is skipped after a failure.
    jobs = workflow("ladder.yml")["jobs"]
    for later in [*jobs["play"]["steps"][-3:], jobs["publish"]]:
        assert "!cancelled()" in later["if"]


def commit(club):
    shell(club, "git init -q && git add -A && git -c user.name=test -c user.email=t@example.org commit -qm .")


def check_pull_request(club, status):
    """The start of each line of its output."""
    commit(club)
    line = workflow("check-bots.yml")["jobs"]["check"]["steps"][-1]["run"]
    *annotations, total = shell(club, f"{line} 2>/dev/null", status).splitlines()
    return [*(annotation.partition(": ")[0].partition(". ")[0] for annotation in annotations), total]


@needs_sandbox
def test_a_pull_request_is_annotated_at_the_line_that_fails(repository):
    repository.bot("untouched", "return None")
    commit(repository)
    repository.bot("sound")
    repository.bot("a,b", "open('../../configs/cup.yaml', 'w')")
    repository.write("bots/folder/bot.py", bot_source(top="import helper"))
    repository.write("bots/folder/helper.py", "\nraise ValueError('\\n::warning::forged')")
    (repository.folder / "bots/coin0.py").unlink()
    assert check_pull_request(repository, 1) == [
        "::error file=bots/a%2Cb.py,line=6::error",
        "::error file=bots/folder/helper.py,line=2::load",
        "Bots checked: 3. Failed: 2.",
    ]


@pytest.mark.slow
@needs_sandbox
def test_the_check_follows_the_configs_and_fails_what_could_never_play(repository):
    repository.write("configs/cup.yaml", "game: thieves\nbots: ../entries/*")
    repository.write("entries/gutted/bot.py", bot_source())
    repository.write("entries/gutted/data.txt", "")
    commit(repository)
    for name in ("sound.py", "notebook.ipynb", "team/agent.py", "README.md", ".gitkeep"):
        repository.write(f"entries/{name}", bot_source())
    repository.write("entries/other.py", bot_source() + "    games = ('sticky-fingers',)")
    (repository.folder / "entries/gutted/bot.py").unlink()
    assert check_pull_request(repository, 1) == [
        "::error file=entries/gutted,line=1::No ladder would enter this",
        "::error file=entries/notebook.ipynb,line=1::No ladder would enter this",
        "::error file=entries/other.py,line=1::Its `games` names none of the games that are played here.",
        "::error file=entries/team,line=1::No ladder would enter this",
        "Bots checked: 5. Failed: 4.",
    ]
    assert workflow("check-bots.yml")[True] == {"pull_request": None}, "whichever folders it touches"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "fails"), [("mine.ipynb", True), ("elsewhere/mine.py", True), ("docs/intro.ipynb", False)]
)
def test_a_pull_request_with_only_a_misplaced_bot_fails(repository, file, fails):
    commit(repository)
    repository.write(file, bot_source())
    repository.write("README.md", "edited")
    assert check_pull_request(repository, int(fails))[-1] == f"Bots checked: {fails:d}. Failed: {fails:d}."


@pytest.mark.slow
@needs_sandbox
def test_a_pull_request_that_would_stop_a_run_fails_and_the_other_ladders_are_still_checked(repository):
    repository.write(".github/ladders.txt", "configs/cup.yaml\nconfigs/named.yaml\nconfigs/typo.yaml")
    repository.write("configs/named.yaml", "game: sticky-fingers\nbots: [../bots/coin0.py, ../bots/coin1.py]")
    repository.write("configs/typo.yaml", "game: theives")
    commit(repository)
    (repository.folder / "bots/coin0.py").rename(repository.folder / "bots/renamed.py")
    repository.write("bots/coin1.py", bot_source() + "    games = ('thieves',)")
    assert check_pull_request(repository, 1) == [
        "::error file=configs/named.yaml,line=1::configs/named.yaml, line 2",
        "::error file=configs/typo.yaml,line=1::configs/typo.yaml, line 1",
        "::error file=bots/coin1.py,line=1::configs/named.yaml enters it, "
        "but its `games` lacks sticky-fingers.",
        "Bots checked: 2. Failed: 1.",
    ]


@pytest.fixture
def old_repository(repository):
    """As release 1.3's `init --github` left it, with a package added for the bots."""
    github, wheel = repository.folder / ".github", "ladder-1.3.0-py3-none-any.whl"
    next(github.glob("*.whl")).unlink()
    with zipfile.ZipFile(github / wheel, "w") as archive:
        for path in ROOT.glob("tests/data/released/1.3.0/workflows/*"):
            shutil.copy(path, github / "workflows")
            archive.write(path, f"ladder-1.3.0.data/data/share/ladder/.github/workflows/{path.name}")
    repository.write(".github/requirements.txt", f"./.github/{wheel}\nnumba\n")
    return repository


def test_one_command_upgrades_a_repository_and_keeps_the_organisers_edits(old_repository):
    github = old_repository.folder / ".github"
    nightly = github / "workflows/ladder.yml"
    nightly.write_bytes(nightly.read_bytes().replace(b"17 2 *", b"17 5 *").replace(b"\n", b"\r\n"))
    assert "kept your edits" in old_repository.ladder("github", "upgrade").stdout
    wheel = f"ladder-{ladder.__version__}-py3-none-any.whl"
    after = {path.name: path.read_bytes() for path in github.rglob("*") if path.is_file()}
    assert sorted(path.name for path in github.iterdir()) == [
        wheel,
        "ladders.txt",
        "requirements.txt",
        "workflows",
    ]
    assert after["requirements.txt"] == f"./.github/{wheel}\nnumba\n".encode()
    assert after["ladders.txt"] == b"configs/cup.yaml\n"
    for name in ("ladder.yml", "check-bots.yml"):
        assert after[name] == (ROOT / ".github/workflows" / name).read_bytes().replace(b"17 2 *", b"17 5 *")
    assert "Updated" not in old_repository.ladder("github", "upgrade").stdout
    assert after == {path.name: path.read_bytes() for path in github.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_an_edit_that_clashes_is_kept_with_the_new_workflow_beside_it(old_repository):
    nightly = old_repository.folder / ".github/workflows/ladder.yml"
    edited = nightly.read_text().replace("--stop-after 270m", "--stop-after 60m")
    nightly.write_text(edited)
    assert "your edits clash" in old_repository.ladder("github", "upgrade").stdout
    assert nightly.read_text() == edited
    assert "--new-secret" in nightly.with_name("ladder.yml.new").read_text()


@pytest.mark.slow
def test_upgrade_refuses_to_go_back_or_to_guess(club):
    assert "ladder init . --github" in club.ladder("github", "upgrade", status=2).stderr
    club.write(".github/requirements.txt", "./.github/ladder-99.0.0-py3-none-any.whl")
    assert "is newer than this" in club.ladder("github", "upgrade", status=2).stderr

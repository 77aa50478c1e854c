"""Installed away from the checkout, `init` gives a ladder that works."""

import shutil
import subprocess
import sys

import pytest
from club import ROOT, THIEVES, needs_sandbox

import ladder

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def from_wheel(club):
    call(*PIP, "wheel", *OFFLINE, "--wheel-dir", club.folder, ROOT)
    return next(club.folder.glob("*.whl"))


def from_git(club):
    source = club.folder / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv*", ".cache", "results"))
    (source / "bots/entrant.py").write_text("an entrant's own work")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "-q"], ["add", "-A"], [*author, "commit", "-qm", "all"]):
        call("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}"


def from_a_ladders_workflows(club):
    club.ladder("init", "class", "--github")
    return club.folder / "class" / (club.folder / "class/.github/requirements.txt").read_text().strip()


@pytest.mark.parametrize("source", [from_wheel, from_git, from_a_ladders_workflows])
@pytest.mark.slow
def test_init_and_run(club, source):
    site = club.folder / "site"
    call(*PIP, "install", *OFFLINE, "--target", site, source(club))
    away = {"cwd": club.folder, "env": club.env | {"PYTHONPATH": str(site)}}
    assert call(sys.executable, "-c", "import ladder; print(ladder.__file__)", **away).startswith(str(site))
    command = site / "bin/ladder"
    assert call(command, "--version", **away) == f"ladder {ladder.__version__}\n"
    call(command, "init", "club", "--github", **away)
    away["cwd"] /= "club"
    assert "thieves_greedy" in call(command, "run", "configs/quick.yaml", "--set", "matches=6", **away)
    call(command, "report", "configs/quick.yaml", **away)
    call(command, "new", "mine", "--game", "sticky-fingers", **away)
    assert (site / "ladder/py.typed").exists()
    assert not list(site.rglob("entrant.py"))
    assert (away["cwd"] / ".github/workflows/ladder.yml").exists()


@pytest.mark.slow
@needs_sandbox
def test_an_entrant_cannot_read_the_installed_house_bots(club):
    prefix = club.folder / "prefix"
    call(*PIP, "install", *OFFLINE, "--ignore-installed", "--prefix", prefix, from_wheel(club))
    (package,) = prefix.glob("**/site-packages/ladder")
    names = ("thieves_memory.py", "thieves_solver.py", "table.npz", "sticky_net.py", "network.npz")
    copies = [str(path) for name in names for path in prefix.rglob(name)]
    assert len(copies) == len(names)
    club.env["PYTHONPATH"] = str(package.parent)
    club.ladder("init", "class")
    for bot, game in (("thieves_solver", "thieves"), ("sticky_net", "sticky-fingers")):
        club.ladder("check", f"class/bots/{bot}", "--game", game, "--matches", 1)
    for number, copy in enumerate(copies):
        check = ["check", club.bot(f"spy{number}", f"open({copy!r}, 'rb').read()"), *THIEVES, "--matches", 1]
        assert "PermissionError" in club.ladder(*check, status=1).stdout
        club.ladder(*check, "--set", "isolation=process")


def test_init_never_overwrites(club):
    club.write("club/bots/coin.py", "mine")
    assert "Kept your own club/bots/coin.py" in club.ladder("init", "club").stdout
    assert (club.folder / "club/bots/coin.py").read_text() == "mine"

"""`ladder kit` and `ladder init --course`."""

import io
import re
import subprocess
import sys
import zipfile

import pytest
from club import BOTS, bot_source

from ladder.config.load import load_config

CARDS = """\
tools: {saw: 6, rope: 6, key: 6}
trades: [[1, 2]]
loot: [{id: 0, kind: chest, cost: [saw]}, {id: 1, kind: vase, cost: [rope]}]
loot_values: [{ids: [0, 1], values: [2, 4]}]
fences: [{id: 0, buys: [vase], bonus: 1}]
"""


def all_files(archive):
    files = {name: archive.read(name) for name in archive.namelist()}
    (wheel,) = (zipfile.ZipFile(io.BytesIO(data)) for name, data in files.items() if name.endswith(".whl"))
    return files | {name: wheel.read(name) for name in wheel.namelist()}


def test_it_has_the_courses_rules_and_limits_and_nothing_private(course):
    course.write("entries/badger.py", bot_source("'a secret plan'"))
    course.write("cards.yaml", CARDS)
    limits = {"move": "250ms", "match": "1m", "memory": "1GB"}
    course.config(
        game="sticky-fingers", players=3, rules={"cards": "cards.yaml"}, limits=limits, seed=8675309
    )
    course.ladder("kit", "cup.yaml", "--out", "kit.zip", "--with", "sticky_greedy")
    kit = zipfile.ZipFile(course.folder / "kit.zip")
    files = all_files(kit)
    assert {name.rpartition("bots/")[2] for name in files if "bots/" in name} == {
        "coin.py",
        "sticky_greedy.py",
    }
    for private in (b"a secret plan", b"Student One", b"8675309", (BOTS / "sticky_planner.py").read_bytes()):
        assert not any(private in data for data in files.values())
    kit.extractall(course.folder / "kit")
    ours, theirs = (
        load_config(course.folder / name).settings for name in ("cup.yaml", "kit/configs/sticky-fingers.yaml")
    )
    assert (theirs.players, theirs.rules, theirs.limits) == (3, ours.rules, ours.limits)
    for page in (course.folder / "kit").rglob("*.md"):
        for link in re.findall(r"\]\(([^)#]+\.md)", page.read_text()):
            assert (page.parent / link).exists(), (page, link)
    refused = course.ladder("kit", "cup.yaml", "--out", "kit.zip", "--with", "badger", status=2)
    assert "no house bot" in refused.stderr


def test_a_bot_for_another_game_is_not_the_rival_in_its_readme(course):
    done = course.ladder("kit", "cup.yaml", "--out", "kit.zip", "--with", "thieves_greedy,sticky_greedy")
    assert re.findall(r"Warning: (\w+) cannot play", done.stderr) == ["sticky_greedy"]
    kit = zipfile.ZipFile(course.folder / "kit.zip")
    assert "bots/sticky_greedy.py" in kit.namelist()
    assert b"compare mine.py bots/thieves_greedy.py" in kit.read("README.md")


@pytest.mark.slow
def test_nor_is_a_bot_that_needs_more_than_the_game_gives(club):
    club.coins(1)
    club.game("rolls")
    assert (
        "ismcts cannot play" in club.ladder("kit", "cup.yaml", "--out", "kit.zip", "--with", "ismcts").stderr
    )
    assert b"compare mine.py bots/coin.py" in zipfile.ZipFile(club.folder / "kit.zip").read("README.md")


@pytest.mark.slow
def test_a_student_with_only_python_follows_its_readme(course):
    course.ladder("kit", "cup.yaml", "--out", "kit.zip")
    kit = course.folder / "kit"
    zipfile.ZipFile(course.folder / "kit.zip").extractall(kit)
    lines = [
        line.partition("#")[0] for line in re.findall(r"^    (.*)", (kit / "README.md").read_text(), re.M)
    ]
    script = "\n".join(["set -e", *lines, "command -v ladder"]).replace("python3 ", f"{sys.executable} ")
    done = subprocess.run(
        ["bash", "-c", script], cwd=kit, env=course.env, input="q\n", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(part in done.stdout for part in ("mine passed", "is stronger", str(kit / ".venv/bin/ladder")))


def test_a_course_on_github_plays_only_the_practice_and_keeps_the_roster_out(club):
    club.ladder("init", "class", "--course", "--github")
    assert (club.folder / "class/.github/ladders.txt").read_text() == "configs/practice.yaml\n"
    assert "roster.csv" in (club.folder / "class/.gitignore").read_text().split()

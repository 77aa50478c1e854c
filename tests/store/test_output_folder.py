"""An output folder belongs to one config, and what is in it is not lost by a slip or a kill."""

import re
import shutil
from itertools import count

import pytest
from club import COIN

MARKED = """
game: thieves
bots: ../entries/*
format: {kind: benchmark, baselines: [coin]}
deals: 1
"""


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def two_assignments(club):
    for assignment in ("hw1", "hw2"):
        club.write(f"term/{assignment}/configs/marked.yaml", MARKED)
        for name in ("coin", assignment):
            club.write(f"term/{assignment}/entries/{name}.py", COIN.read_bytes())
    club.ladder("run", "hw1/configs/marked.yaml", cwd=club.folder / "term")
    return club


def test_another_config_of_the_same_name_is_refused(two_assignments):
    club, term = two_assignments, two_assignments.folder / "term"
    before = files_in(term / "results")
    for command in ("run", "run --fresh", "run --dry-run", "grade", "feedback --out f", "standings", "serve"):
        refusal = club.ladder(*command.split(), "hw2/configs/marked.yaml", cwd=term, status=2).stderr
        assert re.search(r"results of .*hw1/configs/marked.yaml, .*another `name` or `output`", refusal)
    assert files_in(term / "results") == before


@pytest.mark.slow
def test_a_ladder_that_was_moved_or_copied_still_opens(two_assignments):
    club = two_assignments
    copy = shutil.copytree(club.folder / "term", club.folder / "copy")
    assert club.json("run", "hw1/configs/marked.yaml", cwd=copy)["played"] == 0
    (copy / "hw1").rename(copy / "first")
    assert club.json("grade", "first/configs/marked.yaml", cwd=copy)["rows"][0]["id"] == "hw1"
    assert club.json("run", copy / "first/configs/marked.yaml", cwd=copy)["played"] == 0
    club.ladder("run", "hw2/configs/marked.yaml", cwd=copy, status=2)


def test_fresh_sets_the_old_store_aside_each_time(club):
    club.coins(1)
    club.bot("chatty", "print('hello')")
    club.run("--set", "deals=3")
    export = club.export()
    (aside,) = re.findall(r"out/private/set-aside/[\d-]+", club.ladder("run", "cup.yaml", "--fresh").stderr)
    club.run("--fresh")
    assert (club.export(aside), club.stored()) == (export, 4)
    assert "hello" in club.ladder("logs", aside, "chatty").stdout
    club.store.write_bytes(b"damaged")
    assert club.run("--fresh")["played"] == 4
    assert len(list(club.folder.glob("out/private/set-aside/*/ladder.db"))) == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("report out", "out/report"),
        ("combine out --out all", "all"),
        ("feedback cup.yaml --out f", "f/coin0"),
    ],
)
def test_a_kill_leaves_the_old_pages_or_the_new(club, command, folder):
    club.coins(2)
    club.run()
    club.ladder(*command.split())
    if "feedback" not in command:
        club.write(f"{folder}/own/CNAME", "ladder.example.org")
    pages = club.folder / folder
    old, identity = files_in(pages), pages.stat().st_ino
    club.run("--set", "deals=3")
    club.ladder(*command.split())
    new = files_in(pages)
    assert (old != new, pages.stat().st_ino) == (True, identity)
    moving = ["os.replace"] if "feedback" in command else ["ladder.runtime.machine.swap_paths", "shutil.move"]
    for function in ("ladder.web.rendering.render", *moving):
        for call in (1, 2):
            shutil.rmtree(pages)
            for name, content in old.items():
                club.write(pages / name, content)
            assert club.killed_at(function, call, *command.split())
            left = {path: content for path, content in files_in(pages).items() if path.suffix != ".new"}
            assert left in (old, new)
    club.ladder(*command.split())
    assert files_in(pages) == new
    assert not list(pages.parent.glob(".*"))


@pytest.mark.slow
def test_a_merge_that_is_killed_and_repeated_counts_every_move_once(club):
    club.coins(2)
    club.config(deals=6)
    for shard in (1, 2):
        club.run("--shard", f"{shard}/2", "--output", f"part{shard}")
    club.ladder("merge", "whole", "part1", "part2")
    expected = club.ladder("logs", "whole", "coin0").stdout, club.export("whole")
    for function in ("ladder.store.store.Store.add", "ladder.store.logs.Logs.merge_move_times"):
        for call in count(1):
            shutil.rmtree(club.folder / "out", ignore_errors=True)
            if not club.killed_at(function, call, "merge", "out", "part1", "part2"):
                break
            club.ladder("merge", "out", "part1", "part2")
            assert (club.log("coin0"), club.export()) == expected
        assert call == 3


@pytest.mark.slow
def test_prune_keeps_the_matches_and_log_of_a_bot_that_is_only_excluded(club):
    club.coins(2)
    club.bot("leaver")
    working = club.bot("unlucky", "print('hello')").read_text()
    club.run()
    (club.folder / "bots/leaver.py").unlink()
    club.bot("unlucky", top="raise ValueError")
    club.run()
    told = club.ladder("prune", "out", "--yes").stdout
    assert ("Dropped 12 matches" in told, "keeps 8 matches of excluded bots" in told) == (True, True)
    club.write("bots/unlucky.py", working)
    assert club.run()["played"] == 0
    assert "hello" in club.log("unlucky")


def test_init_keeps_a_course_private_in_a_repository_that_has_its_own_gitignore(club):
    ignored = club.write(".gitignore", "*.log")
    club.ladder("init", ".", "--course")
    lines = ignored.read_text().splitlines()
    assert (lines[0], {"roster.csv", "results/", "feedback/"} <= set(lines)) == ("*.log", True)
    club.ladder("init", ".", "--course")
    assert ignored.read_text().splitlines() == lines


@pytest.mark.slow
def test_another_config_gets_no_marks_from_a_ladder_whose_own_has_moved(two_assignments):
    club, term = two_assignments, two_assignments.folder / "term"
    (term / "hw1").rename(term / "done")
    for command in ("grade", "feedback --out f"):
        refusal = club.ladder(*command.split(), "hw2/configs/marked.yaml", cwd=term, status=2).stderr
        assert "a config at another path, and with other entries" in refusal
    assert "has moved or gone" in club.ladder("run", "done/configs/marked.yaml", cwd=term).stderr
